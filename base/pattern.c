#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

/* Compiling to machine code costs more than it saves for a pattern that is seldom used. */
#define USES_BEFORE_JIT 256

struct pattern {
	const char *text;
	pcre2_code *code;
	pcre2_match_data *match;
	const char *subject;
	uint32_t groups;
	uint64_t uses;
};

static struct pattern *compile(const char *text, uint32_t flags, struct error *error)
{
	int fault;
	PCRE2_SIZE offset;
	pcre2_code *code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, flags, &fault,
					 &offset, NULL);

	if (!code) {
		PCRE2_UCHAR message[256];

		pcre2_get_error_message(fault, message, sizeof(message));
		error_trouble(
			error,
			"bad pattern '%s' at position %zu: %s\n"
			"hint: patterns are PCRE2; put a \\ before a character that is meant as itself",
			text, offset, (const char *)message);
		return NULL;
	}

	struct pattern *pattern = memory_zeroed(sizeof(*pattern));

	pattern->text = text;
	pattern->code = code;
	pattern->match = memory_check(pcre2_match_data_create_from_pattern(code, NULL));
	return pattern;
}

struct pattern *pattern_from_user(const char *text, struct error *error)
{
	return compile(text, PCRE2_UTF, error);
}

struct pattern *pattern_new(const char *text)
{
	struct error error = { 0 };

	return memory_check(compile(text, PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY, &error));
}

bool pattern_match_from(struct pattern *pattern, struct span subject, size_t offset)
{
	/* If this fails, PCRE2 interprets. */
	if (++pattern->uses == USES_BEFORE_JIT)
		pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE);

	int groups = pcre2_match(pattern->code, (PCRE2_SPTR)subject.at, subject.length, offset, 0,
				 pattern->match, NULL);

	if (groups == PCRE2_ERROR_NOMEMORY)
		memory_exhausted();
	pattern->subject = subject.at;
	pattern->groups = groups > 0 ? (uint32_t)groups : 0;
	return groups > 0;
}

bool pattern_match(struct pattern *pattern, struct span subject)
{
	return pattern_match_from(pattern, subject, 0);
}

struct span pattern_group(const struct pattern *pattern, uint32_t group)
{
	const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(pattern->match) + (size_t)2 * group;

	if (group >= pattern->groups || bounds[0] == PCRE2_UNSET)
		return (struct span){ 0 };
	return span_between(pattern->subject + bounds[0], pattern->subject + bounds[1]);
}

const char *pattern_text(const struct pattern *pattern)
{
	return pattern->text;
}

void pattern_free(struct pattern *pattern)
{
	if (!pattern)
		return;
	pcre2_match_data_free(pattern->match);
	pcre2_code_free(pattern->code);
	free(pattern);
}
