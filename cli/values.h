/* Readers of options' values. Each fills the field that `field` points at, or sets `error`. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "base/error.h"

bool value_flag(void *field, const char *value, struct error *error);
bool value_path(void *field, const char *value, struct error *error);
bool value_count(void *field, const char *value, struct error *error);
bool value_duration(void *field, const char *value, struct error *error);
bool value_milliseconds(void *field, const char *value, struct error *error);
bool value_moment(void *field, const char *value, struct error *error);
bool value_pattern(void *field, const char *value, struct error *error);
bool value_frames(void *field, const char *value, struct error *error);
bool value_frame_target(void *field, const char *value, struct error *error);
bool value_request(void *field, const char *value, struct error *error);
bool value_boxes(void *field, const char *value, struct error *error);

/* These add to a list: one path, names between commas, or gates. */
bool value_runs(void *field, const char *value,
		struct error *error); /* adds a path, or those in a folder */
bool value_text(void *field, const char *value, struct error *error);
bool value_names(void *field, const char *value, struct error *error);
bool value_gate(void *field, const char *value, struct error *error);
bool value_warning_gate(void *field, const char *value, struct error *error);
bool value_gate_file(void *field, const char *value, struct error *error);

#endif
