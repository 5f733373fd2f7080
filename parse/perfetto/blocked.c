#include "parse/perfetto/blocked.h"

#define MAX_SYMBOLS 65536

/* InternedData, the InternedString in it, and the event's payload. */
enum {
	INTERNED_KERNEL_SYMBOL = 26,
	SYMBOL_NUMBER = 1,
	SYMBOL_NAME = 2,
	REASON_TID = 1,
	REASON_CALLER = 2,
};

void blocked_reasons_see_packet(struct blocked_reasons *reasons, const struct packet *packet)
{
	struct wire interned = packet->interned;

	/* Each pass numbers its symbols afresh, and a dropped packet may have begun a pass. */
	if (packet->sequence == reasons->sequence &&
	    (packet->clears_interned || packet->follows_drop))
		map_release(&reasons->functions, NULL);
	for (struct wire_field symbol; wire_next_of(&interned, INTERNED_KERNEL_SYMBOL, &symbol);) {
		const char *name =
			stacks_function(reasons->stacks, wire_find_text(symbol.bytes, SYMBOL_NAME));

		if (packet->sequence != reasons->sequence)
			map_release(&reasons->functions, NULL);
		reasons->sequence = packet->sequence;
		if (name && reasons->functions.count < MAX_SYMBOLS)
			map_put(&reasons->functions, wire_find(symbol.bytes, SYMBOL_NUMBER).value,
				0, (char *)name);
	}
	reasons->is_in_sequence = packet->sequence == reasons->sequence;
}

OUT_OF_LINE void blocked_reasons_read(struct blocked_reasons *reasons, struct rounds *rounds,
				      int64_t time_ns, struct wire event)
{
	const char *function =
		map_get(&reasons->functions, wire_find(event, REASON_CALLER).value, 0);
	struct chain chain;

	if (!function || !reasons->is_in_sequence)
		return;
	chain.count = chain.kernel_count = 0;
	chain_add(&chain, (struct location){ .image = &kernel_image, .function = function });

	struct stack_event sleep = { stacks_get(reasons->stacks, &chain),
				     (uint32_t)wire_find(event, REASON_TID).value };

	rounds_add_events(rounds,
			  &(struct event){ time_ns, .stack = sleep, .kind = EVENT_SLEEP_STACK }, 1);
}

void blocked_reasons_release(struct blocked_reasons *reasons)
{
	map_release(&reasons->functions, NULL);
}
