#include "parse/text/payload.h"

struct span payload_next_word(struct span *rest)
{
	struct span word;

	while (rest->length && is_blank(rest->at[0]))
		*rest = span_after(*rest, 1);
	for (word = (struct span){ rest->at, 0 };
	     word.length < rest->length && !is_blank(word.at[word.length]);)
		word.length++;
	*rest = span_after(*rest, word.length);
	return word;
}

static const struct key *find_key(const struct key *key, struct span name)
{
	while (key->name && !span_equals(name, key->name))
		key++;
	return key->name ? key : NULL;
}

static bool place(struct payload *payload, enum field field, struct span text, uint8_t base,
		  bool may_repeat)
{
	if (fields_have(&payload->fields, FIELD_BIT(field)) && !may_repeat)
		return false;
	if (base && span_starts_with(text, "0x")) {
		text = span_after(text, 2);
		base = 16;
	}
	payload->fields.present |= FIELD_BIT(field);
	payload->sites[field] = (struct site){ text, base };
	return true;
}

static bool place_pair(struct payload *payload, enum field first, struct span value)
{
	struct span left = span_take(&value, ':');

	return place(payload, first, left, 10, false) &&
	       place(payload, first + 1, value, 10, false);
}

static bool place_value(struct payload *payload, const struct key *key, struct span value)
{
	switch (key->form) {
	case KEY_PAIR:
		return place_pair(payload, key->field, value);
	case KEY_ADDRESS_OR_NAME:
		if (memchr(value.at, ':', value.length))
			return place_pair(payload, FIELD_CTX, value);
		return place(payload, key->field, value, 16, false);
	case KEY_ADDRESS:
		return place(payload, key->field, value, 16, false);
	case KEY_TEXT:
		return place(payload, key->field, value, 0, false);
	default:
		return place(payload, key->field, value, 10, key->form == KEY_RIGHTMOST_NUMBER);
	}
}

static bool convert(struct payload *payload)
{
	for (size_t field = 0; field < FIELD_COUNT; field++) {
		const struct site *site = &payload->sites[field];

		if (!fields_have(&payload->fields, FIELD_BIT(field)))
			continue;
		payload->fields.text[field] = site->text;
		payload->fields.number[field] = 0;
		if (site->base && !(site->base == 16 && span_equals(site->text, "(nil)")) &&
		    !span_to_number(site->text, site->base, &payload->fields.number[field]))
			return false;
	}
	return true;
}

/* Where commas part the fields, a name may hold spaces. */
static struct span extend_to_comma(struct span value, struct span *rest)
{
	const char *comma = memchr(rest->at, ',', rest->length);

	if (!comma || memchr(rest->at, '=', (size_t)(comma - rest->at)))
		return value;
	*rest = span_between(comma + 1, span_end(*rest));
	return span_between(value.at, comma);
}

bool payload_read(struct span text, const struct key *keys, struct payload *payload)
{
	bool more_promised = false;

	payload->fields.present = payload->keys = 0;
	for (struct span value; (value = payload_next_word(&text)).length;) {
		bool keyed = memchr(value.at, '=', value.length) != NULL;
		struct span name = keyed ? span_take(&value, '=') : span_of("");

		more_promised = span_ends_with(value, ",");
		value.length -= more_promised;
		payload->keys += keyed;

		const struct key *key = find_key(keys, name);

		if (!key || (!keyed && !(more_promised && memchr(value.at, ':', value.length))))
			continue;
		if (key->form == KEY_TEXT && !more_promised)
			value = extend_to_comma(value, &text);
		if (!place_value(payload, key, value))
			return false;
	}
	return !more_promised && convert(payload);
}
