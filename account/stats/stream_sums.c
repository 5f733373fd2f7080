#include "account/stats/stream_sums.h"

#include <inttypes.h>

#include "account/cause/rows.h"
#include "account/stats/figures.h"
#include "base/names.h"
#include "base/ranking.h"

/* The finding names those with over a fifth of the time lost, whatever --top is. */
#define MAIN_CULPRITS 4

/* These bound what a live run keeps, which does not know how long it will last. */
#define MAX_SLOWEST 4096
#define MAX_LOSS_ROWS 4096
#define MAX_ENDED_STREAMS 256

struct frame_sums {
	const struct stream *stream;
	struct ranking slowest, late_frames;
	struct distribution time, gpu;
	int64_t ns[CAUSE_COUNT], late_by_cause[CAUSE_COUNT];
	uint64_t count, late, estimates;
	bool is_live, has_loss, has_open, may_have_more_late, lacks_paths;
	int64_t lost_ns;
	struct loss_sums {
		struct map places; /* of each in the list, from 1 */
		LIST(struct loss_figures) list;
	} culprits, functions;
};

struct ranked_frame {
	int64_t duration_ns;
	struct frame_figures row;
};

static uint64_t hundredth_of(uint64_t count)
{
	return count < 100 ? 1 : count / 100;
}

/* The mean rate of the slowest hundredth, or of as many of them as were kept. */
static struct figure low_fps_of(struct frame_sums *sums)
{
	uint64_t wanted = hundredth_of(sums->count),
		 count = !sums->is_live || wanted < MAX_SLOWEST ? wanted : MAX_SLOWEST;
	double total_ns = 0;

	ranking_trim(&sums->slowest, sizeof(int64_t), count);
	for (size_t i = 0; i < sums->slowest.count; i++)
		total_ns += (double)((const int64_t *)sums->slowest.items)[i];

	struct figure fps = figure_real((double)sums->slowest.count * NS_PER_S / total_ns);

	fps.certainty = sums->slowest.count < wanted ? CERTAINTY_AT_LEAST : CERTAINTY_EXACT;
	return fps;
}

static void set_certainties(struct stream_figures *row, const struct stream *stream,
			    const struct frame_sums *sums)
{
	if (sums->estimates > sums->count / 100) {
		group_set_certainty(&by_cause_layout, &row->causes, CERTAINTY_ESTIMATE);
		group_set_certainty(&by_cause_layout, &row->late_causes, CERTAINTY_ESTIMATE);
		if (stream->knows_gpu)
			group_set_certainty(&statistics_layout, &row->gpu, CERTAINTY_ESTIMATE);
	}
	FOR_EACH(struct loss_figures, function, row->functions)
		function->late.certainty = function->lost_ns.certainty = function->pct.certainty =
			sums->lacks_paths ? CERTAINTY_AT_LEAST : CERTAINTY_EXACT;
	row->may_be_stuck = stream->may_be_stuck;
	if (sums->has_open || stream->may_be_stuck) {
		row->fps.certainty = CERTAINTY_AT_MOST;
		row->low_1pct_fps.certainty |= CERTAINTY_AT_MOST;
		row->lost_ns.certainty = CERTAINTY_AT_LEAST;
		group_set_certainty(&statistics_layout, &row->time, CERTAINTY_AT_LEAST);
	}
	if (sums->may_have_more_late || stream->may_be_stuck)
		row->late.certainty = row->late_pct.certainty = row->lost_ns.certainty =
			CERTAINTY_AT_LEAST;
	if (sums->has_loss) {
		row->count.certainty = CERTAINTY_AT_LEAST;
		row->fps.certainty |= CERTAINTY_AT_LEAST;
		row->low_1pct_fps.certainty = row->late.certainty = row->late_pct.certainty =
			row->lost_ns.certainty = CERTAINTY_ESTIMATE;
		group_set_certainty(&statistics_layout, &row->time, CERTAINTY_ESTIMATE);
	}
}

static struct list rank_losses(struct loss_sums *losses, const struct layout *layout,
			       int64_t lost_ns, uint64_t top)
{
	list_rank(&losses->list.rows, layout, offsetof(struct loss_figures, lost_ns),
		  top > MAIN_CULPRITS ? top : MAIN_CULPRITS);
	FOR_EACH(struct loss_figures, row, losses->list)
		row->pct = figure_share(figure_value(row->lost_ns), (double)lost_ns);
	map_release(&losses->places, free);
	return losses->list.rows;
}

