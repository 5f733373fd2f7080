#!/bin/sh
test_description='the critical path through threads, fences and the display, and the streams of frames'
. "$(dirname "$0")/lib.sh"
# shellcheck source=t/frames-lib.sh
. "$ROOT/t/frames-lib.sh"

# job US THREAD FENCE END_US: a scheduler job that is run at once.
job() {
	echo "$1 0 $2 drm_sched_job_queue: dev=0000:03:00.0, fence=$3, ring=gfx, job count:0, hw job count:0"
	echo "$1 0 $2 drm_sched_job_add_dep: fence=$3 depends on fence=1:0"
	echo "$1 3 kworker/u8:0-9 drm_sched_job_run: dev=0000:03:00.0, fence=$3, ring=gfx, job count:0, hw job count:0"
	echo "$4 3 !idle-0 drm_sched_job_done: fence=$3 signaled"
}

# Ten frames of 10 ms on a CPU, and one from 100 to 150 ms that the lines on standard input fill.
stall() {
	{
		echo "0 0 idle-0 to game-42 R"
		for us in $(seq 0 10000 100000) 150000; do echo "$us 0 game-42 $present"; done
		cat
	} | ftrace >stall.txt && trace2stats --json --report=frames stall.txt >stall.json 2>stall.err
}

# blames CAUSE CULPRIT WAITERS: of the late frame, and of the longest link of its path.
blames() {
	figure_is stall.json '.frames.game.late_frames[0] | [.cause, .culprit.comm, (.path | max_by(.duration_ns).waiters | join(" "))]' \
		"[\"$1\",$2,\"$3\"]"
}

# The game sleeps from 101 ms until the line at 145 ms wakes it.
sleeps() {
	printf '%s\n' "101000 0 game-42 to idle-0 ${1:-S}" "145010 0 idle-0 to game-42 R"
}

# The same, and a loader that the lines on standard input hold up wakes it.
through_loader() {
	{ sleeps "$@" && printf '%s\n' "100500 1 idle-0 to loader-43 R" "145000 1 loader-43 wake game-42 0" && cat; } | stall
}

