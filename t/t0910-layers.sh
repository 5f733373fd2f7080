#!/bin/sh
test_description='the layers of docs/architecture.md'
. "$(dirname "$0")/lib.sh"

# Prints "FILE HEADER" for each include of one of our own headers.
(cd "$ROOT" && grep -r --include='*.[ch]' -o '^#include "[^"]*\.h"' base parse account emit cli) |
	sed 's/:#include "/ /; s/"$//' >includes

# Prints the includes that point at a later layer. The first pattern that fits gives the layer.
against_the_flow() {
	awk 'function layer(path) {
		count = split("^base/ ^parse/ ^account/[a-z]*.h$|^account/(records|window).c ^account/track/ " \
			"^account/account.c ^account/stats/ ^account/cause/ ^account/frame/ ^account/report/ ^account/compare/ ^emit/ ^cli/", patterns)
		for (i = 1; i <= count && path !~ patterns[i]; i++)
			;
		return i
	}
	layer($2) > layer($1)' "$@"
}

test_expect_success 'includes go one way' '
	line_count_is -gt 100 includes &&
	against_the_flow includes >wrong && test_must_be_empty wrong &&
	echo parse/trace.c emit/format.h | against_the_flow | grep parse
'

test_expect_success 'no modules form a circle' '
	sed "s/\.[ch]\b//g" includes | tsort >order
'

test_expect_success 'the tracker is private' '
	! grep -vE "^account/(track/|account.c)" includes | grep " account/track/"
'

test_expect_success 'one file writes the state of a request, and one chooses the model' '
	(cd "$ROOT/account" && grep -rlE -e "(request|job|holder)->state *[-+|]?=[^=]" -e "MODEL_[A-Z]+ *[?&|:;)]" .) | sort >actual &&
	printf "%s\n" ./track/model.h ./track/state.c >expect &&
	test_cmp expect actual
'

test_expect_success 'account/ does no I/O' '
	! grep -rE "#include <(stdio|unistd|fcntl)\.h>" "$ROOT/account"
'

test_expect_success 'the request that the page follows gives the row that it says' '
	sed -n "s/^    app 42/app 42/p" "$ROOT/docs/architecture.md" >one.txt &&
	trace2stats one.txt >out && grep "^rcs0  *1  *69.8%" out
'

test_done
