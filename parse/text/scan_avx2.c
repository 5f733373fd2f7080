/* The scanner with AVX2, which is chosen at run time. */
#include "parse/text/scan.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,bmi,bmi2")
#endif

static inline __m256i load(const void *at)
{
	return _mm256_loadu_si256(at);
}

static inline uint64_t find_byte(const char *at, char wanted)
{
	__m256i all = _mm256_set1_epi8(wanted);

	return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(at), all)) |
	       (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(at + 32), all))
		       << 32;
}

static inline const char *next_newline(const char *at)
{
	/* Lines are about 128 bytes long, so a branch on each 64 would be a toss-up. */
	for (;; at += 192) {
		uint64_t first = find_byte(at, '\n'), second = find_byte(at + 64, '\n'),
			 third = find_byte(at + 128, '\n');
		uint64_t a = _tzcnt_u64(first), b = _tzcnt_u64(second), c = _tzcnt_u64(third);

		if (first | second | third)
			return at + a + (-(a >> 6) & (b + (-(b >> 6) & c)));
	}
}

static inline uint32_t find_colon_space(const char *at)
{
	return (uint32_t)_mm256_movemask_epi8(
		_mm256_and_si256(_mm256_cmpeq_epi8(load(at), _mm256_set1_epi8(':')),
				 _mm256_cmpeq_epi8(load(at + 1), _mm256_set1_epi8(' '))));
}

static inline const char *next_colon_space(const char *at, const char *end)
{
	do {
		uint64_t found = find_colon_space(at) | (uint64_t)find_colon_space(at + 32) << 32;

		if (found)
			return at + _tzcnt_u64(found);
		at += 64;
	} while (at < end);
	return end;
}

static inline uint64_t find_spaces(const char *at)
{
	return find_byte(at, ' ');
}

static inline __m256i excess(const struct template *template, const char *at, size_t i)
{
	return _mm256_subs_epu8(_mm256_sub_epi8(load(at + i), load(template->low + i)),
				load(template->range + i));
}

static inline bool fits(const struct template *template, const char *at)
{
	__m256i misfits = _mm256_or_si256(excess(template, at, 0), excess(template, at, 32));

	for (size_t i = TEMPLATE_STEP; i < template->length; i += TEMPLATE_STEP)
		misfits = _mm256_or_si256(misfits, _mm256_or_si256(excess(template, at, i),
								   excess(template, at, i + 32)));
	return _mm256_testz_si256(misfits, misfits);
}

/* Pairs, fours, then all. */
static inline uint64_t value_of_digits(uint64_t word)
{
	__m128i pairs =
		_mm_maddubs_epi16(_mm_cvtsi64_si128((int64_t)word), _mm_set1_epi16(1 << 8 | 10));
	__m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));

	return (uint32_t)_mm_cvtsi128_si32(
		_mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000)));
}

#include "parse/text/scan_loop.h"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif

scan_fn *scan_with_vectors(void)
{
#ifdef __x86_64__
	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
		return scan_lines;
#endif
	return NULL;
}
