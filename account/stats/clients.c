#include "account/stats/clients.h"

#define BUSY_TIME offsetof(struct client_figures, busy_ns)

void clients_apply_doubts(struct run *run)
{
	FOR_EACH(struct client_figures, client, run->clients) {
		const struct engine_figures *engine = run_engine(run, client->engine);

		client->busy_pct.certainty = client->busy_ns.certainty =
			certainty_of(&client_doubts, engine ? engine->doubts : 0);
	}
}

void clients_add(struct run *run, const struct client *client, const struct client_totals *sums)
{
	const struct thread *thread = client->thread;

	if (!client->selected || !client->engine->listed || !(sums->requests || sums->busy_ns))
		return;

	const struct engine_figures *engine = run_engine(run, client->engine->name);
	bool known = engine && figure_is_known(engine->busy_ns);

	ARRAY_PUSH(run->clients) = (struct client_figures){
		.comm = figure_text(thread_comm(thread)),
		.tid = figure_integer(thread_tid(thread)),
		.pid = figure_integer(thread_pid(thread)),
		.engine = figure_text(client->engine->name),
		.requests = figure_count(sums->requests),
		.busy_ns = figure_if(known, figure_integer(sums->busy_ns)),
		.busy_pct = figure_if(known, figure_share((double)sums->busy_ns,
							  figure_value(run->window.duration_ns))),
		.process_name = thread ? thread->process->name : NULL,
	};
}

void clients_finish(struct run *run)
{
	run->clients.is_present = true;
	list_rank(&run->clients.rows, &client_layout, BUSY_TIME, UINT64_MAX);
	clients_apply_doubts(run);
	clients_add_processes(run);
}

static void add_to(struct figure *sum, struct figure figure)
{
	enum certainty certainty = sum->certainty | figure.certainty;

	if (sum->form == FIGURE_INTEGER && figure.form == FIGURE_INTEGER)
		sum->integer = saturated_sum(sum->integer, figure.integer);
	else
		*sum = figure_real(figure_value(*sum) + figure_value(figure));
	sum->certainty = certainty;
}

static void add_row(struct client_figures *sums, const struct client_figures *row)
{
	add_to(&sums->requests, row->requests);
	add_to(&sums->busy_ns, row->busy_ns);
	add_to(&sums->busy_pct, row->busy_pct);
}

static struct client_figures no_use(void)
{
	return (struct client_figures){ .requests = figure_count(0),
					.busy_ns = figure_count(0),
					.busy_pct = figure_real(0) };
}

static uint64_t pid_of(const struct client_figures *client)
{
	return client->pid.form == FIGURE_INTEGER ? (uint64_t)client->pid.integer : UINT64_MAX;
}

/* Fills a map from each pid to a name. A stored run has only its rows to go by. */
static void name_processes(struct map *names, const struct run *run)
{
	FOR_EACH(const struct client_figures, client, run->clients) {
		bool is_main = figure_value(client->tid) == figure_value(client->pid);

		if (client->process_name)
			map_put(names, pid_of(client), 0, (void *)client->process_name);
		else if (client->comm && pid_of(client) != UINT64_MAX &&
			 (is_main || !map_get(names, pid_of(client), 0)))
			map_put(names, pid_of(client), 0, client->comm);
	}
}

void clients_add_processes(struct run *run)
{
	struct map names = { 0 }, places = { 0 };

	run->processes.is_present = true;
	name_processes(&names, run);
	for (size_t i = 0; i < run->clients.count; i++) {
		const struct client_figures *client = &run->clients.items[i];
		size_t *place = map_obtain(&places, pid_of(client),
					   span_hash(span_of(client->engine ? client->engine : "")),
					   sizeof(*place));

		if (!*place) {
			struct client_figures row = no_use();

			row.comm = figure_text(map_get(&names, pid_of(client), 0));
			row.pid = figure_integer((int64_t)pid_of(client));
			row.engine = figure_text(client->engine);
			ARRAY_PUSH(run->processes) = row;
			*place = run->processes.count;
		}
		add_row(&run->processes.items[*place - 1], client);
	}

	bool has_pids = false;

	FOR_EACH(struct client_figures, process, run->processes) {
		/* The threads' shares are rounded, so their sum would not do. */
		process->busy_pct = figure_share(figure_value(process->busy_ns),
						 figure_value(run->window.duration_ns));
		process->busy_pct.certainty = process->busy_ns.certainty;
		has_pids |= figure_is_known(process->pid);
	}
	list_rank(&run->processes.rows, &client_layout, BUSY_TIME, has_pids ? UINT64_MAX : 0);
	map_release(&names, NULL);
	map_release(&places, free);
}

struct client_figures clients_sum_rest(const struct client_figures *rows, size_t count,
				       size_t first)
{
	struct client_figures sums = no_use();

	for (size_t i = first; i < count; i++)
		add_row(&sums, &rows[i]);
	return sums;
}
