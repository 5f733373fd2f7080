#include "account/track/compute/spans.h"

#include "account/track/compute/launches.h"

#define STEP_PREFIX "ProfilerStep#"

/* Only the innermost of more spans than this are looked at. */
#define MAX_DEPTH 256

#define OUTERMOST UINT32_MAX

struct name_sum {
	int64_t ns;
	int64_t counted_until_ns; /* so that a span within another of its name adds nothing */
};

static int compare_spans(const void *a, const void *b)
{
	const struct host_span *left = a, *right = b;

	if (left->thread != right->thread)
		return compare_integers(left->thread, right->thread);
	return left->start_ns != right->start_ns ? compare_integers(left->start_ns, right->start_ns)
						 : compare_integers(right->end_ns, left->end_ns);
}

void spans_order(struct compute_profile *profile)
{
	struct host_span *spans = profile->spans.items;

	ARRAY_SORT(profile->spans, compare_spans);
	for (uint32_t i = 0; i < profile->spans.count; i++) {
		uint32_t outer = i && spans[i - 1].thread == spans[i].thread ? i - 1 : OUTERMOST;

		while (outer != OUTERMOST && spans[outer].end_ns <= spans[i].start_ns)
			outer = spans[outer].outer;
		spans[i].outer = outer;
	}
}

bool span_is_step(const struct compute_profile *profile, const struct host_span *span)
{
	return !strncmp(profile->names.items[span->name], STEP_PREFIX, strlen(STEP_PREFIX));
}

static void add_span(struct span_sums *sums, const struct host_span *span, struct stretch stretch)
{
	struct name_sum *sum = ARRAY_AT(sums->by_name, span->name);
	int64_t start_ns = max_ns(max_ns(span->start_ns, stretch.start_ns), sum->counted_until_ns),
		end_ns = min_ns(span->end_ns, stretch.end_ns);

	if (end_ns <= start_ns || (sums->omits_steps && span_is_step(sums->profile, span)))
		return;
	if (!sum->ns)
		ARRAY_PUSH(sums->used) = span->name;
	sum->ns += end_ns - start_ns;
	sum->counted_until_ns = end_ns;
}

void span_sums_add(struct span_sums *sums, uint32_t thread, struct stretch stretch)
{
	const struct compute_profile *profile = sums->profile;
	const struct host_span *spans = profile->spans.items;
	struct host_span first = { .start_ns = stretch.start_ns,
				   .end_ns = INT64_MAX,
				   .thread = thread };
	size_t next = ARRAY_PLACE(profile->spans, &first, compare_spans), depth = 0;
	uint32_t open[MAX_DEPTH];

	if (next && spans[next - 1].thread == thread)
		for (uint32_t i = (uint32_t)next - 1; i != OUTERMOST && depth < MAX_DEPTH;
		     i = spans[i].outer)
			open[depth++] = i;
	while (depth)
		add_span(sums, &spans[open[--depth]], stretch);
	for (; next < profile->spans.count && spans[next].thread == thread &&
	       spans[next].start_ns < stretch.end_ns;
	     next++)
		add_span(sums, &spans[next], stretch);
}

struct named_time span_sums_take(struct span_sums *sums, int64_t whole_ns)
{
	struct named_time best = { 0 };

	FOR_EACH(const uint32_t, name, sums->used) {
		struct name_sum *sum = &sums->by_name.items[*name];

		/* Of two that each have over half, the one with less lies within the other. */
		if (best.ns > whole_ns / 2 ? sum->ns > whole_ns / 2 && sum->ns <= best.ns
					   : sum->ns >= best.ns)
			best = (struct named_time){ sums->profile->names.items[*name], sum->ns };
		*sum = (struct name_sum){ 0 };
	}
	sums->used.count = 0;
	return best;
}

void span_sums_release(struct span_sums *sums)
{
	free(sums->by_name.items);
	free(sums->used.items);
}
