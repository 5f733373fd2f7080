#!/bin/sh
test_description='frames: their sources, the CPU side, gates, outputs and phases'
. "$(dirname "$0")/lib.sh"

generate --game 2 --duration 3s --kernel sched-6.17 --format tracefs >game.txt
trace2stats --json --report=frames game.txt >game.json

# Ten frames of 10 ms, each with a job of 2 ms; $1 is the boundary. The script on standard input
# fills the last, which lasts from 100 to 130 ms.
frames() {
	{
		for ms in 0 10 20 30 40 50 60 70 80 90 100; do
			printf '%s\n' "${ms}000 $1" "${ms}001 push 5/$((ms / 10 + 1))" "${ms}001 dep 5/$((ms / 10 + 1)) on=5/0" \
				"${ms}001 run 5/$((ms / 10 + 1))" "$((ms + 2))001 done 5/$((ms / 10 + 1))"
		done
		cat && echo "130000 $1"
	}
}

late='.frames[].late_frames[] | [.duration_ns, .cause, .culprit.comm]'

test_expect_success 'a mark, any event or a present call bounds a frame, and the best is chosen' '
	frames "mark frame" </dev/null | json_of marks --frames mark:^fra &&
	figure_is marks.json ".frames.app | [.source, .count, .late, .target_ns, (.fps, .low_1pct_fps | round), .gpu.total_ns]" \
		"[\"mark:^fra\",11,1,10000000,85,33,22000000]" &&
	figure_is marks.json "$late" "[30000000,\"outside_gpu\",null]" && grep "Record sched:sched_switch" marks.err &&
	frames "event mine:tick n=1," </dev/null | json_of ticks --frames event:mine:tick &&
	figure_is ticks.json .frames.app.count 11 &&
	trace2stats --json --frames event:drm_sched_job_queue marks.txt >pushes.json 2>err &&
	figure_is pushes.json "[.frames.app.count, .engines.gfx.requests]" "[10,11]" &&
	printf "%s\n" "101000 mark frame" "102000 mark frame" "103000 event p:vkQueuePresentKHR (7f10)" |
	frames "event p:eglSwapBuffers (7f00)" | json_of best --report=frames &&
	figure_is best.json ".frames.app | [.source, .count]" "[\"present\",11]"
'

test_expect_success 'without a source it says how to get one, but not to one who asked for all' '
	trace2stats --json --frames flip marks.txt >none.json 2>err && figure_is none.json .frames "{}" && grep -e --trace err &&
	grep -v mark marks.txt | trace2stats --json --report=all >all.json 2>err && ! grep "frames\|phases" err &&
	refuses 2 "mark:REGEX" --frames vblank marks.txt && refuses 2 "60fps" --frame-target 60 marks.txt
'

test_expect_success 'the target and the window can be given' '
	for target in 5ms 200fps "200 Hz"; do
		trace2stats --json --frame-target "$target" marks.txt >target.json 2>err &&
		figure_is target.json ".frames.app | [.target_ns, .late]" "[5000000,11]" || return 1
	done &&
	trace2stats --json --report=frames --from 1.015 --to 1.05 marks.txt >part.json 2>err &&
	figure_is part.json .frames.app.count 3
'

# rival PREEMPTED RESUMED WOKEN: in any form, the thread sleeps, is woken, and waits for its CPU.
rival() {
	printf '%s\n' "101000 event sched:sched_switch $1" "105000 event sched:sched_waking $3" \
		"125000 event sched:sched_switch $2" | frames "mark frame" | json_of rival --report=frames &&
		figure_is rival.json ".frames[].late_frames[] | [.causes, .culprit.comm, .culprit.tid]" \
			'[{"gpu":1001000,"cpu_contention":20000000,"cpu":6000000,"sleep":2999000},"a b=c: 7",7]'
}

