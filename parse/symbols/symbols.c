#include "parse/symbols/symbols.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "parse/symbols/kallsyms.h"
#include "parse/symbols/table.h"

/* The demangler of the C++ runtime, which has no header for C. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

struct elf_file {
	Dwfl *session;
	Dwfl_Module *module; /* NULL if the file gives no names */
	struct symbol_table functions;
};

static bool is_special(const char *folder, int length, const char *between, const char *name)
{
	char *path = memory_printf("%.*s%s%s", length, folder, between, name);
	struct stat status;
	bool result = !stat(path, &status) && !S_ISREG(status.st_mode);

	free(path);
	return result;
}

/*
 * libdw looks for separate debug files, and asks debuginfod only if DEBUGINFOD_URLS is set. It
 * would wait for ever on a FIFO that a file names as its debug file.
 */
static int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			   const char *path, const char *link, GElf_Word crc, char **found)
{
	int folder_bytes = path ? (int)(basename(path) - path) : 0;

	if (path && link &&
	    (is_special(path, *link == '/' ? 0 : folder_bytes, "", link) ||
	     is_special(path, folder_bytes, ".debug/", link)))
		return -1;
	return dwfl_standard_find_debuginfo(module, data, name, base, path, link, crc, found);
}

static const Dwfl_Callbacks callbacks = { .find_elf = dwfl_build_id_find_elf,
					  .find_debuginfo = find_debug_file };

