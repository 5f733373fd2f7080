#include "account/figures/warnings.h"

#include <string.h>

/* clang-format off */
#define KIND(id, code, class, flaw) { code, class, flaw },
/* clang-format on */

const struct warning_kind warning_kinds[WARNING_COUNT + 1] = { WARNINGS(KIND) };

const struct warning_kind *warning_kind_of(const char *code)
{
	const struct warning_kind *kind = warning_kinds;

	while (kind->code && (!code || strcmp(kind->code, code) != 0))
		kind++;
	return kind;
}