static struct stream_figures row_of(const struct stream *stream, struct frame_sums *sums,
				    uint64_t top)
{
	distribution_finish(&sums->time);
	distribution_finish(&sums->gpu);
	ranking_trim(&sums->late_frames, sizeof(struct ranked_frame), top);

	struct stream_figures row = {
		.name = figure_text(stream->name),
		.source = figure_text(stream->source),
		.comm = figure_text(thread_comm(stream->thread)),
		.tid = figure_integer(thread_tid(stream->thread)),
		.pid = figure_integer(thread_pid(stream->thread)),
		.process = figure_text(
			thread_pid(stream->thread) > 0 ? stream->thread->process->name : NULL),
		.refresh_ns = figure_if(stream->refresh_ns, figure_integer(stream->refresh_ns)),
		.lost_ns = figure_integer(sums->lost_ns),
		.count = figure_count(sums->count),
		.fps = figure_real((double)sums->count * NS_PER_S / (double)sums->time.total),
		.low_1pct_fps = low_fps_of(sums),
		.target_ns = figure_integer(stream->target_ns),
		.late = figure_count(sums->late),
		.late_pct = figure_share((double)sums->late, (double)sums->count),
		.time = figures_of_stage(&sums->time, true),
		.gpu = figures_of_stage(&sums->gpu, false),
		.causes = figures_by_cause(sums->ns, false),
		.late_causes = figures_by_cause(sums->late_by_cause, false),
	};

	row.culprits.rows = rank_losses(&sums->culprits, &loss_layout, sums->lost_ns, top);
	row.culprits.is_present = true;
	row.functions.rows = rank_losses(&sums->functions, &function_layout, sums->lost_ns, top);
	row.functions.is_present = row.functions.count;
	for (size_t i = 0; i < sums->late_frames.count; i++)
		ARRAY_PUSH(row.late_frames) =
			((struct ranked_frame *)sums->late_frames.items)[i].row;
	set_certainties(&row, stream, sums);
	return row;
}

static uint64_t hash_of(const char *name)
{
	return name ? span_hash(span_of(name)) : 0;
}

/* A row is either a culprit's or some code's. */
static void add_to_row(struct loss_sums *losses, enum cause cause, const char *comm,
		       const struct code *code, int64_t lost_ns)
{
	uint64_t kind = cause + hash_of(code->library),
		 name = hash_of(comm ? comm : code->function);

	if (losses->list.count == MAX_LOSS_ROWS && !map_get(&losses->places, kind, name))
		return;

	size_t *place = map_obtain(&losses->places, kind, name, sizeof(*place));

	if (!*place) {
		ARRAY_PUSH(losses->list) = (struct loss_figures){ cause,
								  figure_text(comm),
								  figure_text(code->function),
								  figure_text(code->library),
								  figure_count(0),
								  .lost_ns = figure_integer(0) };
		*place = losses->list.count;
	}
	losses->list.items[*place - 1].late.integer++;
	losses->list.items[*place - 1].lost_ns.integer += lost_ns;
}

/* A late frame's time beyond the target is put down to its culprit, and to that one's code. */
static void add_loss(struct frame_sums *sums, const struct frame *frame)
{
	int64_t lost_ns = stretch_length(frame->when) - frame->stream->target_ns;
	const struct code *code = frame->path ? &frame->path->code : NULL;

	add_to_row(&sums->culprits, frame->cause, culprit_name(frame->cause, &frame->blame.culprit),
		   &(struct code){ 0 }, lost_ns);
	if (code && code->ns)
		add_to_row(&sums->functions, frame->cause, NULL, code,
			   (int64_t)((double)lost_ns * (double)code->ns / (double)code->whole_ns));
	sums->lacks_paths |= !code;
	sums->lost_ns += lost_ns;
}

static void release_frame(void *self)
{
	row_release(&frame_layout, &((struct ranked_frame *)self)->row);
}