test_expect_success 'a wait for a thread takes on what that thread did, with no GPU event' '
	through_loader </dev/null && blames cpu "\"loader\"" "game loader" &&
	figure_is stall.json "[.engines, .gpu.busy_pct, .frames.game.gpu.mean_ns, .warnings[0].code]" "[{},null,null,\"no_gpu_events\"]" &&
	for row in "D kernel_wait" "T stopped" "S sleep"; do
		printf "%s\n" "102000 1 loader-43 to spinner-7 ${row% *}" "144000 1 !spinner-7 wake loader-43 1" "144010 1 spinner-7 to loader-43 R" |
		through_loader && blames ${row#* } "\"loader\"" "game loader" || return 1
	done &&
	printf "%s\n" "102000 1 loader-43 to sh-7 R+" "144000 1 cc1plus-7 to loader-43 S" | through_loader &&
	blames cpu_contention "\"cc1plus\"" "game loader" &&
	trace2stats --report=frames --html=page.html --frames-csv=frames.csv stall.txt >out 2>err &&
	grep "game <- loader <- cc1plus held CPU 1 for" out && head -n 1 frames.csv | grep "unknown_ns,certainty,kernel_wait_ns,stopped_ns,display_ns,function,library$" &&
	refuses 1 "50.0 ms" --gate "frames[game].time.max_ns <= 20ms" stall.txt
'

test_expect_success 'phases need no GPU event either, and a plain run points to both' '
	printf "%s\n" "0 0 game-42 tracing_mark_write: B|42|load" "7000 0 game-42 tracing_mark_write: E|42" | ftrace >phase.txt &&
	trace2stats --json --report=phases phase.txt >phase.json 2>err &&
	figure_is phase.json ".reports.phases[] | [.total_ns, .gpu_ns]" "[7000000,null]" &&
	refuses 3 --report=frames,phases phase.txt
'

test_expect_success 'a chain that ends in a plain sleep is the kernel wait of a thread on its way' '
	printf "%s\n" "102000 1 loader-43 to idle-0 S" "144000 1 !idle-0 wake loader-43 1" "144010 1 idle-0 to loader-43 R" |
	through_loader D && blames kernel_wait "\"game\"" "game loader"
'

test_expect_success 'an interrupt is not the task that it lands on, and text without flags does not guess across processes' '
	{ sleeps && printf "%s\n" "100500 1 idle-0 to spinner-7 R" "145000 1 !spinner-7 wake game-42 0"; } | stall &&
	blames sleep "\"game\"" game &&
	sed "s/\] d.h2. /] ..... /" stall.txt | trace2stats --json --report=frames >stall.json 2>err && blames cpu "\"spinner\"" "game spinner" &&
	sed "s/\] [dh2.]* /] /" stall.txt | trace2stats --json --report=frames >stall.json 2>err && blames sleep "\"game\"" game &&
	figure_is stall.json ".frames.game.late_frames[0].certainty.causes" "\"estimate\""
'

test_expect_success 'a kernel worker is followed only back to its own wake-up' '
	{ sleeps D && printf "%s\n" "90000 1 idle-0 to kworker/1:0-8 R" "130000 1 kworker/1:0-8 to idle-0 I" "144000 1 !idle-0 wake kworker/1:0-8 1" \
		"144010 1 idle-0 to kworker/1:0-8 R" "145000 1 kworker/1:0-8 wake game-42 0"; } | stall && blames kernel_wait "\"game\"" game
'

test_expect_success 'a fence leads to its request and to who added that, but a signal that is merely near does not' '
	{ sleeps && job 102000 video-7 7:1 144998 && echo "145000 3 !idle-0 wake game-42 0"; } | stall && blames dependency "\"video\"" game &&
	{ sleeps && job 102000 video-7 7:1 144950 && echo "145000 3 !idle-0 wake game-42 0"; } | stall && blames sleep "\"game\"" game &&
	{ sleeps && job 102000 video-7 7:1 144998 && echo "145000 2 !idle-0 wake game-42 0"; } | stall && blames sleep "\"game\"" game &&
	{ sleeps && job 140000 submit-44 5:1 144998 && printf "%s\n" "100500 1 idle-0 to submit-44 R" "145000 3 !idle-0 wake game-42 0"; } |
	stall && blames cpu "\"submit\"" "game submit"
'

test_expect_success 'tids of a pid namespace are matched with those of the scheduler' '
	through_loader </dev/null && sed -E "s/^game-42 \(42\)/game-2 (2)/; s/^loader-43 \(42\)/loader-3 (2)/" stall.txt |
	trace2stats --json --report=frames >stall.json 2>err && blames cpu "\"loader\"" "game loader"
'

test_expect_success 'a thread that is stuck at the end has a late frame, and one that sleeps or has exited has none' '
	later="900000 1 other-7 tracing_mark_write: end" &&
	echo "$later" | stall && figure_is stall.json ".frames.game | [.count, .late_frames[0].certainty.duration_ns]" "[12,\"at-least\"]" &&
	refuses 1 "750 ms" --gate "frames[game].time.max_ns <= 100ms" stall.txt &&
	for end in "151000 0 game-42 to idle-0 S" "800000 0 game-42 to idle-0 X"; do
		printf "%s\n" "$end" "$later" | stall && figure_is stall.json .frames.game.count 11 || return 1
	done
'

# vsync WORK_US...: each frame is ready so long after a vblank, and waits for the next one.
vsync() {
	seqno=0
	for work in "$@"; do
		seqno=$((seqno + 1)) start=${next:-0} && next=$(((start + work) / 10000 * 10000 + 10000))
		job $((start + work - 1000)) game-42 5:$seqno $((start + work))
		printf '%s\n' "$((start + 10)) 0 idle-0 to game-42 R" "$((start + 20)) 0 game-42 $present" \
			"$((start + work - 990)) 0 game-42 to idle-0 S" "$((next + 2)) 3 !idle-0 wake game-42 0" \
			"$next 3 !idle-0 drm_vblank_event_delivered: file=0xff10, crtc=0, seq=$((next / 10000))"
	done | ftrace
}

test_expect_success 'a missed vblank is blamed on what overran, by presents and by flips' '
	vsync 9000 9000 9000 9000 10500 9000 9000 >missed.txt &&
	for source in present flip; do
		trace2stats --json --frames $source missed.txt >missed.json &&
		figure_is missed.json ".frames[] | [.late, .refresh_ns, (.late_frames[0] | .cause, .causes.display > 9000000)]" "[1,10000000,\"cpu\",true]" ||
		return 1
	done &&
	vsync 10500 10500 10500 10500 10500 | trace2stats --json --report=frames >half.json &&
	figure_is half.json "[.findings[0].code, .frames.game.late]" "[\"half_refresh_rate\",0]"
'

test_expect_success 'flips are counted once for each card, and the text console has none' '
	for ms in 10 20 30 40; do
		printf "%s 3 !idle-0 drm_vblank_event_delivered: file=%s, crtc=0, seq=%s\n" ${ms}000 0xff10 $ms ${ms}003 0xff10 $ms \
			$((ms + 3))000 0xff20 9$ms $((ms + 5))000 "(nil)" 0 $((ms + 6))000 0000000000000000 0
	done | ftrace | trace2stats --json --report=frames >flips.json 2>err &&
	figure_is flips.json ".frames | map_values(.count)" "{\"crtc0\":3,\"crtc0#2\":3}"
'

test_expect_success 'each process has its best source, and a frame counts once whichever calls it makes' '
	for ms in $(seq 10 10 200); do
		call=$(test $ms -le 50 && echo eglSwapBuffers || echo vkQueuePresentKHR)
		printf "%s\n" "${ms}000 0 game-42 $call: (0x1)" "${ms}100 1 wsi-45 xcb_present_pixmap: (0x1)" \
			"${ms}200 2 gears-7 glXSwapBuffers: (0x1)" "${ms}300 2 gears-7 xcb_present_pixmap: (0x1)" \
			"${ms}400 2 cube-8 xcb_present_pixmap_checked: (0x1)" "${ms}500 2 marker-9 tracing_mark_write: frame"
		job ${ms}600 hidden-6 6:$ms ${ms}700
	done | ftrace >many.txt && trace2stats --json --report=frames many.txt >many.json 2>err &&
	figure_is many.json ".frames | map_values(.count)" "{\"cube\":19,\"game\":19,\"gears\":19,\"marker\":19}" &&
	jq -r ".findings[-1].message" many.json | grep "no frames of these busy clients: hidden"
'

test_expect_success 'a stream goes by its process too, and late frames do not compare across targets' '
	through_loader </dev/null && sed "s/^game-42/render-46/; s/comm=game \(prev_\|next_\|\)pid=42/comm=render \1pid=46/g" stall.txt >named.txt &&
	echo "game-42 (42) [002] ..... 1.150001: tracing_mark_write: end" >>named.txt &&
	refuses 1 "frames[render].late" --gate "frames[game].late == 0" named.txt &&
	trace2stats --json --frame-target 12ms stall.txt >other.json 2>err &&
	refuses 3 "a tenth apart" --baseline stall.json --current other.json --gate "frames[game].late <= base"
'

test_expect_success 'virtio-gpu is an engine, whose requests are the fenced 3D submits' '
	while read -r us event type flags fence; do
		echo "$us 0 game-42 virtio_gpu_cmd_$event: vdev=0 vq=0 name=control type=$type flags=$flags fence_id=$fence ctx_id=2 num_free=9 seqno=$us"
	done <<-\EOF | ftrace | trace2stats --json >virtio.json &&
	0 queue 0x207 0x1 1
	10 queue 0x104 0x0 0
	20 queue 0x204 0x1 2
	30 response 0x1100 0x0 0
	40 response 0x1100 0x1 2
	1000 response 0x1100 0x1 1
	2000 queue 0x207 0x1 90
	5000 response 0x1100 0x1 90
	EOF
	figure_is virtio.json "[(.engines.virtio | .requests, .latency.total_ns, .accuracy), .input.damaged]" "[2,4000000,\"upper-bound\",false]"
'

test_expect_success 'a low clock, buffer moves and an idle CPU are told' '
	{ sleeps && job 100900 game-42 5:1 144998 && printf "%s\n" "145000 3 !idle-0 wake game-42 0" \
		"100100 0 game-42 amdgpu_bo_move: bo=0x1, from=2, to=1, size=67108864" \
		"1 3 kworker/u8:0-9 devfreq_frequency: dev_name=ff9a0000.gpu freq=800000000 prev_freq=1 load=9" \
		"100200 3 kworker/u8:0-9 devfreq_frequency: dev_name=ff9a0000.gpu freq=200000000 prev_freq=1 load=9"; } |
	sed "s/0000:03:00.0/ff9a0000.gpu/" | stall && jq -r ".frames.game.late_frames[0].detail" stall.json | grep "200 MHz.* 800;.* 1 buffer move.* 64 MiB" &&
	printf "%s\n" "101000 0 game-42 to idle-0 R" "145000 0 idle-0 to game-42 R" | stall && blames cpu_contention null game &&
	jq -r ".frames.game.late_frames[0].detail" stall.json | grep "CPU 0 was idle for 44.0 ms"
'

test_expect_success 'a thread that adds a request while it seems to sleep does not wait for itself' '
	{ sleeps && job 102000 game-42 5:1 144998 && echo "145000 3 !idle-0 wake game-42 0"; } | stall &&
	figure_is stall.json ".frames.game.late_frames[0].cause" "\"gpu\""
'

test_expect_success 'a waker of which nothing is known leaves the cause unknown' '
	{ sleeps && echo "145000 1 loader-43 wake game-42 0"; } | stall &&
	figure_is stall.json ".frames.game.late_frames[0] | [.cause, .culprit]" "[\"unknown\",null]"
'

test_expect_success 'an interrupt just before a wake-up by a thread does not take the blame' '
	echo "144950 1 !loader-43 drm_vblank_event: crtc=0, seq=9, time=1, high-prec=true" | through_loader &&
	blames cpu "\"loader\"" "game loader" &&
	job 100900 game-42 5:1 144980 | sed "s/ 3 !idle-0/ 1 !loader-43/" | through_loader &&
	blames cpu "\"loader\"" "game loader"
'

test_expect_success 'the flags of an older PREEMPT_RT kernel show an interrupt too' '
	through_loader </dev/null && sed "/sched_waking/s/ [.][.][.][.][.] / d..h2.. /" stall.txt >rt.txt &&
	trace2stats --json --report=frames rt.txt >stall.json 2>err && blames sleep "\"game\"" game
'

test_expect_success 'a fence of the client that a worker signals late still ends its sleep' '
	{ sleeps && job 100900 game-42 5:1 144600 && printf "%s\n" "144950 3 !idle-0 dma_fence_signaled: driver=x timeline=y context=9 seqno=1" \
		"145000 3 !idle-0 wake game-42 0"; } | stall &&
	figure_is stall.json ".frames.game.late_frames[0].cause" "\"gpu\""
'

test_expect_success 'a present that calls the window system twice is one frame, and no key is written twice' '
	for ms in $(seq 10 10 200); do
		printf "%s\n" "${ms}000 0 game-42 glXSwapBuffers: (0x1)" "${ms}100 0 game-42 XShmPutImage: (0x1)" "${ms}200 0 game-42 XShmPutImage: (0x1)"
	done | ftrace | trace2stats --json --report=frames >twice.json 2>err &&
	figure_is twice.json ".frames.game | [.count, .late]" "[19,0]" && test "$(grep -c "\"late_causes\"" twice.json)" = 1
