/* The node, and the process that stands for the unknown and owns the devices, are both row 1. */
#include "emit/rocpd/registry.h"

#include <inttypes.h>
#include <stdlib.h>

#include "account/stats/values.h"

static const char *name_of(const struct task *task)
{
	return task_comm(task) && *task->comm ? task->comm : "unknown";
}

void registry_start(struct registry *registry, struct database *database)
{
	*registry = (struct registry){ .database = database, .strings = json_object() };
	database_script(database,
			"INSERT INTO rocpd_info_node_@ (hash, machine_id, system_name, hostname,"
			" release, version, hardware_name, domain_name)"
			" VALUES (1, '@', '', '', '', '', '', '')");
	registry_thread(registry, NULL);
}

int64_t registry_string(struct registry *registry, const char *text)
{
	const json_t *id = json_object_get(registry->strings, text);

	if (!id)
		id = values_set(
			registry->strings, text,
			json_integer(DATABASE_RUN(registry->database,
						  "INSERT INTO rocpd_string_@ (string) VALUES (?)",
						  STRING(text))));
	return json_integer_value(id);
}

static int64_t obtain_process(struct registry *registry, int32_t pid, const char *name)
{
	int64_t *id = map_obtain(&registry->processes, (uint64_t)pid, 0, sizeof(*id));

	if (!*id)
		*id = DATABASE_RUN(
			registry->database,
			"INSERT INTO rocpd_info_process_@ (nid, pid, command) VALUES (1, ?, ?)",
			NUMBER(pid), STRING(name));
	return *id;
}

struct thread_rows registry_thread(struct registry *registry, const struct task *task)
{
	int32_t tid = task && task->tid >= 0 ? task->tid : 0;
	int32_t pid = tid && task->pid >= 0 ? task->pid : tid;
	struct thread_rows *rows =
		map_obtain(&registry->threads, (uint64_t)pid, (uint64_t)tid, sizeof(*rows));

	if (rows->thread)
		return *rows;
	rows->process = obtain_process(registry, pid, name_of(task));
	rows->thread = DATABASE_RUN(
		registry->database,
		"INSERT INTO rocpd_info_thread_@ (nid, pid, tid, name) VALUES (1, ?, ?, ?)",
		NUMBER(rows->process), NUMBER(tid), STRING(name_of(task)));
	DATABASE_RUN(registry->database,
		     "INSERT INTO rocpd_track_@ (nid, pid, tid, name_id) VALUES (1, ?, ?, ?)",
		     NUMBER(rows->process), NUMBER(rows->thread),
		     NUMBER(registry_string(registry, name_of(task))));
	return *rows;
}

struct device_rows registry_device(struct registry *registry, const struct engine *engine)
{
	const struct device_info *device = engine->info->device;
	struct device_rows *rows = &registry->devices[device->index];

	if (rows->agent)
		return *rows;
	rows->agent = DATABASE_RUN(
		registry->database,
		"INSERT INTO rocpd_info_agent_@ (nid, pid, type, absolute_index, logical_index,"
		" type_index, uuid, name, model_name, vendor_name, product_name, user_name)"
		" VALUES (1, 1, 'GPU', ?1, ?1, ?1, ?1, ?2, '', '', ?2, ?2)",
		NUMBER(registry->agents++), STRING(device->name));
	rows->code_object = DATABASE_RUN(
		registry->database,
		"INSERT INTO rocpd_info_code_object_@ (nid, pid, agent_id, uri, storage_type)"
		" VALUES (1, 1, ?, '', 'MEMORY')",
		NUMBER(rows->agent));
	return *rows;
}

int64_t registry_track(struct registry *registry, const struct engine *engine)
{
	int64_t *id = &registry->engine_tracks[engine->info->index];

	if (!*id)
		*id = DATABASE_RUN(registry->database, "INSERT INTO rocpd_track_@ (nid) VALUES (?)",
				   NUMBER(1));
	return *id;
}

