#include "cli/record/libraries.h"

#include <fcntl.h>
#include <gelf.h>
#include <glob.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

#define FOLDERS "{/usr/local,/usr,}/lib{,32,64}{,/*-linux-*}"

/* 0 if the library does not define it. */
static uint64_t address_of(Elf *elf, const char *function)
{
	GElf_Shdr header;
	GElf_Sym symbol;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNSYM)
			continue;
		for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++) {
			const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);

			if (name && symbol.st_shndx != SHN_UNDEF && !strcmp(name, function))
				return symbol.st_value;
		}
	}
	return 0;
}

/*
 * The kernel looks at the code only when a probe's event is enabled, and one refusal then fails the
 * whole recording. An odd address on ARM is Thumb code. It cannot be probed at the even address
 * either, because the kernel would write an ARM breakpoint into it.
 */
static bool can_probe(Elf *elf, uint64_t address, uint16_t machine)
{
	GElf_Ehdr header;

	if (!gelf_getehdr(elf, &header) || (header.e_machine == EM_ARM && address % 2))
		return false;
	return header.e_machine == machine || (machine == EM_X86_64 && header.e_machine == EM_386);
}

uint64_t libraries_offset_in(int fd, const char *function, uint16_t machine)
{
	elf_version(EV_CURRENT);

	Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
	uint64_t address = elf ? address_of(elf, function) : 0, offset = 0;
	GElf_Phdr segment;

	if (address && can_probe(elf, address, machine))
		for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
			if (segment.p_type == PT_LOAD &&
			    address - segment.p_vaddr < segment.p_filesz)
				offset = address - segment.p_vaddr + segment.p_offset;
	elf_end(elf);
	return offset;
}

/* The linker gives this name to our own ELF header. */
extern const ElfW(Ehdr) __ehdr_start;

uint16_t libraries_own_machine(void)
{
	return __ehdr_start.e_machine;
}

bool libraries_is_native(int fd)
{
	ElfW(Ehdr) header;

	return pread(fd, &header, sizeof(header), 0) == sizeof(header) &&
	       header.e_ident[EI_CLASS] == __ehdr_start.e_ident[EI_CLASS] &&
	       header.e_machine == __ehdr_start.e_machine;
}

static void add_place(struct places *places, const char *link, const char *function)
{
	struct place place = { .function = function, .fd = -1 };

	if (!realpath(link, place.path))
		return;
	for (size_t i = 0; i < places->count; i++)
		if (!strcmp(places->items[i].function, function) &&
		    !strcmp(places->items[i].path, place.path))
			return;

	int fd = open(place.path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return;
	place.offset = libraries_offset_in(fd, function, libraries_own_machine());
	place.is_native = libraries_is_native(fd);
	close(fd);
	if (place.offset)
		ARRAY_PUSH(*places) = place;
}

void libraries_find_function(struct places *places, const char *library, const char *function)
{
	char *pattern = memory_printf(FOLDERS "/%s", library);
	glob_t found = { 0 };

	glob(pattern, GLOB_BRACE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		add_place(places, found.gl_pathv[i], function);
	globfree(&found);
	free(pattern);
}
