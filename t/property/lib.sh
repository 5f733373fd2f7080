# shellcheck shell=sh
# Sourced by the property tests' wrappers, in place of t/lib.sh.
: "${test_description:?}"
# shellcheck source=t/lib.sh
. "$(dirname "$0")/lib.sh"

# property MODULE.CLASS: runs those tests. SEED=N in the environment tries other traces.
property() {
	PYTHONPATH=$ROOT/t/property python3 -m unittest "$1"
}
