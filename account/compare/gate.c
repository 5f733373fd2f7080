#include "account/compare/gate.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "account/compare/path.h"

#define MAX_GATE_BYTES 1024
#define EXAMPLE \
	"\nhint: write a gate like 'rcs0.latency.p99_ns <= 4ms' or '*.busy_pct <= base+10%%'"

/* What word processors, chat and web pages make of the characters that were typed. */
static const char *plain_form(uint32_t character)
{
	static const struct {
		uint32_t character;
		const char *plain;
	} forms[] = {
		{ '\t', " " },	  { 0xa0, " " },    { 0x2009, " " },  { 0x202f, " " },
		{ 0x3000, " " },  { 0x200b, "" },   { 0xfeff, "" },   { 0x2264, "<=" },
		{ 0x2265, ">=" }, { 0x2260, "!=" }, { 0x2212, "-" },  { 0x2013, "-" },
		{ 0x2018, "'" },  { 0x2019, "'" },  { 0x201c, "\"" }, { 0x201d, "\"" },
	};

	for (size_t i = 0; i < COUNT_OF(forms); i++)
		if (forms[i].character == character)
			return forms[i].plain;
	return NULL;
}

/* Bytes that are not UTF-8 are taken as Latin-1, in which Windows saves the µ of µs. */
static char *make_plain(struct span text)
{
	char *plain = memory_zeroed(text.length * 2 + 1), *end = plain;

	while (text.length) {
		uint32_t character = (uint8_t)text.at[0];
		size_t length = span_decode_utf8(text, &character);

		if (plain_form(character) || !character) {
			end = stpcpy(end, character ? plain_form(character) : "?");
		} else if (length) {
			end = mempcpy(end, text.at, length);
		} else {
			*end++ = (char)(0xc0 | character >> 6);
			*end++ = (char)(0x80 | (character & 0x3f));
		}
		text = span_after(text, length ? length : 1);
	}

	struct span trimmed = span_trim(span_of(plain));

	if (trimmed.length > 1 && strchr("'\"", trimmed.at[0]) &&
	    trimmed.at[0] == trimmed.at[trimmed.length - 1])
		trimmed = span_trim(span_between(trimmed.at + 1, span_end(trimmed) - 1));
	memmove(plain, trimmed.at, trimmed.length);
	plain[trimmed.length] = '\0';
	return plain;
}

static const char *skip_spaces(const char *text)
{
	return text + strspn(text, " ");
}

static bool read_number(const char **text, double *number, struct error *error)
{
	const char *start = *text;
	char *end;

	if (!is_digit(start[*start == '.']) || !strncasecmp(start, "0x", 2))
		return error_trouble(error, "a number is missing%s%s" EXAMPLE,
				     *start ? " at " : " at its end", start);
	*number = strtod(start, &end);
	if (*end == ',' && is_digit(end[1]))
		return error_trouble(error,
				     "'%s' has a decimal comma, or a comma between thousands\n"
				     "hint: write a decimal point and no other marks, as in 1500.5",
				     start);
	*text = skip_spaces(end);
	return *number < 1e30 || error_trouble(error, "'%s' is too large", start);
}

static bool read_term(const char **text, double sign, struct gate *gate, struct error *error)
{
	const struct field *field = metric_field(&gate->metric);
	double number = 0;

	if (!read_number(text, &number, error))
		return false;

	struct span unit = { *text, strcspn(*text, " +-") };
	int64_t unit_ns = units_of_time(unit);

	*text = skip_spaces(span_end(unit));
	number *= sign;
	if (span_equals(unit, "%") && gate->on_base)
		gate->percent += number;
	else if (!unit.length || (span_equals(unit, "%") && field->type == UNIT_PCT) ||
		 (unit.length == 3 && !strncasecmp(unit.at, "mhz", 3) && field->type == UNIT_MHZ) ||
		 (unit.length == 3 && !strncasecmp(unit.at, "fps", 3) && field->type == UNIT_FPS))
		gate->amount += number;
	else if (unit_ns && (field->type == UNIT_NS || field->type == UNIT_TIMESTAMP))
		gate->amount += round(number * (double)unit_ns * 1000) /
				1000; /* 1.1 ms is not 1100000.0000000002 ns */
	else
		return error_trouble(
			error,
			"'%.*s' is no unit of %s\nhint: a key in _ns takes ns, us, ms or s, one in _pct takes %%, and a count takes none",
			(int)unit.length, unit.at, field->key ? field->key : "a count");
	return true;
}

