#!/bin/sh
test_description='one simulated trace gives one result, however it is written and scanned'
# shellcheck source=t/property/lib.sh
. "$(dirname "$0")/property/lib.sh"

test_expect_success 'perf.data, from a file or a pipe, equals the text' '
	property test_formats.PerfData
'

command -v perf >/dev/null && test_set_prereq PERF

test_expect_success PERF 'perf.data equals what perf script prints of it' '
	property test_formats.RealPerf
'

test_expect_success 'trace.dat of each version equals what trace-cmd prints of it' '
	property test_formats.TraceDat
'

test_expect_success 'a Perfetto trace in either encoding equals the trace.dat and the perf.data' '
	property test_formats.Perfetto
'

test_expect_success 'tracefs text equals perf script text' '
	property test_formats.Tracefs
'

test_expect_success 'the scanners agree, also on mutated lines' '
	property test_formats.Scanners
'

test_done
