#!/bin/sh
test_description='late frames as they happen, and the catches around them'
. "$(dirname "$0")/lib.sh"
# shellcheck source=t/frames-lib.sh
. "$ROOT/t/frames-lib.sh"

game() {
	generate --seed 89 --kernel sched-6.17 --game 4 "$@"
}

# await CONDITION
await() {
	for _ in $(seq 600); do
		eval "$1" && return
		sleep 0.1
	done
	return 1
}

# frames SECONDS [START_MS:LENGTH_MS...]: the game computes a frame every 10 ms, but for those.
frames() {
	seconds=$1 && shift
	awk -v end="$seconds" -v late="$*" -v present="$present" 'BEGIN {
		for (i = split(late, each); i; i--) { split(each[i], part, ":"); took[part[1]] = part[2] }
		print "0 0 idle-0 to game-42 R"
		for (ms = 0; ms <= end * 1000; ms += ms in took ? took[ms] : 10) print ms "000 0 game-42", present
	}'
}

LATE='[.start_ns, .duration_ns, .cause, .culprit.comm]'

test_expect_success 'each late frame is a line, and the usual result follows, in every format' '
	for format in perf-script tracefs perf-data perf-pipe trace-dat; do
		game --duration 4s --format $format >game && trace2stats --json --top 99 --report=frames game >whole.json 2>err &&
		jq -c ".frames.game.late_frames | sort_by(.start_ns)[] | $LATE" whole.json >expect && line_count_is -gt 10 expect &&
		trace2stats --json --live <game >live.json 2>err && line_count_is -eq $(($(wc -l <expect) + 1)) live.json &&
		jq -c "select(.stream == \"game\") | $LATE" live.json >actual && test_cmp expect actual &&
		tail -n 1 live.json >last.json &&
		figure_is last.json "[.engines, .frames.game.late, .frames.game.time]" "$(jq -c "[.engines, .frames.game.late, .frames.game.time]" whole.json)" || return 1
	done &&
	trace2stats --live --json=run.json game >out 2>err && grep "^86400[.0-9]*  game  .* ms late frame, cpu_contention: cc1 held CPU" out &&
	grep "^game: .* frames" out && trace2stats --baseline run.json game >out 2>err
'

test_expect_success 'the line comes while the pipe is still open, with or without a GPU' '
	frames 3 500:50 | ftrace >bare.txt && game --duration 2s --format perf-pipe >game.data &&
	for input in bare.txt game.data; do
		: >out && { cat $input && await "grep -q \"late frame,\" out" && touch seen.$input; } | trace2stats --live >out 2>err &&
		test -f seen.$input || return 1
	done
'

test_expect_success 'a frame is judged by the recent ones, or by the target' '
	{ frames 2 && seq 2030 30 9000 | sed "s/\$/000 0 game-42 $present/"; } | ftrace >slower.txt &&
	trace2stats --json --live slower.txt >out 2>err && jq -e -s "map(select(.stream).start_ns) | length > 0 and max < 6e9" out &&
	trace2stats --json --live --frame-target 10ms slower.txt >out 2>err && jq -e -s ".[-1].frames.game.late == 233" out
'

test_expect_success 'a long sleep may be a pause, which is not told, and proves no gate' '
	{ frames 9 1000:5000 && printf "%s\n" "1001000 0 game-42 to idle-0 S" "5999000 0 idle-0 to game-42 R"; } | ftrace >pause.txt &&
	refuses 3 UNKNOWN --live --gate "frames[game].late == 0" pause.txt && ! grep "late frame," out
'

test_expect_success 'a gate on late frames needs a target, and is of the stream with most frames' '
	{ frames 1 | sed "s/game-42/game-7/" | sed "1s/ 0 / 1 /" && frames 9 5000:50 | tail -n +200; } | ftrace >launcher.txt &&
	refuses 1 FAIL --live --frame-target 10ms --gate "frames[game].late == 0" launcher.txt &&
	refuses 3 UNKNOWN --live --gate "frames[game].late <= 1" launcher.txt &&
	trace2stats --live --frame-target 10ms --gate "frames[game].late <= 1" launcher.txt >out 2>err
