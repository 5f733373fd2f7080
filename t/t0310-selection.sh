#!/bin/sh
test_description='windows, filters and intervals on simulated traces'
# shellcheck source=t/property/lib.sh
. "$(dirname "$0")/property/lib.sh"

test_expect_success '--from and --to clip exactly' '
	property test_selection.Windows
'

test_expect_success '--comm and --engine change no figure of a request' '
	property test_selection.Filters
'

test_expect_success 'intervals add up to the whole' '
	property test_selection.Intervals
'

test_done
