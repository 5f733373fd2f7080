#include "account/compare/metric.h"

#include <fnmatch.h>

#include "base/kernel_name.h"

/* Where each subject lies in a run, and what stands around its row's name in a path. */
static const struct {
	size_t offset;
	const struct layout *layout;
	const char *before, *after;
} subjects[] = {
	[SUBJECT_ENGINE] = { offsetof(struct run, engines), &engine_layout, "", "." },
	[SUBJECT_CLASS] = { offsetof(struct run, classes), &class_layout, "classes.", "." },
	[SUBJECT_CLIENT] = { offsetof(struct run, clients), &client_layout, "client[", "]." },
	[SUBJECT_PROCESS] = { offsetof(struct run, processes), &client_layout, "process[", "]." },
	[SUBJECT_FRAMES] = { offsetof(struct run, frames), &stream_layout, "frames[", "]." },
	[SUBJECT_GPU] = { offsetof(struct run, gpu), &gpu_layout, "gpu.", "" },
	[SUBJECT_REPORT] = { 0, NULL, "reports.", "." },
	[SUBJECT_KERNEL] = { offsetof(struct run, kernels), &kernel_layout, "kernel[", "]." },
	[SUBJECT_REQUEST] = { offsetof(struct run, request), &request_layout, "request[", "]." },
	[SUBJECT_INPUT] = { offsetof(struct run, input), &input_layout, "input.", "" },
	[SUBJECT_WINDOW] = { offsetof(struct run, window), &window_layout, "window.", "" },
	[SUBJECT_RUN] = { 0, &run_layout, "", "" },
};

bool glob_matches(const char *glob, const char *name)
{
	return !glob || (name && (!strcmp(glob, name) || !fnmatch(glob, name, FNM_CASEFOLD)));
}

bool glob_matches_kernel(const char *glob, const char *name)
{
	struct strbuf shortened = kernel_name_shorten(name);

	if (glob_matches(glob, name) || glob_matches(glob, shortened.text))
		return true;
	shortened.text[strcspn(shortened.text, "<")] = '\0';
	return glob_matches(glob, shortened.text);
}

const struct layout *metric_layout(const struct metric *metric)
{
	return metric->report ? metric->report->field.layout : subjects[metric->subject].layout;
}

struct metric metric_at(enum subject subject, const char *name, size_t offset)
{
	struct metric metric = { .subject = subject, .name = name };

	for (const struct layout *layout = metric_layout(&metric); layout;) {
		const struct field *field = layout->fields;

		while (field->type == TYPE_GROUP
			       ? offset - field->offset >= field->layout->size
			       : !field_is_figure(field) || field->offset != offset)
			field++;
		metric.steps[metric.step_count++].field = field;
		offset -= field->offset;
		layout = field->layout;
	}
	return metric;
}

static bool is_compared(const struct field *group, const struct field *field)
{
	return field->role || (field->flags & IS_IN_COMPARISON) ||
	       (group && (group->flags & field->flags & (COMPARES_MEAN | COMPARES_P99)));
}

bool metric_next_compared(struct metric *metric)
{
	const struct field *last = metric->step_count ? metric_field(metric) : NULL,
			   *last_outer = metric->steps[0].field;
	bool is_past = !last;

	FOR_FIELDS(outer, metric_layout(metric)) {
		const struct field *group = outer->type == TYPE_GROUP ? outer : NULL;

		for (size_t i = 0; i < (group ? group->layout->field_count : 1); i++) {
			const struct field *field = group ? &group->layout->fields[i] : outer;

			if (is_past && is_compared(group, field)) {
				metric->step_count = group ? 2 : 1;
				metric->steps[0].field = outer;
				metric->steps[1].field = field;
				return true;
			}
			is_past |= outer == last_outer && field == last;
		}
	}
	return false;
}

const struct list *metric_rows(const struct metric *metric, const struct run *run)
{
	if (metric->report) {
		const struct section *section = run_section(run, &metric->report->field);

		return section ? &section->rows : NULL;
	}
	return metric->name ? (const void *)((const char *)run + subjects[metric->subject].offset)
			    : NULL;
}

static struct figure figure_in(const struct metric *metric, const struct path_step *step,
			       const void *row);

/* A row goes by its name or, where the JSON has an array, by its number from 0. */
static bool is_row_meant(const struct list *list, const struct layout *layout, size_t index,
			 const char *name)
{
	uint64_t number = 0;

	if (!(layout->fields->flags & IS_KEY) &&
	    (!name || span_to_number(span_of(name), 10, &number)))
		return index == number;

	struct strbuf own = row_name(layout, list_row(list, layout, index));

	return name && (!strcmp(name, own.text) ||
			(!(layout->fields->flags & IS_KEY) && glob_matches(name, own.text)));
}

/* Of several rows that are meant, the worst counts. */
static struct figure figure_in_list(const struct metric *metric, const struct path_step *step,
				    const struct list *list, const struct layout *layout,
				    const char *name)
{
	struct figure worst = figure_unknown();
	size_t meant = 0;

	for (size_t i = 0; list && i < list->count; i++) {
		if (!is_row_meant(list, layout, i, name))
			continue;

		struct figure figure = figure_in(metric, step, list_row(list, layout, i));
		enum certainty certainty = worst.certainty | figure.certainty | list->certainty;

		if (!figure_is_known(figure) || (meant && !metric->worst))
			return figure_unknown();
		if (!meant++ || metric->worst * (figure_value(figure) - figure_value(worst)) > 0)
			worst = figure;
		worst.certainty = certainty;
	}
	return worst;
}

