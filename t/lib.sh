# shellcheck shell=sh disable=SC2034 # the tests use what is set here
# Sourced by each test, after its test_description. It leaves the test in an empty folder, with
# trace2stats and generate on the PATH and the checkout in $ROOT.
ROOT=$(cd "$(dirname "$0")/.." && pwd)
TRACE2STATS=${TRACE2STATS:-$ROOT/trace2stats}
GENERATE=${GENERATE:-$ROOT/build/generate}
PATH=$(dirname "$TRACE2STATS"):$(dirname "$GENERATE"):$PATH
PYTHONDONTWRITEBYTECODE=1
export ROOT TRACE2STATS GENERATE PATH PYTHONDONTWRITEBYTECODE

cd "$ROOT/t" || exit 1
# shellcheck source=/dev/null
. "${SHARNESS:-/usr/share/sharness/sharness.sh}"

# figure_is FILE FILTER EXPECTED: jq's compact output for the filter must be the expected text.
figure_is() {
	printf '%s\n' "$3" >expected.figure &&
		jq -c "$2" "$1" >actual.figure &&
		test_cmp expected.figure actual.figure
}
