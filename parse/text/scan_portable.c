/* The scanner in plain C, for any processor. */
#include "parse/text/scan.h"

static inline const char *next_newline(const char *at)
{
	return memchr(at, '\n', SOURCE_CAPACITY + 1);
}

static inline const char *next_colon_space(const char *at, const char *end)
{
	for (; at < end && (at = memchr(at, ':', (size_t)(end - at))); at++)
		if (at[1] == ' ')
			return at;
	return end;
}

static inline uint64_t find_spaces(const char *at)
{
	const uint64_t low_bits = UINT64_C(0x7f7f7f7f7f7f7f7f);
	uint64_t spaces = 0;

	for (size_t i = 0; i < 64; i += 8) {
		uint64_t word = load_word(at + i) ^ UINT64_C(0x2020202020202020);
		uint64_t zero_bytes = ~(((word & low_bits) + low_bits) | word | low_bits);

		/* The product gathers each byte's top bit into the top byte. */
		spaces |= ((zero_bytes >> 7) * UINT64_C(0x0102040810204080) >> 56) << i;
	}
	return spaces;
}

static inline bool fits(const struct template *template, const char *at)
{
	uint8_t misfits = 0;

	/* A fixed inner count lets the compiler use whatever vectors the baseline has. */
	for (size_t step = 0; step < template->length; step += TEMPLATE_STEP)
		for (size_t i = step; i < step + TEMPLATE_STEP; i++)
			misfits |= (uint8_t)(at[i] - template->low[i]) > template->range[i];
	return !misfits;
}

/* Pairs, fours, then all, by multiplying. */
static inline uint64_t value_of_digits(uint64_t word)
{
	word = (word * (10 * 256 + 1) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
	word = (word * (100 * 65536 + 1) >> 16) & UINT64_C(0x0000ffff0000ffff);
	return word * ((UINT64_C(10000) << 32) + 1) >> 32;
}

#include "parse/text/scan_loop.h"

void scan_portable(struct scan *scan, struct batch *batch)
{
	scan_lines(scan, batch);
}
