#include "parse/text/layout.h"

#include <stdlib.h>

/* Starting over at these sizes keeps memory flat, whatever the input. */
#define MAX_TEMPLATES 2048
#define MAX_KNOWN_TASKS 32768

/* Takes the next word from `rest`. It is empty at the end. */
static struct span next_word(struct span *rest)
{
	while (rest->length && is_blank(rest->at[0]))
		*rest = span_after(*rest, 1);

	struct span word = { rest->at, 0 };

	while (word.length < rest->length && !is_blank(word.at[word.length]))
		word.length++;
	*rest = span_after(*rest, word.length);
	return word;
}

static const struct key *find_key(const struct key *key, struct span name,
				  const struct fields *found)
{
	while (key->name && !span_equals(name, key->name))
		key++;
	if (!key->name)
		return NULL;
	return key + (fields_have(found, FIELD_BIT(key->field)) && key[1].name &&
		      span_equals(name, key[1].name));
}

static bool place(struct payload *payload, enum field_id field, struct span text, uint8_t base,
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

static bool place_pair(struct payload *payload, enum field_id first, struct span value)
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
	case KEY_LONG_WORD:
		if (value.length + 1 < LONG_WORD_BYTES)
			return true;
		/* fall through */
	case KEY_LEFTMOST_WORD:
		place(payload, key->field, value, 0, false);
		return true;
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
	for (struct span value; (value = next_word(&text)).length;) {
		bool keyed = memchr(value.at, '=', value.length) != NULL;
		struct span name = keyed ? span_take(&value, '=') : span_of("");

		more_promised = span_ends_with(value, ",");
		value.length -= more_promised;
		payload->keys += keyed;

		const struct key *key = find_key(keys, name, &payload->fields);

		if (!key || (!keyed && !(more_promised && memchr(value.at, ':', value.length))))
			continue;
		if (key->form == KEY_TEXT && !more_promised)
			value = extend_to_comma(value, &text);
		if (!place_value(payload, key, value))
			return false;
	}
	return !more_promised && convert(payload);
}

static void allow(struct template *template, size_t offset, size_t length, uint8_t low,
		  uint8_t high)
{
	memset(template->low + offset, low, length);
	memset(template->range + offset, high - low, length);
}

/* Lets each digit in `part` be any digit. `start` is where the template's text begins. */
static void allow_any_digits(struct template *template, const char *start, struct span part)
{
	for (const char *c = part.at; c < span_end(part); c++)
		if (is_digit(*c))
			allow(template, (size_t)(c - start), 1, '0', '9');
}

static void copy_literally(struct template *template, struct span text)
{
	template->length = (uint32_t)text.length;
	allow(template, 0, TEMPLATE_BYTES, 0, UINT8_MAX);
	memset(template->range, 0, text.length);
	memcpy(template->low, text.at, text.length);
}

static struct head *learn_head(struct layouts *layouts, const struct header *header,
			       struct event_count *event)
{
	const char *time_colon = span_end(header->time), *start = time_colon - HEAD_LEAD;
	const char *point = memchr(header->time.at, '.', header->time.length);
	struct span text = span_between(start, header->payload.at);
	size_t fraction_digits = (size_t)(time_colon - point) - 1;

	if ((fraction_digits != 6 && fraction_digits != 9) || text.length > TEMPLATE_BYTES)
		return NULL;
	struct head *head = map_obtain(
		&layouts->heads, head_key(time_colon, header->payload.at - 1), 0, sizeof(*head));

	/* Its layouts are filed under it, so a head cannot pass to another event. */
	if (head->event && head->event != event)
		return NULL;
	head->event = event;
	head->fraction_digits = (uint8_t)fraction_digits;
	copy_literally(&head->template, text);
	allow(&head->template, 0, (size_t)(point - 1 - start), 0, UINT8_MAX);
	allow_any_digits(&head->template, start, span_between(point - 1, header->name.at));
	return head;
}

/* What no key of ours names may be any other word of its length; a number, any other number. */
static void loosen_values(struct template *template, struct span text)
{
	struct span rest = text;

	for (struct span value; (value = next_word(&rest)).length;) {
		const char *equals = memchr(value.at, '=', value.length);
		const char *separator = equals ? equals : memrchr(value.at, ':', value.length);
		uint64_t number;

		/* A word with no key may be a damaged field, which must not match a sound one. */
		if (!separator) {
			allow_any_digits(template, text.at, value);
			continue;
		}
		value = span_between(separator + 1, span_end(value));
		value.length -= span_ends_with(value, ",");

		bool decimal = !span_starts_with(value, "0x") && span_to_number(value, 10, &number);

		allow(template, (size_t)(value.at - text.at), value.length, decimal ? '0' : '-',
		      decimal ? '9' : UINT8_MAX);
	}
}

