#include "base/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "base/memory.h"

bool units_read_decimal(struct span text, int64_t unit_ns, int64_t *ns)
{
	struct span whole = span_take(&text, '.');
	int64_t value = 0;

	for (size_t i = 0; i < whole.length; i++) {
		if (!is_digit(whole.at[i]) || value > LATEST_NS / 10)
			return false;
		value = value * 10 + (whole.at[i] - '0');
	}
	if (value >= LATEST_NS / unit_ns)
		return false;
	value *= unit_ns;
	for (size_t i = 0; i < text.length; i++) {
		if (!is_digit(text.at[i]))
			return false;
		unit_ns /= 10;
		value += (text.at[i] - '0') * unit_ns;
	}
	*ns = value;
	return whole.length || text.length;
}

int64_t units_of_time(struct span unit)
{
	/* The micro sign and the Greek mu, small and capital, are three characters. */
	static const struct {
		const char *name;
		int64_t ns;
	} units[] = {
		{ "ns", 1 },
		{ "us", NS_PER_US },
		{ "\u00b5s", NS_PER_US },
		{ "\u03bcs", NS_PER_US },
		{ "\u039cs", NS_PER_US },
		{ "ms", NS_PER_MS },
		{ "s", NS_PER_S },
	};

	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (unit.length == strlen(units[i].name) &&
		    !strncasecmp(unit.at, units[i].name, unit.length))
			return units[i].ns;
	return 0;
}

struct label units_duration(double ns)
{
	static const char *const names[] = { "ns", "us", "ms", "s" };
	struct label label;
	size_t unit = 0;

	for (; fabs(ns) >= 999.5 && unit + 1 < COUNT_OF(names); unit++)
		ns /= 1000;

	int decimals = !unit || fabs(ns) >= 99.95 ? 0 : fabs(ns) >= 9.995 ? 1 : 2;

	snprintf(label.text, sizeof(label.text), fabs(ns) < 1e6 ? "%.*f %s" : "%.*e %s", decimals,
		 ns, names[unit]);
	return label;
}

struct label units_timestamp(int64_t ns)
{
	struct label label;
	bool whole_us = ns % NS_PER_US == 0;

	snprintf(label.text, sizeof(label.text), "%" PRId64 ".%0*" PRId64, ns / NS_PER_S,
		 whole_us ? 6 : 9, ns % NS_PER_S / (whole_us ? NS_PER_US : 1));
	return label;
}