test_expect_success 'the CPU scheduler is read as perf, ftrace and trace-cmd print it' '
	for states in "S ==>,R+ ==>" "0x1,0x100"; do
		rival "prev_comm=app prev_pid=42 prev_prio=120 prev_state=${states%,*} next_comm=a b=c: 7 next_pid=7 next_prio=-1" \
			"prev_comm=a b=c: 7 prev_pid=7 prev_prio=-1 prev_state=${states#*,} next_comm=app next_pid=42 next_prio=120" \
			"comm=app pid=42 prio=120 target_cpu=000" || return 1
	done &&
	rival "app:42 [120] S ==> a b=c: 7:7 [120]" "a b=c: 7:7 [120] R ==> app:42 [120]" "app:42 [120] success=1 CPU:000"
'

# switch US FROM STATE TO
switch() {
	echo "$1 event sched:sched_switch $2 [120] $3 ==> $4 [120]"
}

# blames CAUSE COMM: the late frame of the script on standard input has that cause and culprit.
blames() {
	frames "mark frame" | sort -ns | json_of blame --report=frames &&
		figure_is blame.json "$late" "[30000000,\"$1\",$2]"
}

test_expect_success 'the task that held the CPU longest is named, unless more than that is nobody'"'"'s' '
	{ switch 103000 app:42 R early:100 && for tid in $(seq 100 170); do switch $((102000 + tid * 11)) early:$tid S early:$((tid + 1)); done &&
		switch 104000 early:171 S hog:7 && switch 125000 hog:7 S app:42; } | blames cpu_contention "\"hog\"" &&
	{ switch 103000 app:42 R kworker:9 && switch 106000 kworker:9 S swapper/0:0 && switch 129000 swapper/0:0 R app:42; } |
		blames cpu_contention null &&
	{ switch 103000 app:42 R hog:7 && for us in $(seq 123000 10 127000); do switch "$us" b:9 S a:8; done &&
		switch 128000 a:8 S app:42; } | blames cpu_contention "\"hog\""
'

test_expect_success 'a wake-up may come before the switch-out, or name another CPU' '
	{ echo "102999 event sched:sched_waking app:42 [120] CPU:000" && switch 103000 app:42 S hog:7 &&
		switch 129000 hog:7 R app:42; } | blames cpu_contention "\"hog\"" &&
	figure_is blame.json ".frames[].late_frames[].certainty" "{}" &&
	{ switch 103000 app:42 S hog:7 && echo "103001 event sched:sched_waking app:42 [120] CPU:001" &&
		switch 129000 hog:7 R app:42; } | blames cpu_contention "\"hog\"" &&
	figure_is blame.json ".frames[].late_frames[].certainty.causes" "\"estimate\""
'

# job US LENGTH_US NAME COMM: it is pushed 10 us into the frame, and is done at US + LENGTH_US.
job() {
	printf '%s\n' "$(($1 + 10)) push $3 comm=$4 tid=${3%/*}" "$(($1 + 10)) dep $3 on=1/0" "$(($1 + 10)) run $3" "$(($1 + $2)) done $3"
}

test_expect_success 'the intruder is blamed, and not the larger but steady neighbour' '
	for frame in $(seq 0 30); do
		us=$((frame * 10000)) extra=$((frame == 30 ? 6500 : 0))
		echo "$us mark frame" && job $us 7000 2/$((frame + 1)) kwin
		test $extra = 0 || job $us 13500 3/1 blender
		job $us $((9000 + extra)) 42/$((frame + 1)) app
	done >steady && echo "316500 mark frame" >>steady && sort -ns steady | json_of steady --report=frames &&
	figure_is steady.json "$late" "[16500000,\"gpu_contention\",\"blender\"]"
'

test_expect_success 'a frame across a loss may be several, and says so' '
	frames "mark frame" </dev/null | trace | sed "/ 1.102001: /a CPU:0 [LOST 3 EVENTS]" | trace2stats --json --report=frames >lost.json 2>err &&
	figure_is lost.json ".frames.app | [.certainty.count, .certainty.late, (.late_frames[] | .cause, .certainty.duration_ns)]" \
		"[\"at-least\",\"estimate\",\"unknown\",\"at-most\"]"
