#!/bin/sh
test_description='gates on five simulated runs a side, with 3% noise'
# shellcheck source=t/property/lib.sh
. "$(dirname "$0")/property/lib.sh"

test_expect_success 'at most 3% of unchanged trials fail, and at least 97% of slower ones' '
	property test_gates.Trials
'

test_done
