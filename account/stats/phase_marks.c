#include "account/stats/phase_marks.h"

#include "base/units.h"

/* B|PID|NAME, E|PID or E, and S|PID|NAME|COOKIE or the same with F. */
static struct phase_mark read_atrace(struct span text)
{
	struct span whole = text, letter = span_take(&text, '|');
	uint64_t pid;

	if (span_equals(whole, "E"))
		return (struct phase_mark){ .kind = PHASE_POP };
	if (letter.length != 1 || !span_to_number(span_take(&text, '|'), 10, &pid))
		return (struct phase_mark){ .kind = PHASE_NONE };
	if (*letter.at == 'B' || *letter.at == 'E')
		return (struct phase_mark){ .kind = *letter.at == 'B' ? PHASE_PUSH : PHASE_POP,
					    .name = text };
	if (*letter.at != 'S' && *letter.at != 'F')
		return (struct phase_mark){ .kind = PHASE_NONE };

	const char *cookie = memrchr(text.at, '|', text.length);

	return (struct phase_mark){ .kind = *letter.at == 'S' ? PHASE_BEGIN : PHASE_END,
				    .name = cookie ? span_between(text.at, cookie) : text,
				    .key = span_hash(span_after(whole, 1)),
				    .key_is_global = true };
}

/* Finds KEY=VALUE after a space or a bracket. The name is what precedes it. */
static bool find_value(const char *text, const char *key, struct span *name, struct span *value)
{
	const char *found = strstr(text, key);

	if (!found || (found > text && found[-1] != ' ' && found[-1] != '('))
		return false;
	*name = span_trim(span_between(text, found - (found > text)));
	found += strlen(key);
	*value = (struct span){ found, strspn(found, "-.0123456789") };
	return true;
}

static struct phase_mark read_whole(struct span name, struct span value, int64_t unit_ns)
{
	bool ends_now = span_starts_with(value, "-");
	struct phase_mark mark = { .kind = PHASE_WHOLE, .name = name };

	if (!units_read_decimal(span_after(value, ends_now), unit_ns, &mark.duration_ns))
		mark.kind = PHASE_NONE;
	mark.duration_ns *= ends_now ? -1 : 1;
	return mark;
}

/* gpuvis, gamescope and KWin write the others. */
struct phase_mark marks_read_phase(const char *text)
{
	struct phase_mark mark = read_atrace(span_of(text));
	struct span value;

	if (mark.kind || !strchr(text, '='))
		return mark;
	if (find_value(text, "duration=", &mark.name, &value))
		return read_whole(mark.name, value, NS_PER_MS);
	if (find_value(text, "lduration=", &mark.name, &value))
		return read_whole(mark.name, value, 1);

	bool begins = find_value(text, "begin_ctx=", &mark.name, &value);

	if ((begins || find_value(text, "end_ctx=", &mark.name, &value)) &&
	    span_to_number(value, 10, &mark.key))
		mark.kind = begins ? PHASE_BEGIN : PHASE_END;
	return mark;
}