static bool read_limit(const char *text, struct gate *gate, struct error *error)
{
	text = skip_spaces(text);
	if (metric_field(&gate->metric)->type == UNIT_FLAG &&
	    (!strcasecmp(text, "true") || !strcasecmp(text, "false"))) {
		gate->amount = !strcasecmp(text, "true");
		return true;
	}
	gate->on_base = !strncasecmp(text, "base", 4);
	if (gate->on_base) {
		text = skip_spaces(text + 4);
	} else {
		double sign = *text == '-' ? -1 : 1;

		text += *text == '-' || *text == '+';
		if (!read_term(&text, sign, gate, error))
			return false;
	}
	while (gate->on_base && (*text == '+' || *text == '-')) {
		double sign = *text == '-' ? -1 : 1;

		text = skip_spaces(text + 1);
		if (!read_term(&text, sign, gate, error))
			return false;
	}
	return !*text || error_trouble(error, "'%s' is left over" EXAMPLE, text);
}

static bool parse(struct gate *gate, struct error *error)
{
	const char *sign = gate->text + path_bracketed_length(span_of(gate->text));

	/* A glob may hold [!...]. */
	while (*sign && (!strchr("<>=!", *sign) || (*sign == '!' && sign[1] != '=')))
		sign++;
	for (gate->relation = 0; gate->relation <= RELATION_ABOVE; gate->relation++)
		if (span_starts_with(span_of(sign), relation_signs[gate->relation]))
			return path_parse(span_trim(span_between(gate->text, sign)), &gate->metric,
					  error) &&
			       read_limit(sign + strlen(relation_signs[gate->relation]), gate,
					  error);
	return error_trouble(error, "it has none of <, <=, >, >=, == and !=" EXAMPLE
				    ", with the quotes in a shell");
}

static void release_gate(struct gate *gate)
{
	free(gate->text);
	path_release(&gate->metric);
}

bool gates_add(struct gates *gates, struct span text, bool warns_only, struct error *error)
{
	if (text.length > MAX_GATE_BYTES)
		return error_trouble(error, "a gate passes the limit of %d bytes" EXAMPLE,
				     MAX_GATE_BYTES);

	struct gate gate = { .text = make_plain(text), .warns_only = warns_only };

	if (parse(&gate, error)) {
		if (gate.relation == RELATION_AT_MOST || gate.relation == RELATION_BELOW)
			gate.metric.worst = 1;
		else if (gate.relation == RELATION_AT_LEAST || gate.relation == RELATION_ABOVE)
			gate.metric.worst = -1;
		ARRAY_PUSH(*gates) = gate;
		return true;
	}
	error_prefix(error, "'%s'", gate.text);
	release_gate(&gate);
	return false;
}

static struct span take_line(struct span *rest)
{
	struct span line = { rest->at, 0 };

	while (line.length < rest->length && line.at[line.length] != '\n' &&
	       line.at[line.length] != '\r')
		line.length++;
	*rest = span_after(*rest, line.length);
	while (span_starts_with(*rest, "\r\r\n") || span_starts_with(*rest, "\r\n"))
		*rest = span_after(*rest, 1);
	*rest = span_after(*rest, rest->length > 0);
	return line;
}

/* Without its comment; empty if only spaces of any kind are left. */
static struct span content_of(struct span line)
{
	struct span after_name = span_after(line, path_bracketed_length(line));

	line = span_between(line.at, span_end(span_take(&after_name, '#')));

	char *plain = make_plain(line);

	line.length = *plain && strcmp(plain, "\x1a") != 0 ? line.length : 0;
	free(plain);
	return line;
}

bool gates_add_lines(struct gates *gates, struct span text, const char *name, struct error *error)
{
	size_t before = gates->count;

	for (size_t number = 1; text.length; number++) {
		struct span line = content_of(take_line(&text));

		if (line.length && !gates_add(gates, line, false, error))
			return error_prefix(error, "%s:%zu", name, number);
	}
	return gates->count > before ||
	       error_trouble(error, "%s holds no gate, so it could never fail" EXAMPLE, name);
}

double gate_limit(const struct gate *gate, double base)
{
	/* Rounded as the figures are, so that a figure that is just at its limit is not past it. */
	return gate->on_base ? round((base + base * gate->percent / 100 + gate->amount) * 1e6) / 1e6
			     : gate->amount;
}

bool relation_holds(enum relation relation, double value, double limit)
{
	int order = fabs(value - limit) <= fabs(limit) * 1e-15 ? 0 : value < limit ? -1 : 1;
	const bool outcomes[] = {
		[RELATION_AT_MOST] = order <= 0, [RELATION_AT_LEAST] = order >= 0,
		[RELATION_EQUAL] = order == 0,	 [RELATION_UNEQUAL] = order != 0,
		[RELATION_BELOW] = (order < 0),	 [RELATION_ABOVE] = (order > 0),
	};

	return outcomes[relation];
}

void gates_release(struct gates *gates)
{
	for (size_t i = 0; i < gates->count; i++)
		release_gate(&gates->items[i]);
	free(gates->items);
	free(gates->files.items);
}
