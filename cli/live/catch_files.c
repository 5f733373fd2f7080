#include "cli/live/catch_files.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/scratch.h"
#include "base/system.h"
#include "cli/analysis.h"
#include "cli/outputs.h"
#include "emit/diagnostics.h"

/* The writer must not make a frame late, but it must still get to run on a busy machine. */
#define WRITER_NICENESS 10

bool catch_files_check(const char *folder, struct error *error)
{
	char *inside = memory_printf("%s/.", folder), *copy = memory_copy_string(folder);
	bool is_fit = !access(inside, W_OK | X_OK) ||
		      (errno == ENOENT && !access(dirname(copy), W_OK | X_OK));

	if (!is_fit)
		error_trouble(
			error,
			"--catch: cannot write into %s: %s\nhint: name a folder that you may write to, or a new one within such a folder",
			folder, strerror(errno));
	free(inside);
	free(copy);
	return is_fit;
}

static bool write_recording(const struct catch_order *order, const char *path, struct error *error)
{
	const char *folder = order->options->catch_folder;
	struct file file;
	uid_t user;
	gid_t group;

	if (!mkdir(folder, 0777) && system_sudo_user(&user, &group))
		(void)!lchown(folder, user, group);
	if (!file_open(&file, path, error))
		return false;
	/* As perf does, since it shows what everybody on the machine did. */
	fchmod(file.fd, 0600);
	flight_write(order->flight, order->when.start_ns, order->when.end_ns, file.stream);
	return file_flush(&file, error) && file_commit(&file, error);
}

/* The page is made from the recording, just as a later run would make it. */
static bool write_page(const struct catch_order *order, const struct catch_files *files,
		       struct error *error)
{
	struct output_choice page = { &html_output.flag, files->page.path };
	struct options options = { .input = files->recording.path,
				   .outputs = { &page, 1, 1 },
				   .selection = order->options->selection,
				   .reports = order->options->reports,
				   .output = order->options->output,
				   .tracefs = order->options->tracefs };
	struct analysis analysis = { .symbols.recording_start = order->recording_start };
	struct summary summary = { .options = &options.reports };
	struct outputs outputs;
	int fd = reader_open_input(options.input, error);

	options.selection.from = options.selection.to = (struct moment){ 0 };
	options.reports.frames.is_live = options.reports.request.wanted = false;
	options.output.interval_ns = 0;
	options.output.shown_frame = order->frame;
	if (fd < 0 || !outputs_open(&outputs, &options, error))
		return false;
	analysis_start(&analysis, options.input, &options, error);
	outputs_follow(&outputs, analysis.records, reporter_history(analysis.reporter));
	if (!analysis_read(&analysis, fd, NULL, NULL) ||
	    !reporter_finish(analysis.reporter, ARRAY_AT(summary.runs, 0U), &summary, error))
		return false;
	summary_of_runs(&summary, false);
	return outputs_write(&outputs, &summary);
}

/* It outlives a Ctrl-C, and keeps nothing open that the recording's end depends on. */
static _Noreturn void write_files(const struct catch_order *order, const struct catch_files *files)
{
	struct error error = { 0 };

	scratch_disown();
	memory_set_handler(NULL, NULL);
	signal(SIGINT, SIG_IGN);
	close_range(STDERR_FILENO + 1, ~0U, 0);
	dup2(open("/dev/null", O_RDWR | O_CLOEXEC), STDOUT_FILENO);
	dup2(STDOUT_FILENO, STDIN_FILENO);
	(void)!nice(WRITER_NICENESS);
	if (!write_recording(order, files->recording.path, &error) ||
	    !write_page(order, files, &error))
		diagnostics_error(&error);
	scratch_remove_all();
	_exit(0);
}

/* The first name, from the one that is asked for on, that neither file has yet. */
static void choose_paths(const struct catch_order *order, struct catch_files *files)
{
	struct span folder = span_without_suffix(span_of(order->options->catch_folder), "/");
	char *name = memory_copy_string(order->name);
	struct stat status;

	for (char *c = name; *c; c++)
		if (!isalnum((unsigned char)*c) && !strchr("-.", *c))
			*c = '_';
	for (uint32_t number = 1; number == 1 || !lstat(files->recording.path, &status) ||
				  !lstat(files->page.path, &status);
	     number++) {
		char *stem = memory_printf("%.*s/%s", (int)folder.length, folder.at, name);

		if (number > 1)
			memory_append(&stem, "-%" PRIu32, number);
		catch_files_release(files);
		files->recording.path = memory_printf(
			"%s.%s", stem, order->flight->kind == FLIGHT_OF_PERF ? "data" : "txt");
		files->page.path = memory_printf("%s.html", stem);
		free(stem);
	}
	free(name);
}

struct catch_files catch_files_start(const struct catch_order *order)
{
	struct catch_files files = { .rank = stretch_length(order->frame) };

	choose_paths(order, &files);
	files.writer = fork();
	if (!files.writer)
		write_files(order, &files);
	if (files.writer < 0)
		diagnostics_note("cannot write %s: %s", files.recording.path, strerror(errno));
	return files;
}

bool catch_files_are_done(struct catch_files *files, bool waits)
{
	if (files->writer > 0 && !waitpid(files->writer, NULL, waits ? 0 : WNOHANG))
		return false;
	if (!lstat(files->recording.path, &files->recording.status))
		files->shown = files->recording.path;
	if (!lstat(files->page.path, &files->page.status))
		files->shown = files->page.path;
	return true;
}

static void remove_if_unchanged(const struct caught_file *file)
{
	const struct stat *then = &file->status;
	struct stat now;

	if (!lstat(file->path, &now) && now.st_ino == then->st_ino &&
	    now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
	    now.st_mtim.tv_nsec == then->st_mtim.tv_nsec)
		unlink(file->path);
}

void catch_files_remove(const struct catch_files *files)
{
	remove_if_unchanged(&files->recording);
	remove_if_unchanged(&files->page);
}

void catch_files_release(struct catch_files *files)
{
	free(files->recording.path);
	free(files->page.path);
}