void stream_sums_add(struct stream_sums *streams, const struct frame *frame)
{
	const struct stream *stream = frame->stream;
	struct frame_sums *sums =
		map_obtain(&streams->by_stream, (uintptr_t)stream, 0, sizeof(*sums));
	int64_t duration_ns = stretch_length(frame->when);

	if (!sums->count++) {
		sums->stream = stream;
		sums->is_live = !stream->count;
		sums->late_frames.release = release_frame;
		ARRAY_PUSH(streams->open) = sums;
	}
	ranking_offer(&sums->slowest, duration_ns, sizeof(int64_t),
		      sums->is_live ? MAX_SLOWEST : hundredth_of(stream->count));
	distribution_add(&sums->time, duration_ns);
	if (frame->gpu_ns != UNKNOWN)
		distribution_add(&sums->gpu, frame->gpu_ns);
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		sums->ns[cause] += frame->ns[cause];
	sums->estimates += frame->is_estimate;
	sums->has_loss |= frame->crosses_loss;
	sums->has_open |= frame->is_open;
	sums->may_have_more_late |= frame->may_be_late;
	if (!frame->is_late)
		return;
	add_loss(sums, frame);
	sums->late++;
	sums->late_by_cause[frame->cause]++;

	struct ranked_frame *ranked =
		ranking_offer(&sums->late_frames, duration_ns, sizeof(*ranked), streams->top);

	if (ranked)
		ranked->row = figures_of_frame(frame);
}

/* One with a late frame outlasts any without. */
static void drop_least(struct stream_sums *streams)
{
	struct stream_figures *least = streams->rows.items;

	FOR_EACH(struct stream_figures, row, streams->rows)
		if (!row->late.integer != !least->late.integer
			    ? !row->late.integer
			    : row->count.integer < least->count.integer)
			least = row;
	row_release(&stream_layout, least);
	*least = streams->rows.items[--streams->rows.count];
	streams->dropped++;
}

static void end(struct stream_sums *streams, struct frame_sums *sums)
{
	ARRAY_PUSH(streams->rows) = row_of(sums->stream, sums, streams->top);
	streams->are_live |= sums->is_live;
	map_remove(&streams->by_stream, (uintptr_t)sums->stream, 0);
	free(sums->slowest.items);
	free(sums->late_frames.items);
	distribution_release(&sums->time);
	distribution_release(&sums->gpu);
	free(sums);
}

void stream_sums_end(struct stream_sums *streams, const struct stream *stream)
{
	for (size_t i = 0; i < streams->open.count; i++) {
		if (streams->open.items[i]->stream == stream) {
			end(streams, streams->open.items[i]);
			memmove(streams->open.items + i, streams->open.items + i + 1,
				(--streams->open.count - i) * sizeof(struct frame_sums *));
			break;
		}
	}
	if (streams->rows.count > MAX_ENDED_STREAMS)
		drop_least(streams);
}

struct list stream_sums_take(struct stream_sums *streams)
{
	FOR_EACH(struct frame_sums *, sums, streams->open)
		end(streams, *sums);
	streams->open.count = 0;
	if (streams->are_live)
		list_rank(&streams->rows.rows, &stream_layout,
			  offsetof(struct stream_figures, count), UINT64_MAX);

	struct list rows = streams->rows.rows;

	streams->rows.rows = (struct list){ 0 };
	return rows;
}

/* A live stream was numbered as it came, but the one with most frames must have the plain name. */
static void name_again(struct stream_figures *row, struct map *uses)
{
	char *number = row->comm ? row->name + strlen(row->comm) : strchrnul(row->name, '#');

	if (!row->comm || span_starts_with(span_of(row->name), row->comm))
		*number = '\0';
	names_make_unique(&row->name, uses);
}

struct list stream_sums_take_whole(struct stream_sums *streams, bool has_target)
{
	struct list rows = stream_sums_take(streams);
	struct map uses = { 0 };

	for (size_t i = 0; streams->are_live && i < rows.count; i++) {
		struct stream_figures *row = list_row(&rows, &stream_layout, i);

		name_again(row, &uses);
		if (has_target)
			continue;
		row->target_ns = row->time.p50_ns;
		row->late.certainty = row->late_pct.certainty = row->lost_ns.certainty =
			CERTAINTY_ESTIMATE;
		group_set_certainty(&by_cause_layout, &row->late_causes, CERTAINTY_ESTIMATE);
	}
	map_release(&uses, free);
	return rows;
}

void stream_sums_release(struct stream_sums *streams)
{
	struct list rows = stream_sums_take(streams);

	list_release(&rows, &stream_layout);
	free(streams->open.items);
	map_release(&streams->by_stream, NULL);
}
