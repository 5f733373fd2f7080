# shellcheck shell=sh disable=SC2034 # the tests use what is set here
# Sourced by each test, after its test_description. It leaves the test in an empty folder, with
# trace2stats and generate on the PATH and the checkout in $ROOT.
ROOT=$(cd "$(dirname "$0")" && pwd)
ROOT=${ROOT%/kernel}
ROOT=${ROOT%/t}
TRACE2STATS=${TRACE2STATS:-$ROOT/trace2stats}
GENERATE=${GENERATE:-$ROOT/build/generate}
PATH=$(dirname "$GENERATE"):$PATH
PYTHONDONTWRITEBYTECODE=1
export ROOT TRACE2STATS GENERATE PATH PYTHONDONTWRITEBYTECODE

SHARNESS_TEST_SRCDIR=$ROOT/t
# sharness puts this folder first on the PATH. The trace2stats there guards this machine's tracefs.
SHARNESS_BUILD_DIRECTORY=$ROOT/t/bin
cd "$ROOT/t" || exit 1
# shellcheck source=/dev/null
. "${SHARNESS:-/usr/share/sharness/sharness.sh}"

# figure_is FILE FILTER EXPECTED: jq's compact output for the filter must be the expected text.
figure_is() {
	printf '%s\n' "$3" >expected.figure &&
		jq -c "$2" "$1" >actual.figure &&
		test_cmp expected.figure actual.figure
}

# line_count_is OPERATOR NUMBER FILE
line_count_is() {
	test "$(wc -l <"$3")" "$1" "$2"
}

# Turns a short script on standard input into a trace; see script.awk.
trace() {
	awk -f "$ROOT/t/script.awk"
}

# Expands "MICROSECONDS gap" to more events than the look-ahead holds. None belongs to a request.
with_gaps() {
	awk '$2 == "gap" { for (i = 0; i < 25000; i++) print $1, "freq 500"; next } 1'
}

# json_of NAME [OPTION...]: the script on standard input gives NAME.txt, NAME.json and NAME.err.
json_of() {
	name=$1 && shift &&
		trace >"$name.txt" &&
		trace2stats --json "$@" "$name.txt" >"$name.json" 2>"$name.err"
}

# refuses STATUS WORDS ARGUMENT...: trace2stats exits so, with the words in its message.
refuses() {
	status=$1 words=$2 && shift 2 &&
		test_expect_code "$status" trace2stats "$@" >out 2>err &&
		{ grep -qF -e "$words" err || { cat err && false; }; }
}

# is_true TRUTH RESULT [FIGURE...]: the result is what the pretend GPU of t/kernel/ really did.
is_true() {
	/usr/bin/python3 "$ROOT/t/kernel/truth.py" "$@"
}

# Runs a shell command on a terminal of its own, and prints what the terminal got.
on_terminal() {
	script -qec "$1" /dev/null </dev/null
}
