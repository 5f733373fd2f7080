#!/bin/sh
test_description='frames and their causes on a real kernel, each in one command'
. "$(dirname "$0")/lib.sh"

test_expect_success 'the guest records' '
	boot frames.sh
'

test_expect_success 'frames that are late through the GPU are told from those through the CPU' '
	ended_with 0 marks &&
	figure_is marks.out ".frames.frames | [.count, (.late_frames | sort_by(.start_ns) | map(.cause))]" \
		"[79,[\"gpu\",\"cpu\",\"gpu\",\"cpu\"]]"
'

test_expect_success 'the task that takes the CPU is named' '
	ended_with 0 starved &&
	figure_is starved.out ".frames.starved.late_frames[0] | [.cause, .culprit.comm, .culprit.cpu]" "[\"cpu_contention\",\"hog\",1]"
'

# The text does not say which wake-ups came from interrupts, so it has the same causes as estimates.
test_expect_success 'a program that calls the real eglSwapBuffers has its frames' '
	ended_with 0 present && test_must_be_empty probes-after &&
	figure_is present.out ".frames.egl | [.source, .count, (.fps | round), .late_frames[].cause]" "[\"present\",29,58,\"gpu\"]" &&
	perf script --force --header --ns -F +pid -i present.data | trace2stats --json --report=frames --no-stacks >script.json &&
	compared=".frames | del(.egl.certainty, .egl.late_frames[].certainty.causes)" &&
	figure_is script.json "$compared" "$(trace2stats --json --report=frames --no-stacks present.data | jq -c "$compared")"
'

test_expect_success '--events lists the very events that --trace records for frames, and their probes' '
	grep "^ *perf record" events.out | grep -o -e "-e [^ ]*" | cut -c 4- | sed "s|sched_switch/[^/]*/|sched_switch|" | tr , "\n" >listed &&
	perf evlist --force -i present.data | grep -v "^trace2stats_\|^dummy\|^#" | tr , "\n" >recorded && test_cmp recorded listed &&
	ended_with 0 by-hand && grep "^p:gpu_probes/eglSwapBuffers " by-hand.out && test_must_be_empty probes-after-hand
'

test_expect_success 'a page gets the vblanks' '
	ended_with 0 page && trace2stats --json page.data >page.json &&
	figure_is page.json ".input.event_counts | [.drm_vblank_event > 4, .sched_switch]" "[true,null]"
'

test_done
