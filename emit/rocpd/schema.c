#include "emit/rocpd/schema.h"

#include <stdlib.h>

/* Strict readers compare types, defaults, quotes and the order of the keys with their own copy. */
#define COLUMN(name, type) ", \"" #name "\" " type
#define INTEGER(name) COLUMN(name, "INTEGER")
#define REQUIRED(name) COLUMN(name, "INTEGER NOT NULL")
#define BIGINT(name) COLUMN(name, "BIGINT")
#define TEXT(name) COLUMN(name, "TEXT")
#define JSON(name) COLUMN(name, "JSONB DEFAULT \"{}\" NOT NULL")
#define CHOICE(name, values) COLUMN(name, "TEXT CHECK (\"" #name "\" IN (" values "))")
#define KEY(name, table) \
	", FOREIGN KEY (" #name ") REFERENCES `rocpd_" #table "_@` (id) ON UPDATE CASCADE"

#define GUID COLUMN(guid, "TEXT DEFAULT \"@\" NOT NULL")
#define OWNER GUID REQUIRED(nid) REQUIRED(pid)
#define OWNER_KEYS KEY(nid, info_node) KEY(pid, info_process)
#define SPAN COLUMN(start, "BIGINT NOT NULL") COLUMN(end, "BIGINT NOT NULL")
#define PROCESSORS "'CPU', 'GPU'"