int64_t registry_queue(struct registry *registry, const struct engine *engine, int64_t process)
{
	int64_t *id =
		map_obtain(&registry->queues, engine->info->index, (uint64_t)process, sizeof(*id));

	if (!*id)
		*id = DATABASE_RUN(
			registry->database,
			"INSERT INTO rocpd_info_queue_@ (nid, pid, name) VALUES (1, ?, ?)",
			NUMBER(process), STRING(engine->first_name));
	return *id;
}

/* A context first seen without an add gets a second set of rows once its owner is known. */
struct context_rows registry_context(struct registry *registry, const struct slice *slice)
{
	const struct request_id *request = slice->request;
	int64_t process = registry_thread(registry, request->task).process;
	struct context_rows *rows =
		map_obtain(&registry->contexts, request->ctx,
			   (uint64_t)process << 16 | request->device, sizeof(*rows));
	char *name;

	if (rows->stream)
		return *rows;
	name = memory_printf("%s ctx %" PRIu64, name_of(request->task), request->ctx);
	rows->name = registry_string(registry, name);
	rows->stream =
		DATABASE_RUN(registry->database,
			     "INSERT INTO rocpd_info_stream_@ (nid, pid, name) VALUES (1, ?, ?)",
			     NUMBER(process), STRING(name));
	rows->symbol = DATABASE_RUN(
		registry->database,
		"INSERT INTO rocpd_info_kernel_symbol_@ (nid, pid, code_object_id, kernel_name,"
		" display_name) VALUES (1, ?1, ?2, ?3, ?3)",
		NUMBER(process), NUMBER(registry_device(registry, slice->engine).code_object),
		STRING(name));
	free(name);
	return *rows;
}

struct frequency_rows registry_frequency(struct registry *registry)
{
	struct frequency_rows *rows = &registry->frequency;

	if (rows->track)
		return *rows;
	rows->track = DATABASE_RUN(registry->database,
				   "INSERT INTO rocpd_track_@ (nid, name_id) VALUES (1, ?)",
				   NUMBER(registry_string(registry, "freq")));
	rows->pmc = DATABASE_RUN(
		registry->database,
		"INSERT INTO rocpd_info_pmc_@ (nid, pid, target_arch, name, symbol, description,"
		" units, value_type, is_constant, is_derived)"
		" VALUES (1, 1, 'GPU', ?1, ?1, 'GPU frequency', 'MHz', 'ABS', 0, 0)",
		STRING("freq"));
	return *rows;
}

static void finish_engine(struct registry *registry, const struct engine *engine)
{
	int64_t track = registry_track(registry, engine);

	registry_device(registry, engine);
	DATABASE_RUN(
		registry->database,
		"UPDATE rocpd_track_@ SET name_id = ?, extdata = '{\"accuracy\": \"' || ? || '\"}'"
		" WHERE id = ?",
		NUMBER(registry_string(registry, engine->name)),
		STRING(accuracy_names[engine->device->accuracy]), NUMBER(track));
	DATABASE_RUN(registry->database, "UPDATE rocpd_info_queue_@ SET name = ? WHERE name = ?",
		     STRING(engine->name), STRING(engine->first_name));
}

void registry_finish(struct registry *registry, const struct overview *overview)
{
	for (size_t i = 0; i < overview->engine_count; i++)
		if (overview->engines[i].listed || registry->engine_tracks[i])
			finish_engine(registry, &overview->engines[i]);
	/* Frequency events name no device. */
	database_script(registry->database, "UPDATE rocpd_info_pmc_@ SET agent_id ="
					    " (SELECT min(id) FROM rocpd_info_agent_@)");
}

void registry_release(struct registry *registry)
{
	json_decref(registry->strings);
	map_release(&registry->processes, free);
	map_release(&registry->threads, free);
	map_release(&registry->queues, free);
	map_release(&registry->contexts, free);
}
