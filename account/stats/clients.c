#include "account/stats/clients.h"

#include <math.h>

#include "account/stats/certainty.h"

void clients_add(json_t *figures, const struct stats *stats)
{
	const struct overview *overview = stats->overview;
	json_t *rows = values_set(figures, "clients", json_array());

	for (size_t i = 0; i < overview->clients.count; i++) {
		const struct client *client = overview->clients.items[i];
		const struct client_totals *sums = &stats->clients.items[i];
		const struct task *task = client->task;
		bool known = !isnan(values_number(
			values_get(figures, "engines", client->engine->name), "busy_ns"));

		if (!client->selected || !client->engine->listed ||
		    !(sums->requests || sums->busy_ns))
			continue;
		values_add_row(
			rows, "{so so so ss so so so}", "comm", value_of_text(task_comm(task)),
			"tid", value_of_tid(task), "pid", value_of_pid(task), "engine",
			client->engine->name, "requests", value_of_count(sums->requests), "busy_ns",
			value_if(known, value_of_ns(sums->busy_ns)), "busy_pct",
			value_if(known,
				 value_of_share((double)sums->busy_ns,
						(double)window_duration(&overview->window))));
	}
	values_rank(rows, "busy_ns");
	certainty_mark_clients(figures);
}

static json_t *sum_of(const json_t *a, const json_t *b)
{
	if (json_is_integer(a) && json_is_integer(b))
		return json_integer(saturated_sum(json_integer_value(a), json_integer_value(b)));
	return json_is_number(a) && json_is_number(b)
		       ? value_of_real(json_number_value(a) + json_number_value(b))
		       : json_null();
}

static void add_row(json_t *sums, const json_t *row)
{
	static const char *const keys[] = { "requests", "busy_ns", "busy_pct" };

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		values_set(sums, keys[i],
			   sum_of(json_object_get(sums, keys[i]), json_object_get(row, keys[i])));
	values_set(sums, "certainty",
		   json_string(certainty_names[certainty_in(sums, "busy_ns") |
					       certainty_in(row, "busy_ns")]));
}

static json_t *add_zeros(json_t *row)
{
	json_object_update_new(row,
			       json_pack("{sisisf}", "requests", 0, "busy_ns", 0, "busy_pct", 0.0));
	return row;
}

/* Fills a map from each pid to a name. */
static void name_processes(struct map *names, const json_t *clients, const struct task *task)
{
	const json_t *row;
	size_t index;

	for (; task; task = task->older)
		if (task->comm && task->tid == task->pid && !map_get(names, (uint64_t)task->pid, 0))
			map_put(names, (uint64_t)task->pid, 0, task->comm);
	for (uint32_t any_thread = 0; any_thread < 2; any_thread++) {
		json_array_foreach(clients, index, row) {
			const json_t *pid = json_object_get(row, "pid");
			const char *comm = values_text(row, "comm", NULL);

			if (comm && json_is_integer(pid) &&
			    (any_thread || json_equal(pid, json_object_get(row, "tid"))) &&
			    !map_get(names, (uint64_t)json_integer_value(pid), 0))
				map_put(names, (uint64_t)json_integer_value(pid), 0, (void *)comm);
		}
	}
}

void clients_add_processes(json_t *figures, const struct task *newest_task)
{
	const json_t *clients = json_object_get(figures, "clients"), *client;
	json_t *rows = values_set(figures, "processes", json_array()), *row;
	struct map names = { 0 }, rows_by_key = { 0 };
	bool any_pid = false;
	size_t index;

	name_processes(&names, clients, newest_task);
	json_array_foreach(clients, index, client) {
		const char *engine = values_text(client, "engine", "");
		bool known = json_is_integer(json_object_get(client, "pid"));
		json_int_t pid = known ? json_integer_value(json_object_get(client, "pid")) : -1;

		any_pid |= known;
		row = map_get(&rows_by_key, (uint64_t)pid, span_hash(span_of(engine)));
		if (!row) {
			row = add_zeros(values_add_row(
				rows, "{so so ss}", "comm",
				value_of_text(known ? map_get(&names, (uint64_t)pid, 0) : NULL),
				"pid", value_if(known, json_integer(pid)), "engine", engine));
			map_put(&rows_by_key, (uint64_t)pid, span_hash(span_of(engine)), row);
		}
		add_row(row, client);
	}
	if (!any_pid)
		json_array_clear(rows);
	/* The threads' shares are rounded. */
	json_array_foreach(rows, index, row)
		values_set(row, "busy_pct",
			   value_of_share(values_number(row, "busy_ns"),
					  values_number(json_object_get(figures, "window"),
							"duration_ns")));
	values_rank(rows, "busy_ns");
	map_release(&names, NULL);
	map_release(&rows_by_key, NULL);
}

json_t *clients_sum_rest(const json_t *rows, size_t first)
{
	if (first >= json_array_size(rows))
		return NULL;

	json_t *sums =
		add_zeros(json_pack("{so}", "rows", value_of_count(json_array_size(rows) - first)));

	for (size_t i = first; i < json_array_size(rows); i++)
		add_row(sums, json_array_get(rows, i));
	return sums;
}
