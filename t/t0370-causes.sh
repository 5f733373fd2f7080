#!/bin/sh
test_description='causes that are planted among decoys are found'
# shellcheck source=t/property/lib.sh
. "$(dirname "$0")/property/lib.sh"

test_expect_success '99% of late frames have their true cause and culprit, and none a wrong one' '
	property test_causes.LateFrames
'

test_expect_success 'the causes of requests add up to their latency' '
	property test_causes.Requests
'

test_done
