#include "cli/record/settings.h"

#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/span.h"
#include "cli/record/ftrace.h"

/* A restart empties /run, just as it resets the kernel. */
#define UNDO_LOG "/run/trace2stats.undo"

struct entry {
	enum {
		ENTRY_SETTING,
		ENTRY_EVENT,
		ENTRY_ACCESS
	} kind;
	uid_t owner;
	gid_t group;
	mode_t mode;
	char file[256], value[4096];
};

/* Whoever has locked it has the top instance. */
static int undo_log = -1;

static bool lock(void)
{
	undo_log = ftrace_is_real(tracefs_tracing_dir())
			   ? open(UNDO_LOG, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600)
			   : -1;
	if (undo_log < 0)
		undo_log = memfd_create("undo", MFD_CLOEXEC);
	if (!flock(undo_log, LOCK_EX | LOCK_NB))
		return true;
	close(undo_log);
	undo_log = -1;
	return false;
}

static bool append(struct entry *entry, const char *file)
{
	span_copy_to(entry->file, sizeof(entry->file), span_of(file));
	return write(undo_log, entry, sizeof(*entry)) == sizeof(*entry);
}

/* A file that is empty or missing counts as starting with anything. */
static bool starts_with(const char *file, const char *start)
{
	char *text = tracefs_instance_file_read(NULL, file, NULL);
	bool found = !text || span_starts_with(span_of(text), start);

	free(text);
	return found;
}

static const char *find_tracing(void)
{
	if (!starts_with("current_tracer", "nop"))
		return "a tracer is running";
	return starts_with("set_event", "\n") ? NULL : "events are enabled";
}

static bool buffer_is_empty(void)
{
	struct names files = { 0 };
	bool is_empty = true;

	ftrace_glob(&files, "per_cpu/*/stats");
	for (size_t i = 0; i < files.count && is_empty; i++)
		is_empty = starts_with(files.items[i], "entries: 0\n");
	names_release(&files);
	return is_empty;
}

void settings_recover(void)
{
	if (lock())
		settings_restore();
}

const char *settings_take(void)
{
	if (!lock())
		return "another trace2stats is recording";

	const char *use = find_tracing();

	if (!use && !buffer_is_empty())
		use = "its buffer holds a trace";
	if (use)
		settings_restore();
	return use;
}

/* A file may say more than can be written to it: "local [mono]", "7 (expanded: 1408)", "no pid". */
static struct span value_in(const char *file, const char *text)
{
	struct span rest = span_of(text);

	if (!strcmp(file, "trace_clock")) {
		span_take(&rest, '[');
		return span_take(&rest, ']');
	}
	if (!strcmp(file, "buffer_size_kb") && strchr(text, ':')) {
		span_take(&rest, ':');
		return span_trim(span_take(&rest, ')'));
	}
	return span_starts_with(rest, "no pid") || span_starts_with(rest, "#") ? span_of("") : rest;
}

void settings_save(const char *file)
{
	char *text = tracefs_instance_file_read(NULL, file, NULL);

	/* That is what an event without a filter has. */
	if (!text || strcmp(text, "none\n") != 0) {
		struct entry entry = { .kind = ENTRY_SETTING };

		span_copy_to(entry.value, sizeof(entry.value), value_in(file, text ? text : ""));
		append(&entry, file);
	}
	free(text);
}

void settings_change(const char *file, const char *value)
{
	settings_save(file);
	tracefs_instance_file_write(NULL, file, value);
}

void settings_save_event(const char *system, const char *name)
{
	char *file = memory_printf("events/%s/%s/enable", system, name);

	append(&(struct entry){ .kind = ENTRY_EVENT, .value = "0" }, file);
	free(file);
}

static bool set_access(const char *file, uid_t owner, gid_t group, mode_t mode)
{
	char *path = memory_check(tracefs_get_tracing_file(file));
	bool is_set = !chown(path, owner, group) && !chmod(path, mode & ALLPERMS);

	tracefs_put_tracing_file(path);
	return is_set;
}

bool settings_change_access(const char *file, uid_t owner, mode_t mode)
{
	struct stat old;

	return ftrace_stat(file, &old) &&
	       append(&(struct entry){ .kind = ENTRY_ACCESS,
				       .owner = old.st_uid,
				       .group = old.st_gid,
				       .mode = old.st_mode },
		      file) &&
	       set_access(file, owner, old.st_gid, mode);
}

/*
 * Our events were saved last, so they are off by the time of the settings. Any event that is still
 * on is somebody else's, whose buffer a change of the settings would clear.
 */
static void undo(const struct entry *entry)
{
	if (entry->kind == ENTRY_ACCESS)
		set_access(entry->file, entry->owner, entry->group, entry->mode);
	else if (entry->kind == ENTRY_EVENT || !find_tracing())
		tracefs_instance_file_write(NULL, entry->file, entry->value);
}

void settings_restore(void)
{
	struct entry entry;
	const off_t size = sizeof(entry);

	if (undo_log < 0)
		return;
	for (off_t i = lseek(undo_log, 0, SEEK_END) / size; i-- > 0;)
		if (pread(undo_log, &entry, sizeof(entry), i * size) == size)
			undo(&entry);
	(void)!ftruncate(undo_log, 0);
	close(undo_log);
	undo_log = -1;
}