'

test_expect_success 'a thread that sleeps to the end beside a busy one of its process proves no gate' '
	for busy in loader-43 other-7; do
		printf "%s\n" "151000 0 game-42 to idle-0 S" "151000 1 idle-0 to $busy R" \
			"900000 1 $busy to idle-0 R" | stall && cp stall.txt $busy.txt || return 1
	done &&
	refuses 3 "lower bound" --gate "frames[game].time.max_ns <= 100ms" loader-43.txt &&
	trace2stats --report=frames loader-43.txt | grep "game may be stuck at the end" &&
	trace2stats --gate "frames[game].time.max_ns <= 100ms" other-7.txt
'

test_expect_success 'a display is stuck at the end if the client that it showed is' '
	flips() {
		{
			echo "0 0 idle-0 to game-42 R"
			for n in $(seq 1 12); do
				job $((n * 10000)) game-42 7:"$n" $((n * 10000 + 2000))
				echo "$((n * 10000 + 5000)) 3 !idle-0 drm_vblank_event_delivered: file=0xabc, crtc=0, seq=$n"
			done
			printf "%s\n" "$@" "900000 1 idle-0 to other-7 R"
		} | ftrace >flips.txt && trace2stats --json --frames flip flips.txt >flips.json
	} &&
	flips && figure_is flips.json ".frames.crtc0 | [.count, .late, .late_frames[0].culprit.comm]" "[12,1,\"game\"]" &&
	refuses 1 max_ns --frames flip --gate "frames[crtc0].time.max_ns <= 100ms" flips.txt &&
	for end in "126000 0 game-42 to idle-0 S" "800000 0 game-42 to idle-0 X"; do
		flips "$end" && figure_is flips.json ".frames.crtc0 | [.count, .late, .certainty.late]" "[11,0,null]" || return 1
	done