/* The path comes from the trace, and even opening a device may do something. */
static int open_regular(const char *path, struct stat *status)
{
	if (path[0] != '/' || stat(path, status) || !S_ISREG(status->st_mode))
		return -1;
	return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

/* Flatpak and Steam's runtime show the host's files under /run/host. The caller frees it. */
static char *path_here(const char *recorded)
{
	struct span path = span_without_suffix(span_of(recorded), DELETED_SUFFIX);

	if (span_starts_with(path, "/run/host/") && access(recorded, F_OK))
		path = span_after(path, strlen("/run/host"));
	return memory_copy_text(path.at, path.length);
}

static bool has_build_id(Dwfl_Module *module, struct build_id recorded)
{
	const unsigned char *bytes;
	GElf_Addr address;
	int size = dwfl_module_build_id(module, &bytes, &address);
	struct build_id found = { 0 };

	if (size <= 0)
		return false;
	/* perf cuts a long id, and older versions pad a short one with zeros. */
	memcpy(found.bytes, bytes, size < MAX_BUILD_ID_BYTES ? (size_t)size : MAX_BUILD_ID_BYTES);
	return !memcmp(found.bytes, recorded.bytes, MAX_BUILD_ID_BYTES);
}

/* An inode's number is used again, so only its time shows that it is still the same file. */
static bool is_unchanged(const struct symbols *symbols, const struct image *image,
			 const struct stat *status)
{
	struct timespec changed = status->st_ctim, start = symbols->recording_start;

	return status->st_ino == image->inode &&
	       (changed.tv_sec == start.tv_sec ? changed.tv_nsec < start.tv_nsec
					       : changed.tv_sec < start.tv_sec);
}

static void note_trouble(struct symbols *symbols, enum symbol_trouble trouble, const char *name)
{
	if (!symbols->troubled[trouble].count++)
		symbols->troubled[trouble].first = name;
}

static void read_functions(struct elf_file *file)
{
	for (int i = 1, count = dwfl_module_getsymtab(file->module); i < count; i++) {
		GElf_Sym symbol;
		GElf_Addr address;
		const char *name = dwfl_module_getsym_info(file->module, i, &symbol, &address, NULL,
							   NULL, NULL);

		if (name && symbol.st_size && GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
			ARRAY_PUSH(file->functions) = (struct symbol){
				address, symbol.st_size, { name, strcspn(name, "@") }
			};
	}
	symbol_table_sort(&file->functions);
}

static void open_file(struct symbols *symbols, const struct image *image, const char *path,
		      struct elf_file *file)
{
	struct build_id recorded = stacks_build_id(symbols->stacks, image);
	struct stat status;
	int fd = open_regular(path, &status);

	if (fd < 0) {
		if (*image->name != '[')
			note_trouble(symbols, IMAGE_ABSENT, image->name);
		return;
	}
	file->session = memory_check(dwfl_begin(&callbacks));
	/* With these arguments, its addresses are those of its program headers. */
	file->module = dwfl_report_elf(file->session, image->name, path, fd, 0, true);
	dwfl_report_end(file->session, NULL, NULL);
	if (!file->module) {
		close(fd);
	} else if (recorded.size ? has_build_id(file->module, recorded)
				 : is_unchanged(symbols, image, &status)) {
		read_functions(file);
	} else {
		note_trouble(symbols,
			     recorded.size || symbols->recording_start.tv_sec ? IMAGE_CHANGED
									      : IMAGE_UNVERIFIED,
			     image->name);
		file->module = NULL;
	}
}

/* NULL if the location's file gives no names, or has no code at its offset. */
static const struct elf_file *find_file(struct symbols *symbols, const struct location *location,
					Dwarf_Addr *address)
{
	struct elf_file *file = map_get(&symbols->files, (uintptr_t)location->image, 0);
	GElf_Addr bias;
	GElf_Phdr segment;

	if (!file) {
		char *path = path_here(location->image->path);

		file = map_add_zeroed(&symbols->files, (uintptr_t)location->image, 0,
				      sizeof(*file));
		open_file(symbols, location->image, path, file);
		free(path);
	}

	Elf *elf = file->module ? dwfl_module_getelf(file->module, &bias) : NULL;

	for (int i = 0; elf && gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
		    location->address - segment.p_offset < segment.p_filesz) {
			*address = location->address - segment.p_offset + segment.p_vaddr + bias;
			return file;
		}
	}
	return NULL;
}

static const char *elf_function_at(struct symbols *symbols, const struct location *location)
{
	Dwarf_Addr address;
	const struct elf_file *file = find_file(symbols, location, &address);
	const struct symbol *symbol = file ? symbol_table_find(&file->functions, address) : NULL;

	if (!symbol)
		return NULL;

	char *bare = memory_copy_text(symbol->name.at, symbol->name.length);
	char *demangled = strncmp(bare, "_Z", 2) ? NULL : __cxa_demangle(bare, NULL, NULL, NULL);
	const char *name = stacks_function(symbols->stacks, span_of(demangled ? demangled : bare));

	free(demangled);
	free(bare);
	return name;
}

static const char *kernel_function_at(struct symbols *symbols, uint64_t address)
{
	if (!symbols->kallsyms && !kallsyms_load(symbols->stacks, &symbols->kallsyms))
		note_trouble(symbols, IMAGE_ABSENT, "the kernel");
	return stacks_function(symbols->stacks, kallsyms_find(symbols->kallsyms, address));
}

const char *symbols_function_at(struct symbols *symbols, const struct location *location)
{
	static char none;
	const struct image *image = location->image;

	/* Text has no addresses, but only the names that perf script found. */
	if (!location->address)
		return NULL;

	const char *name = map_get(&symbols->functions, (uintptr_t)image, location->address);

	if (!name) {
		name = image == &kernel_image ? kernel_function_at(symbols, location->address)
					      : elf_function_at(symbols, location);
		map_put(&symbols->functions, (uintptr_t)image, location->address,
			name ? (char *)name : &none);
	}
	return name == &none ? NULL : name;
}

char *symbols_line_at(struct symbols *symbols, const struct location *location)
{
	Dwarf_Addr address;
	const struct elf_file *file = location->address && location->image != &kernel_image
					      ? find_file(symbols, location, &address)
					      : NULL;
	Dwfl_Line *line = file ? dwfl_module_getsrc(file->module, address) : NULL;
	int number = 0;
	const char *path = line ? dwfl_lineinfo(line, NULL, &number, NULL, NULL, NULL) : NULL;

	if (!path || number <= 0)
		return NULL;

	char *text = span_to_utf8(span_of(basename(path)));

	memory_append(&text, ":%d", number);
	return text;
}

const char *symbols_explain_missing(struct symbols *symbols)
{
	static const char *const reasons[SYMBOL_TROUBLES] = {
		[IMAGE_CHANGED] =
			"the recording is of another build. Put that build back, or record again",
		[IMAGE_UNVERIFIED] =
			"the recording has no build id to check. Record with --trace, or with perf record --buildid-mmap",
		[IMAGE_ABSENT] =
			"the symbols are not to be had here. Read the text of perf script -F +pid,+ip,+sym,+dso, run as root where it was recorded",
	};
	struct strbuf *text = &symbols->explanation;

	for (size_t i = 0; i < SYMBOL_TROUBLES; i++) {
		const struct troubled_images *images = &symbols->troubled[i];

		if (!images->count)
			continue;
		strbuf_addf(text, "%s functions are named in %s", text->length ? ". No" : "no",
			    images->first);
		if (images->count > 1)
			strbuf_addf(text, " and %zu more", images->count - 1);
		strbuf_addf(text, ", as %s", reasons[i]);
	}
	return text->length ? text->text : NULL;
}

static void close_file(void *self)
{
	struct elf_file *file = self;

	dwfl_end(file->session);
	free(file->functions.items);
	free(file);
}

void symbols_release(struct symbols *symbols)
{
	map_release(&symbols->files, close_file);
	map_release(&symbols->functions, NULL);
	kallsyms_free(symbols->kallsyms);
}
