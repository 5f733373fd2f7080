#!/bin/sh
test_description='simulated traces that are cut, shuffled or have lost events'
# shellcheck source=t/property/lib.sh
. "$(dirname "$0")/property/lib.sh"

test_expect_success 'a prefix or a suffix gives sane figures, and is not damaged' '
	property test_imperfect.Cuts
'

test_expect_success 'a silent loss is called damage' '
	property test_imperfect.Loss
'

test_expect_success 'slightly shuffled lines give the same result' '
	property test_imperfect.Disorder
'

test_done