'

test_expect_success 'its events change no other figure, however many they are' '
	generate --game 30000 --duration 100ms --kernel i915-stock-4.18 >busy.txt &&
	trace2stats --json busy.txt >plain.json 2>err && trace2stats --json --report=frames busy.txt >framed.json 2>err &&
	figure_is framed.json "[.engines, .input]" "$(jq -c "[.engines, .input]" plain.json)"
'

test_expect_success 'a thread that sleeps very often keeps its causes, in flat memory' '
	awk "BEGIN { for (us = 103000; us < 1900000; us += 4) {
		print us, \"event sched:sched_switch app:42 [120] S ==> swapper/0:0 [120]\"
		print us + 3, \"event sched:sched_switch swapper/0:0 [120] R ==> app:42 [120]\" } }" |
	frames "mark frame" | sed "\$s/^130000/2000000/" | json_of often --report=frames &&
	figure_is often.json ".frames[].late_frames[] | [.cause, (.causes.sleep / 1e6 | round), (.causes | add)]" \
		"[\"sleep\",1348,1900000000]"
'

test_expect_success 'without pids, a frame in which its thread adds nothing is unknown' '
	frames "mark frame" </dev/null | sed "/push/s/$/ comm=app:cs0 tid=43/" | json_of threads --report=frames &&
	figure_is threads.json "[($late), .frames.app.gpu.total_ns]" "[[30000000,\"unknown\",null],null]" && grep +pid threads.err &&
	sed "s, \(4[23]\) \[, 42/\1 [," threads.txt | trace2stats --json --report=frames >pids.json 2>err &&
	figure_is pids.json "[($late), .frames.app.gpu.total_ns]" "[[30000000,\"outside_gpu\",null],22000000]"
'

test_expect_success 'threads of one name are told apart' '
	printf "%s\n" "101000 mark frame tid=43" "102000 mark frame tid=43" | frames "mark frame" | json_of twins --report=frames &&
	figure_is twins.json ".frames | keys" "[\"app\",\"app#2\"]" && figure_is twins.json .frames.app.tid 42 &&
	jq ".frames |= with_entries(.key = \"app/\(.value.tid)\" | del(.value.culprits))" twins.json >old.json &&
	echo "frames[app#2].count == base # a comment" >gates && trace2stats --baseline old.json --gates gates twins.txt >out 2>err
'

# A display at 100 Hz. Its compositor is idle from 100 to 150 ms, and the job at 160 ms is slow.
flips() {
	seqno=0
	for ms in 0 10 20 30 40 50 60 70 80 90 140 150 160 190; do
		slow=$((ms == 160 ? 20 : 0)) seqno=$((seqno + 1))
		printf '%s\n' "${ms}100 push 5/$seqno" "${ms}100 run 5/$seqno" "$((ms + slow + 2))000 done 5/$seqno" \
			"$((ms + slow + 10))000 event drm:drm_vblank_event_delivered file=0xffff01, crtc=1, seq=$(((ms + slow) / 10))"
	done
	echo "111000 event drm:drm_vblank_event_queued file=0xffff02, crtc=1, seq=11"
	echo "120000 event drm:drm_vblank_event_delivered file=0xffff02, crtc=1, seq=11"
	printf '%s\n' "105000 push 7/1 ring=video comm=mpv tid=7" "105000 run 7/1 ring=video" "149000 done 7/1"
}

test_expect_success 'a gap between flips is late only while work for it was pending' '
	flips | sort -ns | json_of flips --report=frames &&
	figure_is flips.json "[(.frames.crtc1 | .source, .count, .time.max_ns), ($late)]" \
		"[\"flip\",13,50000000,[30000000,\"gpu\",\"app\"]]"
'

test_expect_success 'the answer comes first' '
	trace2stats --report=frames game.txt >out && head -n 1 out | grep "^\* game lost [0-9]* ms in [0-9]* late frames" &&
	grep "gpu_contention *blender held gfx_0.0.0 for" out && grep "cpu_contention *cc1 held CPU 1 for" out
