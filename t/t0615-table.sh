#!/bin/sh
test_description='the table leads with what is news, and leaves out what people would skip'
. "$(dirname "$0")/lib.sh"

generate --seed 89 --duration 2s --kernel sched-6.17 --game 4 >game.txt
printf '%s\n' '0 job 7/1 us=300 comm=ffmpeg tid=41' '500 job 8/1 us=200 comm=ffmpeg tid=42' \
	'900 job 9/1 us=100 comm=ffmpeg tid=43' | trace >few.txt

test_expect_success 'the late frames of a file are found unasked, with the same figures' '
	trace2stats game.txt >plain && trace2stats --report=frames game.txt >asked &&
	head -n 2 plain >actual && head -n 2 asked >expect && grep "game lost 282 ms" expect && test_cmp expect actual &&
	grep "See --report=frames" plain && ! grep "^late frame" plain &&
	trace2stats <game.txt >redirected && test_cmp plain redirected &&
	trace2stats --html=page.html game.txt >with-page && test_cmp plain with-page
'

test_expect_success 'of a pipe there is a hint, and programs get what they asked for' '
	cat game.txt | trace2stats >out && grep "The trace has frames" out &&
	trace2stats --json game.txt >out.json && figure_is out.json "has(\"frames\")" false &&
	trace2stats few.txt >out && ! grep frames out
'

test_expect_success 'without requests the finding comes before the error' '
	grep -E "sched_(switch|waking)|SwapBuffers|Present" game.txt >cpu.txt && refuses 3 "game lost 282 ms" cpu.txt
'

test_expect_success 'a finding comes once, and tells threads of one name apart' '
	trace2stats --json --report=causes few.txt >few.json &&
	figure_is few.json "[.findings[].message]" "[\"100% of the latency of ffmpeg 41 is its own GPU work. See --report=slowest.\"]"
'

test_expect_success 'three samples have no histogram or p99, and no gap or cause is repeated' '
	trace2stats --report=all few.txt >out 2>err && grep "^rcs0 .* idle_empty" out &&
	! grep -E "^Histogram|p9[59]|^gpu |^7/1: |^none" out &&
	trace2stats --report=histogram few.txt | grep "too few requests" &&
	trace2stats --report=all game.txt >out 2>err && grep ^Histogram out && grep p95 out && grep "^gpu " out &&
	grep -E "^[0-9]+/[0-9]+: " out
'

test_expect_success 'a cure for two doubts is told once' '
	printf "%s\n" "0 add 7/1" "10 add 7/2" "900 retire 7/2" "1000 add 7/3" "1900 retire 7/3" |
		trace | trace2stats | tr "\n" " " >out && grep "only at their retire.* no end of their own" out &&
	grep -o "Record dma_fence:dma_fence_signaled" out >cures && line_count_is = 1 cures
'

test_done