'

test_expect_success 'a game that hangs is not forgotten' '
	{ frames 2 && echo "2001000 0 game-42 to idle-0 D" && seq 3000 20 700000 | sed "s/\$/000 1 idle-0 wake other-7 1/"; } | ftrace >hang.txt &&
	refuses 1 FAIL --live --gate "frames[game].time.max_ns < 1s" hang.txt
'

test_expect_success 'a pipe that pauses changes no answer' '
	game --duration 4s --format perf-pipe >game && trace2stats --json --live game 2>err | jq -c "select(.stream) | $LATE" >expect &&
	split -n 3 game part && for part in parta?; do cat "$part" && sleep 2; done | trace2stats --json --live 2>err |
		jq -c "select(.stream) | $LATE" >actual && test_cmp expect actual
'

mkdir -p bin tracefs/events/gpu_scheduler/drm_sched_job_queue && ln -s "$ROOT/t/fake-perf" bin/perf
PATH=$PWD/bin:$PATH FAKE_RECORDING=$PWD/recording FAKE_LOG=$PWD/perf.log
export FAKE_RECORDING FAKE_LOG

test_expect_success 'a recording is read as it comes, and a --keep that fails is said' '
	game --duration 20s --format perf-pipe >recording &&
	trace2stats --no-probes --tracefs tracefs --live --keep kept.data --trace true >out 2>err &&
	grep "^[0-9:]\{8\}  game .* late frame" out && grep -e --control perf.log && trace2stats --json kept.data | jq -e .engines >/dev/null &&
	cp kept.data before && (ulimit -f 200 && refuses 2 "lacks its end" --no-probes --tracefs tracefs --live --keep kept.data --trace true) &&
	cmp kept.data before
'

test_expect_success 'lost events are said, and make no frame late' '
	frames 3 500:300 2000:50 | ftrace | sed "/ 1.500000: /a CPU:0 [LOST 30 EVENTS]" >lost.txt &&
	trace2stats --live lost.txt >out 2>err && grep "events were lost, 30 so far" err &&
	grep "late frame," out >told && line_count_is -eq 1 told && grep "50.0 ms" told
'

test_expect_success 'a recorder that makes a frame late is said to' '
	{ frames 2 500:50 && printf "%s\n" "501000 0 game-42 to perf-7 R+" "545000 0 perf-7 to game-42 S"; } | ftrace |
		trace2stats --live 2>err | grep "perf held CPU 0 .*the tracing itself"
'

test_expect_success 'a terminal has a status line, which fits and goes at the end' '
	game --duration 3s --format tracefs | sed "s/ game-/ a_long_name-/" >long.txt &&
	on_terminal "{ cat long.txt && sleep 1; } | trace2stats --live" | tr "\r" "\n" | sed "s/$(printf "\033")\[K//" | grep "^8640.* fps  " >status &&
	grep "a_long_name [0-9.]* fps .* gfx_0.0.0 [0-9]*%" status && ! grep ".\{80\}" status
'

