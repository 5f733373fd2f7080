#include "account/cause/explain.h"
#include "account/report/report.h"
#include "base/ordered_map.h"
#include "base/sorted.h"

/* Beyond this, no new culprit is told apart. */
#define MAX_LINES 100000

struct line {
	enum cause cause;
	struct culprit culprit;
	int64_t ns;
};

/* One client's latency, with a line for each cause and culprit. */
struct client_latency {
	const struct thread *thread;
	int64_t latency_ns, estimated_ns;
	ARRAY(struct line *) lines;
};

struct causes {
	struct report_base base;
	ORDERED_MAP(struct client_latency) clients;
	struct map lines;
	struct breakdown breakdown;
};

static uint64_t key_of_client(const struct thread *thread)
{
	return thread ? (uintptr_t)thread->process : 0;
}

static void add(struct causes *causes, struct client_latency *client, enum cause cause,
		const struct culprit *culprit, int64_t ns)
{
	if (!ns)
		return;

	uint64_t owner = (uintptr_t)client * CAUSE_COUNT + cause,
		 key = !culprit		 ? 0
		       : culprit->thread ? key_of_client(culprit->thread)
					 : (uintptr_t)culprit->timeline;

	if (causes->lines.count >= MAX_LINES && !map_get(&causes->lines, owner, key))
		key = 0;

	struct line *line = map_obtain(&causes->lines, owner, key, sizeof(*line));

	if (!line->ns) {
		*line = (struct line){ cause, key ? *culprit : (struct culprit){ 0 }, 0 };
		ARRAY_PUSH(client->lines) = line;
	}
	line->ns = saturated_sum(line->ns, ns);
}

static void see_request(void *self, const struct request *request)
{
	struct causes *causes = self;
	struct breakdown *breakdown = &causes->breakdown;
	int64_t latency_ns = request->stage_ns[STAGE_LATENCY];

	if (!request_counts(request) || latency_ns <= 0)
		return;

	struct client_latency *client =
		ORDERED_MAP_OBTAIN(causes->clients, key_of_client(request->id->thread), 0);

	if (!client->latency_ns)
		client->thread = request->id->thread;
	explain_request(causes->base.history, breakdown, request);
	client->latency_ns = saturated_sum(client->latency_ns, latency_ns);
	client->estimated_ns =
		saturated_sum(client->estimated_ns, breakdown->is_estimate ? latency_ns : 0);
	for (const struct share *share = breakdown->shares;
	     share < breakdown->shares + breakdown->share_count; share++) {
		if (share->cause != CAUSE_GPU) {
			add(causes, client, share->cause, &share->longest, share->ns);
			breakdown->ns[share->cause] -= share->ns;
		}
	}
	for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
		add(causes, client, cause, NULL, breakdown->ns[cause]);
}

/* clang-format off */
#define ROW struct cause_figures
static const struct layout layout = LAYOUT(
	FIELD(comm, TYPE_TEXT, IS_NAME),
	FIELD(pid, UNIT_NUMBER),
	FIELD(tid, UNIT_NUMBER),
	FIELD(cause, TYPE_ENUM, IS_NAME, .names = cause_names),
	FIELD(culprit, TYPE_TEXT, IS_NAME),
	FIELD(total_ns, UNIT_NS, IS_TOTAL),
	FIELD(pct, UNIT_PCT, .what = "share"),
	CERTAINTIES);
/* clang-format on */

static void add_rows(struct list *all, const struct client_latency *client, uint64_t top)
{
	const struct thread *thread = client->thread;
	LIST(struct cause_figures) own = { 0 };

	for (size_t i = 0; i < client->lines.count; i++) {
		const struct line *line = client->lines.items[i];
		struct cause_figures row = {
			.comm = figure_text(thread_client_name(thread)),
			.pid = figure_integer(thread_pid(thread)),
			.tid = figure_if(thread_pid(thread) < 0,
					 figure_integer(thread_tid(thread))),
			.cause = line->cause,
			.culprit = figure_text(culprit_name(line->cause, &line->culprit)),
			.total_ns = figure_integer(line->ns),
			.pct = figure_share((double)line->ns, (double)client->latency_ns),
		};

		if (client->estimated_ns > client->latency_ns / 100)
			row.total_ns.certainty = row.pct.certainty = CERTAINTY_ESTIMATE;
		ARRAY_PUSH(own) = row;
	}
	list_rank(&own.rows, &layout, offsetof(ROW, total_ns), top);
	for (size_t i = 0; i < own.count; i++) {
		own.items[i].latency_ns = i ? 0 : client->latency_ns;
		list_add(all, &own.items[i], layout.size);
	}
	free(own.items);
}

static int compare_latencies(const void *a, const void *b, void *unused)
{
	(void)unused;
	return compare_integers((*(struct client_latency *const *)b)->latency_ns,
				(*(struct client_latency *const *)a)->latency_ns);
}

static bool result(void *self, struct list *rows)
{
	struct causes *causes = self;
	uint64_t top = causes->base.options->top;

	sort_stably(causes->clients.items, causes->clients.count, sizeof(struct client_latency *),
		    compare_latencies, NULL);
	for (size_t i = 0; i < causes->clients.count && i < top; i++)
		add_rows(rows, causes->clients.items[i], top);
	return overview_shows_adds(causes->base.overview);
}

static void release(void *self)
{
	struct causes *causes = self;

	FOR_EACH(struct client_latency *, client, causes->clients)
		free((*client)->lines.items);
	ORDERED_MAP_RELEASE(causes->clients);
	map_release(&causes->lines, free);
}

const struct report causes_report = {
	REPORT_FIELD("causes", layout, 0),
	.title = "What each client's requests spent their latency on",
	.wants = WANTS_CAUSES,
	.state_size = sizeof(struct causes),
	.observer = { .request = see_request },
	.result = result,
	.add_hint = reports_hint_adds,
	.profile_hint = HINT_OF_CALLS,
	.release = release,
};
