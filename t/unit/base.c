#include <stdlib.h>

#include "base/map.h"
#include "base/units.h"
#include "t/unit/tap.h"

#define KEYS 5000

static bool map_agrees_with_array(void)
{
	static bool present[KEYS];
	struct map map = { 0 };
	bool agrees = true;

	for (size_t step = 0; step < 200000; step++) {
		uint64_t key = tap_random() % KEYS;

		agrees &=
			map_get(&map, key << 40, key % 3) == (present[key] ? &present[key] : NULL);
		present[key] = tap_random() % 2;
		if (present[key])
			map_put(&map, key << 40, key % 3, &present[key]);
		else
			map_remove(&map, key << 40, key % 3);
	}
	map_release(&map, NULL);
	return agrees;
}

static int64_t seconds(const char *text)
{
	int64_t ns;

	return units_read_decimal(span_of(text), NS_PER_S, &ns) ? ns : UNKNOWN;
}

static bool becomes(const char *bytes, const char *expected)
{
	char *text = span_to_utf8(span_of(bytes));
	bool same = !strcmp(text, expected);

	free(text);
	return same;
}

int main(void)
{
	uint64_t number;

	CHECK(map_agrees_with_array());
	CHECK(seconds("630660.300000001") == 630660300000001);
	CHECK(seconds(".5") == 500000000);
	CHECK(seconds("99999999999999999999") == UNKNOWN && seconds("1.2.3") == UNKNOWN &&
	      seconds(".") == UNKNOWN);
	CHECK(span_to_number(span_of("18446744073709551615"), 10, &number) && number == UINT64_MAX);
	CHECK(!span_to_number(span_of("18446744073709551616"), 10, &number));
	CHECK(!strcmp(units_duration(999499).text, "999 us") &&
	      !strcmp(units_duration(999500).text, "1.00 ms"));
	CHECK(becomes("\xf0\x9f\x8e\xae", "\xf0\x9f\x8e\xae"));
	CHECK(becomes("\xc0\xaf", "\ufffd\ufffd") &&
	      becomes("\xed\xa0\x80", "\ufffd\ufffd\ufffd") &&
	      becomes("a\xe2\x82", "a\ufffd\ufffd"));
	return tap_done();
}