test_expect_success 'intervals have processes and frames, which add up to the whole' '
	game --duration 4s --format perf-data >game && trace2stats --json --report=frames game >whole.json 2>err &&
	trace2stats --json --report=frames --interval 500ms game >lines.json 2>err &&
	jq -s "{ count: map(.frames.game.count) | add, late: map(.frames.game.late) | add, most: map(.frames.game.count) | max,
		busy: map(.processes[] | select(.comm == \"blender\").busy_ns) | add }" lines.json >sums.json &&
	figure_is sums.json "[.count, .late, .busy, .most <= 31]" \
		"$(jq -c "[.frames.game.count, .frames.game.late, (.processes[] | select(.comm == \"blender\").busy_ns), true]" whole.json)" &&
	frames 3 500:50 | ftrace | trace2stats --report=frames --interval 1s >out 2>err && grep "^1.000000 .*game  *9[56] frames, .* 1 late" out
'

test_expect_success 'threads and streams that have gone are forgotten' '
	{
		frames 140 139000:50
		awk -v present="$present" "BEGIN { for (i = 0; i < 120000; i++) {
			print i * 1000 + 100, 1, \"idle-0 to cc-\" 1000 + i, \"R\"
			for (n = 1; n <= 2 && i % 20 == 0; n++) print i * 1000 + 200 * n, 1, \"cc-\" 1000 + i, present
			print i * 1000 + 900, 1, \"cc-\" 1000 + i, \"to idle-0 X\" } }"
	} | ftrace >churn.txt &&
	refuses 3 "limit of 100000 threads" --report=frames churn.txt &&
	trace2stats --json --live churn.txt >out 2>err && ! grep "only the first" err &&
	jq -e -s "(.[0] | .stream == \"game\" and .culprit.comm == \"game\") and (.[-1].frames | length) < 2000" out &&
	grep "leaves out [0-9]* short streams" err
'

frames 100 5000:50 20000:90 20500:60 40000:70 60000:30 90000:80 | ftrace >bursts.txt

test_expect_success 'a burst is one catch, only the worst stay, and no other file goes' '
	mkdir caught && echo mine | tee caught/6.000000-game.txt >caught/notes && trace2stats --catch caught --top 3 bursts.txt >out 2>err &&
	grep "^ *kept caught/6.000000-game-2.html" out && ls -A caught >actual &&
	printf "%s\n" 21.000000-game.html 21.000000-game.txt 41.000000-game.html 41.000000-game.txt 6.000000-game.txt \
		91.000000-game.html 91.000000-game.txt notes >expect && test_cmp expect actual &&
	trace2stats --json --report=frames caught/21.000000-game.txt >again.json 2>err &&
	figure_is again.json "[.frames.game.late_frames[].duration_ns, .window.duration_ns < 8e9]" "[90000000,60000000,true]"
'

test_expect_success 'nothing is written until there is something to keep' '
	frames 3 | ftrace | trace2stats --catch none >out 2>err && test ! -e none
'

test_expect_success 'a catch gives the same answer again, long after the names were recorded' '
	for format in perf-script perf-data perf-pipe; do
		rm -rf caught && game --duration 100s --format $format >game &&
		trace2stats --json --catch caught --top 20 game >live.json 2>err && jq -c "select(.stream) | $LATE" live.json >told &&
		for recording in $(ls caught | grep -v html | sed -n "1p;\$p"); do
			trace2stats --json --report=frames "caught/$recording" >again.json 2>err &&
			jq -e "(.input.damaged | not) and .window.duration_ns < 25e9" again.json &&
			jq -c ".frames.game.late_frames[] | $LATE" again.json >again && line_count_is -eq 10 again &&
			! grep -vxFf told again || return 1
		done
	done
'

test_expect_success 'a signal catches the last seconds by hand' '
	mkfifo fifo && { trace2stats --catch hand fifo >out 2>err & } && pid=$! &&
	{
		frames 30 500:50 | ftrace && await "grep -q kept out" && kill -USR1 $pid && await "grep -q by-hand out"
	} >fifo && wait $pid &&
	trace2stats --json --report=frames hand/*-by-hand.txt >hand.json 2>err && jq -e ".frames.game | .late == 0 and .count >= 1000" hand.json
'

test_expect_success 'the name of a stream stays within the folder' '
	frames 3 500:50 | sed "s|game-42|../\$(x)-42|" | ftrace | trace2stats --catch odd >out 2>err && test -f odd/1.500000-..___x_.html
'

test_expect_success 'what cannot be caught is refused, with the cure' '
	game --duration 2s --format trace-dat >game.dat && refuses 2 "makes text of a trace.dat" --catch dat game.dat &&
	refuses 2 "cannot write into no/such" --catch no/such bursts.txt && refuses 2 "Not a directory" --catch bursts.txt bursts.txt &&
	refuses 2 "does not end in .dat" --tracefs none --live --keep x.dat --trace true
'

test_done