/* clang-format off */
static const struct table {
	const char *name, *columns, *keys;
} tables[] = {
	{ "metadata", COLUMN(tag, "TEXT NOT NULL") COLUMN(value, "TEXT NOT NULL"), "" },
	{ "string", GUID COLUMN(string, "TEXT NOT NULL UNIQUE"), "" },
	{ "info_node",
	  GUID COLUMN(hash, "BIGINT NOT NULL UNIQUE") COLUMN(machine_id, "TEXT NOT NULL UNIQUE")
	  TEXT(system_name) TEXT(hostname) TEXT(release) TEXT(version) TEXT(hardware_name)
	  TEXT(domain_name),
	  "" },
	{ "info_process",
	  GUID REQUIRED(nid) INTEGER(ppid) REQUIRED(pid) BIGINT(init) BIGINT(fini) BIGINT(start)
	  BIGINT(end) TEXT(command) JSON(environment) JSON(extdata),
	  KEY(nid, info_node) },
	{ "info_thread",
	  GUID REQUIRED(nid) INTEGER(ppid) REQUIRED(pid) REQUIRED(tid) TEXT(name) BIGINT(start)
	  BIGINT(end) JSON(extdata),
	  OWNER_KEYS },
	{ "info_agent",
	  OWNER CHOICE(type, PROCESSORS) INTEGER(absolute_index) INTEGER(logical_index)
	  INTEGER(type_index) INTEGER(uuid) TEXT(name) TEXT(model_name) TEXT(vendor_name)
	  TEXT(product_name) TEXT(user_name) JSON(extdata),
	  OWNER_KEYS },
	{ "info_queue", OWNER TEXT(name) JSON(extdata), OWNER_KEYS },
	{ "info_stream", OWNER TEXT(name) JSON(extdata), OWNER_KEYS },
	{ "info_pmc",
	  OWNER INTEGER(agent_id) CHOICE(target_arch, PROCESSORS) COLUMN(event_code, "INT")
	  INTEGER(instance_id) COLUMN(name, "TEXT NOT NULL") COLUMN(symbol, "TEXT NOT NULL")
	  TEXT(description) COLUMN(long_description, "TEXT DEFAULT \"\"") TEXT(component)
	  COLUMN(units, "TEXT DEFAULT \"\"") CHOICE(value_type, "'ABS', 'ACCUM', 'RELATIVE'")
	  TEXT(block) TEXT(expression) INTEGER(is_constant) INTEGER(is_derived) JSON(extdata),
	  OWNER_KEYS KEY(agent_id, info_agent) },
	{ "info_code_object",
	  OWNER INTEGER(agent_id) TEXT(uri) BIGINT(load_base) BIGINT(load_size) BIGINT(load_delta)
	  CHOICE(storage_type, "'FILE', 'MEMORY'") JSON(extdata),
	  OWNER_KEYS KEY(agent_id, info_agent) },
	{ "info_kernel_symbol",
	  OWNER REQUIRED(code_object_id) TEXT(kernel_name) TEXT(display_name) INTEGER(kernel_object)
	  INTEGER(kernarg_segment_size) INTEGER(kernarg_segment_alignment)
	  INTEGER(group_segment_size) INTEGER(private_segment_size) INTEGER(sgpr_count)
	  INTEGER(arch_vgpr_count) INTEGER(accum_vgpr_count) JSON(extdata),
	  OWNER_KEYS KEY(code_object_id, info_code_object) },
	{ "track",
	  GUID REQUIRED(nid) INTEGER(pid) INTEGER(tid) INTEGER(name_id) JSON(extdata),
	  OWNER_KEYS KEY(tid, info_thread) KEY(name_id, string) },
	{ "event",
	  GUID INTEGER(category_id) INTEGER(stack_id) INTEGER(parent_stack_id)
	  INTEGER(correlation_id) JSON(call_stack) JSON(line_info) JSON(extdata),
	  KEY(category_id, string) },
	{ "arg",
	  GUID REQUIRED(event_id) REQUIRED(position) COLUMN(type, "TEXT NOT NULL")
	  COLUMN(name, "TEXT NOT NULL") TEXT(value) JSON(extdata),
	  KEY(event_id, event) },
	{ "pmc_event",
	  GUID INTEGER(event_id) REQUIRED(pmc_id) COLUMN(value, "REAL DEFAULT 0.0")
	  COLUMN(extdata, "JSONB DEFAULT \"{}\""),
	  KEY(pmc_id, info_pmc) KEY(event_id, event) },
	{ "region",
	  OWNER REQUIRED(tid) SPAN REQUIRED(name_id) INTEGER(event_id) JSON(extdata),
	  OWNER_KEYS KEY(tid, info_thread) KEY(name_id, string) KEY(event_id, event) },
	{ "sample",
	  GUID REQUIRED(track_id) COLUMN(timestamp, "BIGINT NOT NULL") INTEGER(event_id)
	  JSON(extdata),
	  KEY(track_id, track) KEY(event_id, event) },
	{ "kernel_dispatch",
	  OWNER INTEGER(tid) REQUIRED(agent_id) REQUIRED(kernel_id) REQUIRED(dispatch_id)
	  REQUIRED(queue_id) REQUIRED(stream_id) SPAN INTEGER(private_segment_size)
	  INTEGER(group_segment_size) REQUIRED(workgroup_size_x) REQUIRED(workgroup_size_y)
	  REQUIRED(workgroup_size_z) REQUIRED(grid_size_x) REQUIRED(grid_size_y)
	  REQUIRED(grid_size_z) INTEGER(region_name_id) INTEGER(event_id) JSON(extdata),
	  OWNER_KEYS KEY(tid, info_thread) KEY(agent_id, info_agent)
	  KEY(kernel_id, info_kernel_symbol) KEY(queue_id, info_queue) KEY(stream_id, info_stream)
	  KEY(region_name_id, string) KEY(event_id, event) },
	{ "memory_copy",
	  OWNER INTEGER(tid) SPAN REQUIRED(name_id) INTEGER(dst_agent_id) INTEGER(dst_address)
	  INTEGER(src_agent_id) INTEGER(src_address) REQUIRED(size) INTEGER(queue_id)
	  INTEGER(stream_id) INTEGER(region_name_id) INTEGER(event_id) JSON(extdata),
	  OWNER_KEYS KEY(tid, info_thread) KEY(name_id, string) KEY(dst_agent_id, info_agent)
	  KEY(src_agent_id, info_agent) KEY(stream_id, info_stream) KEY(queue_id, info_queue)
	  KEY(region_name_id, string) KEY(event_id, event) },
	{ "memory_allocate",
	  OWNER INTEGER(tid) INTEGER(agent_id)
	  CHOICE(type, "'ALLOC', 'FREE', 'REALLOC', 'RECLAIM'")
	  CHOICE(level, "'REAL', 'VIRTUAL', 'SCRATCH'") SPAN INTEGER(address) REQUIRED(size)
	  INTEGER(queue_id) INTEGER(stream_id) INTEGER(event_id) JSON(extdata),
	  OWNER_KEYS KEY(tid, info_thread) KEY(agent_id, info_agent) KEY(stream_id, info_stream)
	  KEY(queue_id, info_queue) KEY(event_id, event) },
};
/* clang-format on */

void schema_create(struct database *database)
{
	for (const struct table *table = tables; table < tables + COUNT_OF(tables); table++) {
		char *sql = memory_printf(
			"CREATE TABLE `rocpd_%s_@` (\"id\" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT%s%s);"
			"CREATE VIEW `rocpd_%s` AS SELECT * FROM `rocpd_%s_@`",
			table->name, table->columns, table->keys, table->name, table->name);

		database_script(database, sql);
		free(sql);
	}
	database_script(
		database,
		"INSERT INTO rocpd_metadata_@ (tag, value) VALUES ('uuid', '_@'), ('guid', '@'),"
		" ('schema_version', '3.0.0'), ('schema_version_major', '3'),"
		" ('schema_version_minor', '0'), ('schema_version_patch', '0')");
}
