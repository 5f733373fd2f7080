# shellcheck shell=sh
# Sourced by each test of the real kernel, in place of t/lib.sh.
# sharness moves HOME, where the kernel is kept between runs.
export XDG_CACHE_HOME="${XDG_CACHE_HOME:-$HOME/.cache}"
# shellcheck source=t/lib.sh
. "$(dirname "$0")/../lib.sh"

# boot GUEST-SCRIPT [FILE...]: the guest's files are left in the test's folder.
boot() {
	script=$1 && shift &&
		"$ROOT/t/kernel/boot" "$ROOT/t/kernel/guest/$script" . "$TRACE2STATS" \
			"${WORKLOAD:-$ROOT/build/workload}" "$@"
}

# ended_with STATUS NAME
ended_with() {
	test "$(cat "$2.status")" = "$1" || { cat "$2.err" && false; }
}
