#!/bin/sh
test_description='recording and reading at once, and flight recordings, on a real kernel'
. "$(dirname "$0")/lib.sh"

test_expect_success 'the guest records' '
	boot live.sh
'

test_expect_success 'marks are read live, and their catch gives the same late frames' '
	ended_with 0 marks && test_must_be_empty events-after &&
	jq -c "select(.stream) | [.start_ns, .cause]" marks.out >told && line_count_is -eq 10 told &&
	trace2stats --json --frames "mark:^frame " marks/*.txt >again.json &&
	jq -c ".frames[].late_frames | sort_by(.start_ns)[] | [.start_ns, .cause]" again.json >again && test_cmp told again
'

test_expect_success 'intervals are printed while the command runs' '
	ended_with 0 interval && test "$(cat seen)" -ge 3 &&
	jq -e -s "(map(.engines[].requests) | add) == 1500 and .[0].processes[0].comm == \"game\"" interval.out
'

test_expect_success 'a user watches the desktop, and nothing is on disk until a catch by hand' '
	ended_with 0 desktop && grep "^egl: .* frames (present), \(59\|60\)\.. fps" desktop.out && ! grep caught files-before &&
	test "$(cat owner)" = 1000 && test -s caught/*-by-hand.html &&
	trace2stats --json --report=frames caught/*-by-hand.data >by-hand.json &&
	jq -e "(.frames.egl.count | . > 590 and . < 601) and (.input.damaged | not)" by-hand.json
'

test_expect_success 'perf reads a catch, and what --keep has kept' '
	for recording in caught/*-by-hand.data all.data; do
		perf script --force -i "$recording" >text && grep -q "^ *egl .*eglSwapBuffers" text || return 1
	done
'

test_expect_success 'few of the events are about the tracing itself' '
	perf script --force -i caught/*-by-hand.data -F comm,event,trace >text &&
	test "$(grep -c -e perf -e trace2stats text)" -lt "$(($(wc -l <text) / 5))"
'

test_expect_success 'however it ends, the probes and the recorder are gone' '
	for end in desktop TERM KILL; do test_must_be_empty $end.left || return 1; done &&
	grep "^egl: .* frames" TERM.out
'

test_expect_success 'a recording from perf record --overwrite starts where all CPUs record' '
	set -- dump.data.* && test $# = 3 &&
	for recording in flight.data "$@"; do
		trace2stats --json "$recording" >flight.json &&
		jq -e "(.input.damaged | not) and .engines[].requests > 10" flight.json || return 1
	done
'

test_done
