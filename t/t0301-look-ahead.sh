#!/bin/sh
test_description='simulated traces that are longer than the look-ahead'
# shellcheck source=t/property/lib.sh
. "$(dirname "$0")/property/lib.sh"

test_expect_success 'long traces and deep queues have their true figures' '
	property test_figures.BeyondTheLookAhead
'

test_expect_success 'a job that outlasts the look-ahead is charged in full' '
	property test_figures.LongJob
'

test_done
