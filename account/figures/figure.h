/*
 * Figures are plain structs. A layout lists the members of one, and is all that the JSON, the
 * tables, the gates and the comparisons need to know of it.
 */
#ifndef ACCOUNT_FIGURES_FIGURE_H
#define ACCOUNT_FIGURES_FIGURE_H

#include <math.h>

#include "account/figures/certainty.h"

/* One number. A zeroed figure is left out of the JSON, and an unknown one is null there. */
struct figure {
	enum certainty certainty;
	enum {
		FIGURE_ABSENT,
		FIGURE_UNKNOWN,
		FIGURE_INTEGER,
		FIGURE_REAL,
	} form;
	union {
		int64_t integer;
		double real;
	};
};

/* clang-format off */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LIST_MEMBERS(type) enum certainty certainty; bool is_present; type *items; size_t count, capacity;
/* clang-format on */

struct list {
	LIST_MEMBERS(void)
};

/* Rows of one type. The functions below take its `rows`. */
#define LIST(type)                         \
	union {                            \
		struct list rows;          \
		struct {                   \
			LIST_MEMBERS(type) \
		};                         \
	}

enum field_type {
	/* These are units of a struct figure. */
	UNIT_NUMBER,
	UNIT_FLAG,
	UNIT_TIMESTAMP,
	UNIT_NS,
	UNIT_PCT,
	UNIT_MHZ,
	UNIT_FPS,

	TYPE_TEXT,    /* a char * in UTF-8 that the row owns; NULL if it is unknown */
	TYPE_ENUM,    /* an enum, with a name for each value */
	TYPE_SET,     /* a uint32_t, with a name for each bit */
	TYPE_GROUP,   /* a struct */
	TYPE_POINTER, /* to a struct that the row owns; NULL if there is none */
	TYPE_LIST,
	TYPE_SECTIONS,	  /* a list of struct section */
	TYPE_CERTAINTIES, /* no member, but the place of the map of what is not exact */
};

enum field_flag {
	IS_OPTIONAL = 1 << 0,	/* it is left out while it is empty */
	IS_KEY = 1 << 1,	/* of a row, whose list is then an object in the JSON */
	IS_SINGLE = 1 << 2,	/* of a report, which is one row and no list of them */
	IS_TABLE_ONLY = 1 << 3, /* of a report that the JSON has elsewhere, or that is a picture */
	IS_NAME = 1 << 4,	/* a part of the name by which a gate chooses the row */

	/* These say how a figure takes on the certainty of its group. */
	IS_ALWAYS_EXACT = 1 << 5,
	IS_SPREAD = 1 << 6,	/* a bound on each value is none on how they compare */
	IS_COMPLEMENT = 1 << 7, /* it has the opposite bound */

	/* These are for gates. A group's flags hold for its figures too. */
	IS_TOTAL = 1 << 8,	     /* it grows with the window */
	IS_INCIDENT = 1 << 9,	     /* every run must keep a fixed limit on it */
	IS_ZERO_IF_ABSENT = 1 << 10, /* in a row that is there */
	SURVIVES_ACCURACY = 1 << 11, /* it means the same whichever events were recorded */
	SURVIVES_IF_EXACT = 1 << 12, /* the same, provided that it is exact on both sides */
	IS_COUNTED = 1 << 13,	     /* by the hardware */
	IS_IN_COMPARISON = 1 << 14,  /* it is one of the main figures */
	COMPARES_MEAN = 1 << 15,     /* of a group, and of that statistic within it */
	COMPARES_P99 = 1 << 16,
	NEEDS_SAME_TARGET = 1 << 17, /* it is about late frames */

	IS_KERNEL_NAME = 1 << 18, /* which a table shortens */
};

/* A figure's part in the list of what changed. */
enum role {
	ROLE_NONE,
	ROLE_EFFECT,
	ROLE_EVIDENCE, /* it tells who, or how */
	ROLE_CAUSE,
};

struct field {
	const char *key; /* NULL if the row is nothing but this value */
	size_t offset;
	enum field_type type;
	uint32_t flags;
	const struct sensitivity *doubts; /* NULL if none touches it */
	enum role role;
	const char *what;	     /* how a sentence calls it */
	const struct layout *layout; /* of a group, a pointer or the rows of a list */
	const char *const *names;    /* of an enum or a set; it ends with NULL */
};

struct layout {
	size_t size;
	const struct field *fields;
	size_t field_count;
	bool has_certainty; /* the struct starts with one that stands for all its figures */
};

