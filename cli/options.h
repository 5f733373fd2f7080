/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "account/compare/gate.h"
#include "emit/format.h"

enum action {
	ACTION_ANALYSE,
	ACTION_HELP,
	ACTION_VERSION,
	ACTION_LIST_EVENTS,
};

struct output_choice {
	const struct output_flag *flag;
	const char *path; /* NULL for standard output */
};

struct options {
	enum action action;
	uint64_t given;	   /* a bit for each row of option_specs */
	const char *input; /* NULL if none was named */
	ARRAY(struct output_choice) outputs;
	struct selection selection;

	struct report_options reports;
	struct output_options output;

	struct gates gates;
	struct names baselines, currents;
	char *label;

	char *const *command; /* to record; ends with NULL */
	const char *keep, *catch_folder, *tracefs;
	bool no_probes, no_counters;
};

/* A row without a name is a heading of the help. The table ends with a row without help. */
struct option_spec {
	const char *name;
	char letter;
	const char *argument; /* as the help shows it; NULL if there is none */
	const char *help;
	bool (*read)(void *field, const char *value, struct error *error);
	size_t offset; /* of the field to fill; without `read`, an action */
};

extern const struct option_spec option_specs[];

/* `flags` ends with NULL. Release the options even if this fails. They point into `argv`. */
bool options_parse(struct options *options, char *const *argv,
		   const struct output_flag *const *flags, struct error *error);

/* Whether the option of that long name was given. Outputs do not count. */
bool options_have(const struct options *options, struct span name);

/* Whether --keep names a trace.dat. */
bool options_keep_dat(const struct options *options);

/* Whether the run fails without marks. */
bool options_need_marks(const struct options *options);

/* What the reports, the outputs and the other options want to have followed. */
uint32_t options_wants(const struct options *options);

void options_release(struct options *options);

#endif
