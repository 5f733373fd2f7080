/* How sure each figure is, given the doubts that a trace leaves. */
#ifndef ACCOUNT_STATS_CERTAINTY_H
#define ACCOUNT_STATS_CERTAINTY_H

#include "account/stats/values.h"
#include "base/strbuf.h"

/* These combine with |, as bounds on both sides leave only an estimate. */
enum certainty {
	CERTAINTY_EXACT,
	CERTAINTY_AT_MOST,
	CERTAINTY_AT_LEAST,
	CERTAINTY_ESTIMATE,
};

extern const char *const certainty_names[];
extern const char *const certainty_signs[];

/* Stands for the clients' busy time, beside the keys of an engine. */
#define CLIENTS_FIGURE "clients"

/* `figure` is a key of an engine. A stage stands for all its statistics. */
enum certainty certainty_of(uint32_t doubts, const char *figure);

/* That of one of a stage's statistics, given the stage's. */
enum certainty certainty_of_statistic(enum certainty of_stage, const char *statistic);

/* Reads the "certainty" of an engine, of the GPU or of a row. */
enum certainty certainty_in(const json_t *object, const char *key);
enum certainty certainty_named(const char *name);

/* Gives the row a "certainty" in any case. */
void certainty_set(json_t *row, const char *key, enum certainty certainty);

/* Notes in the row's "certainty" that these keys, between spaces, are as sure as `figure`. */
json_t *certainty_mark(json_t *row, uint32_t doubts, const char *figure, const char *keys);

/* The same for a row that has keys such as "latency_ns" for one request. */
json_t *certainty_mark_stages(json_t *row, uint32_t doubts);

/* These add "certainty". An engine also gets its "doubts", from which the other two work. */
void certainty_mark_engine(json_t *engine, uint32_t doubts);
void certainty_mark_gpu(json_t *figures);
void certainty_mark_clients(json_t *figures);

/* These turn a set of doubts into a list of names, and back. */
json_t *value_of_doubts(uint32_t doubts);
uint32_t doubts_named(const json_t *names);

uint32_t doubts_of_engine(const json_t *engine);
uint32_t doubts_of_figures(const json_t *figures);

/* Adds a sentence or two for each doubt that touches `figure`, or with NULL any figure. */
void doubts_explain(struct strbuf *text, uint32_t doubts, const char *figure);

#endif