/* A report's rows, which are not present if the trace cannot give them. */
struct section {
	struct list rows;
	const struct field *field; /* that describes the rows */
};

/* clang-format off */
/* These need ROW to be defined as the struct. What follows the member continues the field. */
#define FIELD(member, ...) KEYED_FIELD(#member, member, __VA_ARGS__)
#define KEYED_FIELD(name, member, ...) { .key = (name), .offset = offsetof(ROW, member), __VA_ARGS__ }
#define CERTAINTIES { "certainty", .type = TYPE_CERTAINTIES }
#define LAYOUT(...) { sizeof(ROW), (const struct field[]){ __VA_ARGS__ }, \
	COUNT_OF(((const struct field[]){ __VA_ARGS__ })), false }
#define GROUP_LAYOUT(...) { sizeof(ROW), (const struct field[]){ __VA_ARGS__ }, \
	COUNT_OF(((const struct field[]){ __VA_ARGS__ })), true }
/* clang-format on */

#define FOR_FIELDS(each, of)                                                              \
	for (const struct field *each = (of)->fields; /* NOLINT(bugprone-macro-paren*) */ \
	     (each) < (of)->fields + (of)->field_count; (each)++)

/* Rows that are a bare text, or a bare percentage. */
extern const struct layout text_layout, share_layout;

static inline struct figure figure_unknown(void)
{
	return (struct figure){ .form = FIGURE_UNKNOWN };
}

static inline struct figure figure_if(bool is_known, struct figure figure)
{
	return is_known ? figure : figure_unknown();
}

/* A time, a duration or an id, which may be UNKNOWN. */
static inline struct figure figure_integer(int64_t integer)
{
	return figure_if(integer != UNKNOWN,
			 (struct figure){ .form = FIGURE_INTEGER, .integer = integer });
}

struct figure figure_count(uint64_t count);
struct figure figure_real(double real);
struct figure figure_share(double part, double whole);

/* JSON's integers are signed, so a context's number of 2^63 or more loses its low bits. */
struct figure figure_ctx(uint64_t ctx);

static inline bool figure_is_known(struct figure figure)
{
	return figure.form >= FIGURE_INTEGER;
}

/* NaN unless it is known. */
static inline double figure_value(struct figure figure)
{
	if (!figure_is_known(figure))
		return NAN;
	return figure.form == FIGURE_REAL ? figure.real : (double)figure.integer;
}

/* These give a text for a row to own. The first accepts NULL. */
char *figure_text(const char *text);
char *figure_textf(const char *format, ...) PRINTF_LIKE(1, 2);

static inline bool field_is_figure(const struct field *field)
{
	return field->type < TYPE_TEXT;
}

static inline void *field_in(const struct field *field, const void *row)
{
	return (char *)row + field->offset;
}

/* Whether the JSON has the field, if only as null. */
bool field_is_present(const struct field *field, const void *row);

enum certainty field_certainty(const struct field *field, const void *row);

/* A group passes it on to its figures. */
void field_set_certainty(const struct field *field, void *row, enum certainty certainty);
void group_set_certainty(const struct layout *layout, void *group, enum certainty certainty);

/* Gives each known figure of the row the certainty that these doubts leave it. */
void row_apply_doubts(const struct layout *layout, void *row, uint32_t doubts);

/* The row's key, or else the parts of its name between slashes. */
struct strbuf row_name(const struct layout *layout, const void *row);

/* Frees what the row owns. */
void row_release(const struct layout *layout, void *row);

static inline void *list_row(const struct list *list, const struct layout *layout, size_t index)
{
	return (char *)list->items + index * layout->size;
}

/* Copies the row to the list's end, which then owns what the row did. Returns the copy. */
void *list_add(struct list *list, const void *row, size_t size);

#define LIST_ADD(list, type, ...) ((type *)list_add((list), &(type){ __VA_ARGS__ }, sizeof(type)))

/* Keeps the `top` rows whose figure at `offset` is largest. Equal rows keep their order. */
void list_rank(struct list *list, const struct layout *layout, size_t offset, uint64_t top);

/* Sorts by the text at `offset`, with vcs2 before vcs10. Equal rows keep their order. */
void list_sort(struct list *list, const struct layout *layout, size_t offset);

/* The row of this name. NULL if there is none, or several. */
void *list_find(const struct list *list, const struct layout *layout, const char *name);

void list_release(struct list *list, const struct layout *layout);

#endif
