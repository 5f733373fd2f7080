#include "emit/text/causes.h"

#include <math.h>

#define SHOWN_FROM_PCT 1

void view_stream(struct strbuf *text, const char *name, const json_t *stream)
{
	strbuf_addf(text, "%s: %s frames (%s), %.1f fps, 1%% low %.1f; %s late; target %s", name,
		    figure_of(stream, "count").text, values_text(stream, "source", ""),
		    values_number(stream, "fps"), values_number(stream, "low_1pct_fps"),
		    figure_of(stream, "late").text, figure_of(stream, "target_ns").text);
}

void view_frame_times(struct grid *grid, const json_t *stream)
{
	static const char *const titles[] = { "<each frame", "mean", "p50", "p95", "p99", "max" };
	static const char *const keys[] = { "mean_ns", "p50_ns", "p95_ns", "p99_ns", "max_ns" };
	static const char *const stages[][2] = { { "time", "took" }, { "gpu", "on the GPU" } };

	grid_columns(grid, titles, COUNT_OF(titles));
	for (size_t i = 0; i < COUNT_OF(stages); i++) {
		grid_text(grid, stages[i][1]);
		for (size_t key = 0; key < COUNT_OF(keys); key++)
			grid_text(grid, figure_of_stage(stream, stages[i][0], keys[key]).text);
	}
}

void view_late_frames(struct grid *grid, const json_t *stream)
{
	static const char *const titles[] = { "<late frame", "took", "<cause", "<culprit" };
	const json_t *frame;
	size_t index;

	grid_columns(grid, titles, COUNT_OF(titles));
	json_array_foreach(json_object_get(stream, "late_frames"), index, frame) {
		struct strbuf culprit = { 0 };

		view_culprit(&culprit, frame);
		grid_figure(grid, frame, "start_ns");
		grid_figure(grid, frame, "duration_ns");
		grid_format(grid, "%s%s", certainty_signs[certainty_in(frame, "causes")],
			    values_text(frame, "cause", ""));
		grid_text(grid, culprit.text);
	}
}

void view_causes(struct strbuf *text, const json_t *row)
{
	json_t *ranked = json_array(), *value;
	double total_ns = 0;
	const char *cause;
	size_t index;

	json_object_foreach(json_object_get(row, "causes"), cause, value) {
		values_add_row(ranked, "{sssO}", "cause", cause, "ns", value);
		total_ns += json_number_value(value);
	}
	values_rank(ranked, "ns");
	json_array_foreach(ranked, index, value) {
		double pct = 100 * values_number(value, "ns") / total_ns;

		if (pct >= SHOWN_FROM_PCT)
			strbuf_list(text, ", ", "%s %s%.0f%%", values_text(value, "cause", ""),
				    certainty_signs[certainty_in(row, "causes")], pct);
	}
	json_decref(ranked);
}

static void add_request(struct strbuf *text, const json_t *request, bool with_owner)
{
	const char *engine = values_text(request, "engine", NULL),
		   *comm = values_text(request, "comm", NULL);

	if (comm && with_owner)
		strbuf_addf(text, "%s's ", comm);
	strbuf_addf(text, "%s%s/%s%s%s", engine ? "" : "fence ", figure_of(request, "ctx").text,
		    figure_of(request, "seqno").text, engine ? " on " : "", engine ? engine : "");
}

void view_culprit(struct strbuf *text, const json_t *frame)
{
	const json_t *culprit = json_object_get(frame, "culprit");
	const char *cause = values_text(frame, "cause", ""),
		   *comm = values_text(culprit, "comm", "another");
	struct label time = figure_of(culprit, "ns");
	bool is_one = values_number(culprit, "request_ns") == values_number(culprit, "ns");

	if (!json_is_object(culprit))
		return;
	if (!strcmp(cause, "cpu_contention")) {
		strbuf_addf(text, "%s held CPU %s for %s", comm, figure_of(culprit, "cpu").text,
			    time.text);
	} else if (!strcmp(cause, "gpu_contention") && is_one) {
		strbuf_addf(text, "%s held %s for %s", comm, values_text(culprit, "engine", ""),
			    time.text);
	} else if (!strcmp(cause, "gpu_contention")) {
		strbuf_addf(text, "%s ran for %s, most in ", comm, time.text);
		add_request(text, culprit, false);
	} else if (!strcmp(cause, "dependency")) {
		strbuf_addf(text, "waited %s for ", time.text);
		if (!is_one)
			strbuf_addf(text, "%s, most for ", comm);
		add_request(text, culprit, is_one);
	} else {
		strbuf_addf(text, "%s, most in ", time.text);
		add_request(text, culprit, false);
	}
}

void view_blockers(struct strbuf *text, const json_t *row)
{
	for (const json_t *blocker; json_is_object(blocker = json_object_get(row, "blocked_by"));
	     row = blocker) {
		strbuf_addf(text, "%s%s", text->length ? ", that by " : "blocked by ",
			    certainty_in(row, "blocked_by") ? "probably " : "");
		add_request(text, blocker, true);
	}
}
