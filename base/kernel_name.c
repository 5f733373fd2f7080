#include "base/kernel_name.h"

#include "base/span.h"

#define SHORT_BYTES 72
#define ELLIPSIS "..."

static bool is_in_identifier(char c)
{
	return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* The length of what says nothing at the text's start. Within a template, that includes (int). */
static size_t noise_at(const char *text, bool is_in_template)
{
	static const char *const words[] = { "void ", "(anonymous namespace)::", "<unnamed>::" };
	size_t length = 0;

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (!strncmp(text, words[i], strlen(words[i])))
			return text[strlen(words[i])] == '*' ? 0 : strlen(words[i]);
	while (is_in_identifier(text[length]))
		length++;
	if (length && !strncmp(text + length, "::", 2))
		return length + 2;
	if (!is_in_template || *text != '(')
		return 0;
	length = 1 + strspn(text + 1, "abcdefghijklmnopqrstuvwxyz ");
	return text[length] == ')' && is_digit(text[length + 1]) ? length + 1 : 0;
}

struct strbuf kernel_name_shorten(const char *name)
{
	struct strbuf kept = { 0 };
	size_t depth = 0;

	for (const char *at = name; *at && kept.length <= SHORT_BYTES;) {
		bool follows_name = at > name && (is_in_identifier(at[-1]) || at[-1] == '>');
		size_t noise = follows_name ? 0 : noise_at(at, depth);

		if (noise) {
			at += noise;
			continue;
		}
		if (*at == '(' && follows_name && !depth && kept.length)
			break;
		if (*at == '<')
			depth++;
		else if (*at == '>' && depth)
			depth--;
		kept.text[kept.length++] = *at++;
	}
	if (kept.length <= SHORT_BYTES)
		return kept;
	/* The cut must not fall within a character. */
	kept.length = SHORT_BYTES - strlen(ELLIPSIS);
	while (kept.length && (kept.text[kept.length] & 0xc0) == 0x80)
		kept.length--;
	strbuf_addf(&kept, ELLIPSIS);
	return kept;
}
