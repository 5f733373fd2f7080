#!/bin/sh
test_description='reports on simulated traces'
# shellcheck source=t/property/lib.sh
. "$(dirname "$0")/property/lib.sh"

test_expect_success 'each report equals a slow computation from the truth' '
	property test_reports.Reports
'

test_done