'

test_expect_success 'a thread that leaves the presenting to another is not stuck' '
	{
		printf "%s\n" "0 0 idle-0 to game-42 R" "0 1 idle-0 to render-43 R"
		for ms in 10 20 30 40 50; do echo "${ms}000 0 game-42 $present"; done
		for ms in $(seq 60 10 500); do echo "${ms}000 1 render-43 $present"; done
	} | ftrace | trace2stats --json --report=frames >over.json 2>err &&
	figure_is over.json "[.frames[].late] | add" 0
'

test_expect_success 'a freeze that outlasts the memory of the threads fails a gate' '
	{
		echo "0 0 idle-0 to game-42 R"
		for ms in 10 20 30 40 50; do echo "${ms}000 0 game-42 $present"; done
		seq 60000 200 30000000 | awk "{ print \$1, 1, \"idle-0 to cc1-7 R\"; print \$1 + 100, 1, \"cc1-7 to idle-0 S\" }"
	} | ftrace >freeze.txt && refuses 1 "max_ns" --gate "frames[game].time.max_ns <= 100ms" freeze.txt
'

test_expect_success 'a recording in one long round gives the same frames as in many' '
	generate --seed 89 --kernel sched-6.17 --game 60 --duration 20s --format perf-pipe >many.data &&
	/usr/bin/python3 "$ROOT/t/rewrite-perf-data.py" no-rounds <many.data >one.data &&
	trace2stats --frames-csv many.data >expect 2>err && trace2stats --frames-csv one.data >actual 2>err && cmp expect actual
'

test_done
