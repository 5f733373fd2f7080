/* Looks figures up in the runs of both sides. */
#ifndef ACCOUNT_COMPARE_RUNS_H
#define ACCOUNT_COMPARE_RUNS_H

#include "account/compare/metric.h"
#include "account/compare/sample.h"
#include "base/ordered_map.h"

struct run_sets {
	struct runs baseline, current;
};

/* The current runs, then the baseline's, and then NULL. */
const struct run *runs_at(const struct run_sets *sets, size_t index);

/* The caller frees the sample's items. */
struct sample runs_sample(const struct runs *runs, const struct metric *metric);

/* NaN unless every run has the figure. */
double runs_median(const struct runs *runs, const struct metric *metric);

/* How sure the figure is in all the runs together. */
enum certainty runs_certainty(const struct runs *runs, const struct metric *metric);

/* The names of the subject's rows that match the metric's, on either side. Release them. */
struct names runs_names(const struct run_sets *sets, const struct metric *metric);

bool runs_are_damaged(const struct runs *runs);
bool runs_have_accuracy(const struct runs *runs, enum accuracy accuracy);
bool runs_have_engine(const struct runs *runs, const char *engine);

/* Sums of two figures over the rows that agree in two texts, with a value for each run. */
struct row_sums {
	ORDERED_MAP(struct row_sum) all;
};

struct row_sum {
	const char *comm, *detail; /* "" where the rows have none */
	struct sample base_ns, now_ns, base_requests, now_requests;
};

/* A run without such rows has 0. `run` counts as in runs_at(). */
void row_sums_add(struct row_sums *sums, const struct run_sets *sets, size_t run, const char *comm,
		  const char *detail, struct figure ns, struct figure requests);

/* Of the clients or the processes, by name, and by engine if that is asked for. */
struct row_sums row_sums_of_clients(const struct run_sets *sets, enum subject subject,
				    bool by_engine);
void row_sums_release(struct row_sums *sums);

#endif
