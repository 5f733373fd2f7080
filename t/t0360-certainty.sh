#!/bin/sh
test_description='on simulated traces of every kernel, no figure claims more than is true'
# shellcheck source=t/property/lib.sh
. "$(dirname "$0")/property/lib.sh"

test_expect_success 'exact figures are true, and bounds are on their side' '
	property test_certainty.Certainty
'

test_done