'

test_expect_success 'gates and baselines take frames, and imply them' '
	trace2stats --strict --gate "frames[game].time.p50_ns <= 20ms" --gate "frames[*].fps >= 40 fps" game.txt >out &&
	refuses 1 "frames[game].late_causes.cpu_contention" --gate "frames[game].late_causes.cpu_contention == 0" game.txt &&
	trace2stats --baseline game.json --current game.json --gate "frames[game].late_pct <= base" &&
	trace2stats --baseline game.json --frame-target 25ms game.txt | grep "^frames.game..late_pct" &&
	refuses 3 "what bounds their frames" --baseline game.json --frames event:eglSwapBuffers --gate "frames[game].late <= base" game.txt &&
	refuses 3 "there are game" --gate "frames[gam].late <= 3" game.txt &&
	refuses 2 "time.p99_ns" --gate "frames[game].time.p99 <= 3" game.txt
'

test_expect_success 'they go into CSV, Markdown, benchstat and Perfetto' '
	count=$(jq .frames.game.count game.json) &&
	trace2stats --frames-csv=frames.csv --markdown=out.md --benchstat=out.bench --perfetto=perfetto.json game.txt >out &&
	line_count_is -eq $((count + 1)) frames.csv && grep "| late frame |" out.md &&
	grep "^BenchmarkFrames/game	$count	.* late-pct" out.bench &&
	figure_is perfetto.json "[.traceEvents[] | select(.cat == \"frame\") | .name | startswith(\"late\")] | [length, map(select(.)) | length]" \
		"[$count,$(jq .frames.game.late game.json)]"
'

test_expect_success 'phases of each form have their count, duration and GPU time' '
	while read -r us text; do echo "$us event tracing_mark_write $text"; done <<-\EOF >phase.marks &&
	0 B|42|load
	1000 B|42|inner
	3000 E
	12000 E|42
	20000 S|42|async|7
	21000 F|42|async|7
	30000 paint_all (begin_ctx=3)
	31000 paint_all (begin_ctx=4)
	34000 (end_ctx=3)
	35000 paint_all (end_ctx=4)
	40000 Paint eDP-1 begin_ctx=1
	45000 Paint eDP-1 end_ctx=1
	50000 ahead (duration=1.5)
	63000 behind (lduration=-2500000)
	70000 B|42|never ends
	EOF
	frames "mark frame" <phase.marks | sort -ns | json_of phases --report=phases &&
	figure_is phases.json "[.reports.phases[] | select(.count > 0) | [.name, .count, .total_ns / 1e3, .gpu_ns / 1e3]]" \
		"[[\"load\",1,12000,3999],[\"paint_all\",2,8000,3001],[\"Paint eDP-1\",1,5000,2000],[\"behind\",1,2500,1501],[\"inner\",1,2000,1001],[\"ahead\",1,1500,1499],[\"async\",1,1000,999]]" &&
	figure_is phases.json ".reports.phases[-1] | [.name, .unended, .total_ns]" "[\"never ends\",1,null]" &&
	grep "no end mark.*1 of .never ends" phases.err &&
	trace2stats --report=phases game.txt 2>err >out && grep begin_ctx err
'

test_expect_success 'a process that leaves its phases open loses its own, and that is said' '
	{
		echo "0 job 7/1 us=10" && echo "20 mark B|42|benchmark" &&
		seq 1100 | awk "{ print 20 + \$1, \"mark B|9|leak comm=other tid=\" 1000 + \$1 % 700 }" &&
		echo "5020 mark E|42" && echo "6000 job 7/2 us=10"
	} | json_of crowded --report=phases &&
	figure_is crowded.json "[.reports.phases[] | [.name, .total_ns, .unended]]" "[[\"benchmark\",5000000,0],[\"leak\",null,1100]]" &&
	grep "1100 of .leak" crowded.err
'

test_done
