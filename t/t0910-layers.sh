#!/bin/sh
test_description='the layers of docs/architecture.md'
. "$(dirname "$0")/lib.sh"

# Prints "FILE HEADER" for each include of one of our own headers.
(cd "$ROOT" && grep -r --include='*.[ch]' -o '^#include "[^"]*\.h"' base parse account emit cli bench/generator) |
	sed 's/:#include "/ /; s/"$//' >includes

# Prints the includes that point at a later layer. The first pattern that fits gives the layer.
against_the_flow() {
	awk 'function layer(path) {
		sub(/^account.account.c/, "account/track/", path)
		count = split("^base/ ^parse/ ^account/[a-z]*.[ch]$ ^account/track/ ^account/figures/ " \
			"^account/cause/ ^account/stats/ ^account/frame/ ^account/report/ ^account/compare/ ^emit/ ^cli/", patterns)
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

# Prints "FILE HEADER" for each header that a file includes, however indirectly.
closure() {
	awk 'function reach(file, from,   count, i, headers) {
		count = split(direct[from], headers)
		for (i = 1; i <= count; i++)
			if (!seen[file, headers[i]]++) {
				print file, headers[i]
				reach(file, headers[i])
			}
	}
	{ direct[$1] = direct[$1] " " $2; files[$1] }
	END { for (file in files) reach(file, file) }' "$@"
}

test_expect_success 'the records, and all that follows them, know nothing of events' '
	closure includes >reached && grep "^cli/analysis.c parse/event.h" reached &&
	! grep -E "^(account|emit)/" reached | grep -vE "^account/(track/|account\.|accuracy\.)" | grep -E " (parse/|account/track/)"
'

test_expect_success 'JSON is only read and written at the edge' '
	! grep -rlE "jansson|json_t" "$ROOT/account" "$ROOT/parse"
'

test_expect_success 'one file writes the state of a request, and one chooses the model' '
	(cd "$ROOT/account" && grep -rlE -e "(request|job|occupant)->state *[-+|]?=[^=]" -e "MODEL_[A-Z]+ *[?&|:;)]" .) | sed "s|.*/||" | sort >actual &&
	printf "%s\n" model.h state.c >expect &&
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
