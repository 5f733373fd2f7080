#!/bin/sh
test_description='the DRM scheduler of a real kernel, with a pretend GPU that logs the truth'
. "$(dirname "$0")/lib.sh"

test_expect_success 'the guest records' '
	/usr/bin/python3 "$ROOT/t/manual.py" "$ROOT/README.md" sh 0 >readme.sh &&
	/usr/bin/python3 "$ROOT/t/manual.py" "$ROOT/docs/recording.md" sh 1 >allow.sh &&
	/usr/bin/python3 "$ROOT/t/manual.py" "$ROOT/docs/recording.md" sh 2 >manual.sh &&
	/usr/bin/python3 "$ROOT/t/manual.py" "$ROOT/docs/recording.md" sh 0 >one-command.sh &&
	boot scheduler.sh readme.sh manual.sh one-command.sh
'

test_expect_success 'the commands in the README work, and tell the truth' '
	ended_with 0 readme && grep Slowest readme.out && grep PASS readme.out && test -s readme/timeline.html &&
	trace2stats --json readme/perf.data >readme.json && is_true readme.truth readme.json
'

test_expect_success 'so do those of the manual, whose settings are those of the hint' '
	ended_with 0 one-command && grep "^GPU" one-command.out &&
	ended_with 0 manual && grep "^GPU" manual.out &&
	sed -n "s/^hint:   sudo/sudo/p" refused.err >hinted && test_cmp allow.sh hinted
'

for mix in desktop crowd starved; do
	test_expect_success "--trace gives the true figures of the $mix mix, as exact ones" "
		ended_with 0 $mix && is_true $mix.truth $mix.out &&
		figure_is $mix.out '[.engines[].certainty | keys[]] + .warnings' '[]'
	"
done

test_expect_success 'a process is called after its main thread, which submits nothing' '
	figure_is desktop.out "[.processes[] | select(.comm == \"threaded\") | .requests]" "[40]"
'

test_expect_success 'the jobs that the scheduler drops with a killed client are cancelled' '
	ended_with 0 killed && is_true killed.truth killed.out &&
	dropped=$(awk -F, "\$13 == 0" killed.truth | wc -l) && test "$dropped" -gt 50 &&
	figure_is killed.out "[.engines[].cancelled, .engines[].idle_blocked_pct, .warnings]" "[$dropped,0,[]]"
'

test_expect_success 'the line that --events prints records all that is needed' '
	ended_with 0 events && ended_with 0 by-hand && is_true by-hand.truth script.out &&
	ended_with 0 pipe && is_true pipe.truth pipe.out &&
	trace2stats --json zstd.data >zstd.json && is_true zstd.truth zstd.json
'

test_expect_success 'the events of the scheduler alone give all but the waits' '
	trace2stats --json only-jobs.data >only-jobs.json &&
	is_true only-jobs.truth only-jobs.json busy latency queued runnable clients
'

test_expect_success 'the report of trace-cmd gives the true figures' '
	trace2stats --json trace-cmd.txt >trace-cmd.json && is_true trace-cmd.truth trace-cmd.json
'

test_expect_success 'after real loss no job has the end of another, and the advised --from passes' '
	perf script --force -i lost.data >lost.txt 2>err &&
	for input in lost.data lost.txt; do
		refuses 3 damaged --gate "*.latency.max_ns <= 20ms" $input &&
		trace2stats --allow-damaged --gate "*.latency.max_ns <= 20ms" $input &&
		trace2stats --gate "*.latency.max_ns <= 20ms" $(grep -o -e "--from [0-9.]*" err) $input || return 1
	done
'

for name in gap-game gap-desktop gap-pipeline; do
	test_expect_success "plain text that lacks a quarter of its events in one loss passes no gate: $name" '
		trace2stats --json $name.data >$name.json 2>err &&
		figure_is $name.json ".input | .lost_events >= (.events + .lost_events) / 4" true &&
		perf script --force -i $name.data >$name.txt 2>err && ! grep LOST $name.txt &&
		refuses 3 damaged --gate "*.requests >= 1" $name.txt
	'
done

test_expect_success 'Ctrl-C ends --trace and a live pipe, and the figures are whole' '
	ended_with 0 ctrl-c && is_true ctrl-c.truth ctrl-c.out &&
	is_true live-pipe.truth live-pipe.out
'

# With perf record --no-buffering, the runnable time is off by about 15 us a job.
test_expect_success 'intervals come while the input is still open, and add up to the truth' '
	set -- busy latency queued runnable wait &&
	is_true trace-pipe.truth trace-pipe.out "$@" &&
	(export TOLERANCE_US=25 && is_true live-intervals.truth live-intervals.out "$@")
'

test_expect_success 'the hint for recording without root is enough' '
	ended_with 2 refused && ended_with 0 allowed && is_true allowed.truth allowed.out
'

test_expect_success 'a process that has KFD open during --trace gets a warning' '
	grep ROCm rocm.err && ended_with 0 no-rocm && ! grep ROCm no-rocm.err
'

test_expect_success 'with the real drivers loaded, perf takes the events that are chosen' '
	grep "i915: accuracy upper-bound" driver-events.out && grep xe_sched_job_timedout driver-events.out &&
	ended_with 0 drivers && is_true drivers.truth drivers.out
'

test_done