static struct figure figure_in(const struct metric *metric, const struct path_step *step,
			       const void *row)
{
	const struct field *field = step->field;
	const void *member = field_in(field, row);

	if (field->type == TYPE_LIST && !((const struct list *)member)->count &&
	    (field->flags & IS_ZERO_IF_ABSENT))
		return figure_integer(0);
	if (field->type == TYPE_LIST)
		return figure_in_list(metric, step + 1, member, field->layout, step->row);
	if (field->type == TYPE_POINTER && !(member = *(void *const *)member))
		return figure_unknown();

	struct figure figure = field_is_figure(field) ? *(const struct figure *)member
						      : figure_in(metric, step + 1, member);

	if (field->type == TYPE_POINTER && field->layout->has_certainty)
		figure.certainty |= *(const enum certainty *)member;
	if (figure.form == FIGURE_ABSENT && (field->flags & IS_ZERO_IF_ABSENT))
		figure.form = FIGURE_INTEGER;
	return figure;
}

/* Threads get new ids in each run, so a client or a process is all the rows of its name. */
static struct figure sum_clients(const struct metric *metric, const struct list *rows)
{
	struct figure sum = { .form = FIGURE_UNKNOWN };

	for (size_t i = 0; i < rows->count; i++) {
		const struct client_figures *row = list_row(rows, &client_layout, i);
		struct figure figure = figure_in(metric, metric->steps, row);

		if (row->comm && !strcmp(row->comm, metric->name) &&
		    glob_matches(metric->engines, row->engine))
			sum = (struct figure){ sum.certainty | figure.certainty, FIGURE_REAL,
					       .real = sum.real + figure_value(figure) };
	}
	/* Ids do not add up. */
	return metric_is(metric, IS_TOTAL) || metric_field(metric)->type == UNIT_PCT
		       ? sum
		       : figure_unknown();
}

/* Two names may differ only after their first thousand characters. */
static struct figure figure_of_kernel(const struct metric *metric, const struct run *run)
{
	FOR_EACH(const struct kernel_figures, kernel, run->kernels)
		if (kernel->name && !strcmp(kernel->name, metric->name))
			return figure_in(metric, metric->steps, kernel);
	return figure_unknown();
}

struct figure metric_figure(const struct metric *metric, const struct run *run)
{
	if (metric->subject == SUBJECT_KERNEL)
		return figure_of_kernel(metric, run);
	if (subject_has_comm(metric->subject))
		return sum_clients(metric, metric_rows(metric, run));
	if (metric->name || metric->report)
		return figure_in_list(metric, metric->steps, metric_rows(metric, run),
				      metric_layout(metric), metric->name);
	return figure_in(metric, metric->steps,
			 (const char *)run + subjects[metric->subject].offset);
}

char *metric_path(const struct metric *metric)
{
	struct strbuf path = { 0 };
	const char *name = metric->name ? metric->name : "", *separator = "";

	if (metric->subject == SUBJECT_KERNEL)
		return figure_textf("kernel[%s].%s", name, metric_field(metric)->key);
	strbuf_addf(&path, "%s", subjects[metric->subject].before);
	if (metric->report)
		strbuf_addf(&path, metric->name ? "%s[%s]" : "%s", metric->report->field.key, name);
	else
		strbuf_addf(&path, "%s", name);
	strbuf_addf(&path, "%s", subjects[metric->subject].after);
	if (metric->engines)
		strbuf_addf(&path, "%s.", metric->engines);
	for (const struct path_step *step = metric->steps;
	     step < metric->steps + metric->step_count; step++, separator = ".") {
		if (step->field->key)
			strbuf_addf(&path, "%s%s", separator, step->field->key);
		if (step->row)
			strbuf_addf(&path,
				    step->field->layout->fields->flags & IS_KEY ? ".%s" : "[%s]",
				    step->row);
	}
	return figure_text(path.text);
}

char *metric_short_path(const struct metric *metric)
{
	if (metric->subject != SUBJECT_KERNEL)
		return NULL;

	struct strbuf name = kernel_name_shorten(metric->name);
	struct metric shortened = *metric;

	shortened.name = name.text;
	return metric_path(&shortened);
}

char *metric_engine_glob(const struct metric *metric)
{
	if (metric->subject == SUBJECT_ENGINE || metric->subject == SUBJECT_CLASS)
		return memory_printf("%s%s", metric->name,
				     metric->subject == SUBJECT_CLASS ? "*" : "");
	return memory_copy_string(metric->engines ? metric->engines : "*");
}

bool metric_is(const struct metric *metric, uint32_t flags)
{
	for (size_t i = 0; i < metric->step_count; i++)
		if (metric->steps[i].field->flags & flags)
			return true;
	return false;
}

const struct sensitivity *metric_doubts(const struct metric *metric)
{
	return metric->steps[0].field->doubts;
}
