#include "cli/record/settings.h"

#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/span.h"
#include "cli/record/ftrace.h"
#include "cli/record/usage.h"

/* A restart empties /run, just as it resets the kernel. */
#define UNDO_LOG "/run/trace2stats.undo"

/* All instances share the names of threads, and a new size discards them. */
#define SAVED_NAMES "saved_cmdlines_size"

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

const char *settings_take(void)
{
	if (!lock())
		return "another trace2stats is recording";

	const char *use = usage_of_top();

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

void settings_keep_names(const char *count)
{
	if (!usage_is_anywhere())
		settings_change(SAVED_NAMES, count);
}

static off_t count_entries(void)
{
	return lseek(undo_log, 0, SEEK_END) / (off_t)sizeof(struct entry);
}

static bool read_entry(off_t index, struct entry *entry)
{
	return pread(undo_log, entry, sizeof(*entry), index * (off_t)sizeof(*entry)) ==
	       sizeof(*entry);
}

/*
 * Our events were saved last, so they are off by the time of the settings. Any event that is still
 * on is somebody else's, whose buffer a change of the settings would clear.
 */
static bool may_write(const struct entry *entry)
{
	return entry->kind == ENTRY_EVENT ||
	       (strcmp(entry->file, SAVED_NAMES) != 0 ? !usage_find_tracing()
						      : !usage_is_anywhere());
}

static void undo_all(bool buffer_is_ours)
{
	struct entry entry;

	for (off_t i = count_entries(); i-- > 0;) {
		if (!read_entry(i, &entry))
			continue;
		if (entry.kind == ENTRY_ACCESS)
			set_access(entry.file, entry.owner, entry.group, entry.mode);
		else if (buffer_is_ours && may_write(&entry))
			tracefs_instance_file_write(NULL, entry.file, entry.value);
	}
	(void)!ftruncate(undo_log, 0);
	close(undo_log);
	undo_log = -1;
}

void settings_restore(void)
{
	if (undo_log >= 0)
		undo_all(true);
}

/* Whether the killed run is still filling the buffer, which then holds nobody else's trace. */
static bool only_logged_events_are_on(void)
{
	struct names files = { 0 };
	struct entry entry;

	for (off_t i = count_entries(); i-- > 0;)
		if (read_entry(i, &entry) && entry.kind == ENTRY_EVENT)
			ARRAY_PUSH(files) = memory_copy_string(entry.file);

	bool are_on = files.count && usage_is_just_of(&files);

	names_release(&files);
	return are_on;
}

void settings_recover(void)
{
	if (lock())
		undo_all(only_logged_events_are_on() || !usage_of_top());
}
