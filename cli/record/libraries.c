#include "cli/record/libraries.h"

#include <fcntl.h>
#include <gelf.h>
#include <glob.h>
#include <inttypes.h>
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

static uint64_t offset_of(const char *path, const char *function)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ, NULL);
	uint64_t address = elf ? address_of(elf, function) : 0, offset = 0;
	GElf_Phdr segment;

	for (int i = 0; address && gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
			offset = address - segment.p_vaddr + segment.p_offset;
	elf_end(elf);
	if (fd >= 0)
		close(fd);
	return offset;
}

static void add_place(struct names *places, const char *link, const char *function)
{
	char *path = realpath(link, NULL);
	uint64_t offset = path ? offset_of(path, function) : 0;
	char *place = offset ? memory_printf("%s:0x%" PRIx64, path, offset) : NULL;

	free(path);
	if (place && !names_have(places, place))
		ARRAY_PUSH(*places) = place;
	else
		free(place);
}

void libraries_find_function(struct names *places, const char *library, const char *function)
{
	char *pattern = memory_printf(FOLDERS "/%s", library);
	glob_t found = { 0 };

	elf_version(EV_CURRENT);
	glob(pattern, GLOB_BRACE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		add_place(places, found.gl_pathv[i], function);
	globfree(&found);
	free(pattern);
}