/* Bytes below '-' include the comma, which would end a value, so they must stay as they are. */
static void keep_punctuation(struct template *template, struct span text)
{
	for (size_t i = 0; i < text.length; i++)
		if ((uint8_t)text.at[i] < '-' || text.at[i] == ':' ||
		    (text.at[i] == 'x' && text.at[i - 1] == '0'))
			allow(template, i, 1, (uint8_t)text.at[i], (uint8_t)text.at[i]);
}

static bool make_plain(struct layout *layout, const struct event_type *type)
{
	size_t digits = 0;

	for (const struct slot *slot = layout->slots; slot < layout->slots + layout->count;
	     slot++) {
		if (slot->base != 10 || slot->field == FIELD_HANDLE ||
		    slot->length > (slot->field < COPIED_FIELDS ? 8 : SELECTOR_DIGITS - digits))
			return false;
		if (slot->field < COPIED_FIELDS) {
			layout->copied_ends[slot->field] = (uint8_t)(slot->offset + slot->length);
			layout->copied_masks[slot->field] = digits_mask(slot->length);
		}
		for (uint8_t i = 0; slot->field >= COPIED_FIELDS && i < slot->length; i++)
			layout->selector_offsets[digits++] = (uint8_t)(slot->offset + i);
	}
	return prototypes_serve(type);
}

static void add_slots(struct layout *layout, struct span text, const struct payload *payload)
{
	for (size_t field = 0; field < FIELD_COUNT; field++) {
		const struct site *site = &payload->sites[field];

		if (!fields_have(&payload->fields, FIELD_BIT(field)))
			continue;

		struct slot slot = { (uint8_t)field, (uint8_t)(site->text.at - text.at),
				     (uint8_t)site->text.length, site->base };

		layout->slots[layout->count++] = slot;
		if (site->base)
			allow(&layout->template, slot.offset, slot.length, '0',
			      site->base == 10 ? '9' : 'f');
		if (site->base == 16 && site->text.at[-1] == 'x')
			allow(&layout->template, slot.offset - 2U, 1, '0', '0');
	}
}

static void learn_payload(struct layouts *layouts, const struct head *head,
			  const struct header *header, const struct payload *payload)
{
	struct span text = header->payload;
	uint64_t spaces = 0;

	if (text.length >= TEMPLATE_BYTES)
		return;
	for (size_t i = 0; i < 64 && i < text.length; i++)
		spaces |= (uint64_t)(text.at[i] == ' ') << i;

	struct layout *layout =
		map_obtain(&layouts->payloads, head_key(span_end(header->time), text.at - 1),
			   payload_key(spaces, text.length), sizeof(*layout));

	*layout = (struct layout){ .head = head, .present = payload->fields.present };
	copy_literally(&layout->template, text);
	loosen_values(&layout->template, text);
	keep_punctuation(&layout->template, text);
	add_slots(layout, text, payload);
	layout->plain = make_plain(layout, head->type);
}

void layouts_learn(struct layouts *layouts, const struct header *header, struct event_count *event,
		   const struct payload *payload)
{
	if (layouts->heads.count + layouts->payloads.count >= MAX_TEMPLATES) {
		map_release(&layouts->heads, free);
		map_release(&layouts->payloads, free);
	}

	struct head *head = learn_head(layouts, header, event);

	if (!head)
		return;
	head->type = payload || (event->type && event_is_for_frames(event->type->kind))
			     ? event->type
			     : NULL;
	if (!payload)
		return;
	head->needs_task = decode_needs_task(event->type);
	learn_payload(layouts, head, header, payload);
}

void layouts_learn_task(struct layouts *layouts, struct span text, const struct task *task)
{
	if (layouts->tasks.count >= MAX_KNOWN_TASKS)
		map_release(&layouts->tasks, free);

	struct known_task *known = map_obtain(&layouts->tasks, span_hash(text), 0, sizeof(*known));
	struct event origin = { 0 };

	shape_read_origin(text, &origin);
	*known = (struct known_task){ task, origin.flags, origin.cpu };
}

void layouts_release(struct layouts *layouts)
{
	map_release(&layouts->heads, free);
	map_release(&layouts->payloads, free);
	map_release(&layouts->tasks, free);
}
