#!/bin/sh
test_description='jobs that do not end well, and requests that only seem to lack events'
. "$(dirname "$0")/lib.sh"

COUNTS='[.input.damaged, (.engines[] | .requests, .cancelled, .unfinished, .partial)]'

test_expect_success 'a signal with no run cancels a job, which is charged nothing' '
	cat >script <<-EOF &&
	0 push 11/1 comm=bench
	0 run 11/1
	0 push 11/2 comm=bench
	100 done 11/1
	900 signal 11/2
	2000000 push 13/1
	2000000 run 13/1
	2000100 done 13/1
	EOF
	json_of killed <script && figure_is killed.json "$COUNTS" "[false,2,1,0,0]" &&
	figure_is killed.json "[.warnings, (.engines.gfx | .queued_pct, .idle_blocked_pct)]" "[[],0,0]" &&
	trace2stats killed.txt >out && grep cancelled out &&
	trace2stats --request 11/2 killed.txt | grep "cancelled before it ran" &&
	test_expect_code 1 trace2stats --gate "gfx.cancelled == 0" killed.txt
'

test_expect_success 'without the signal it is unfinished, and is named once it is old' '
	grep -v signal script | json_of silent && figure_is silent.json "$COUNTS" "[false,2,0,1,0]" &&
	figure_is silent.json ".engines.gfx | [.queued_pct, .idle_blocked_pct]" "[0,0]" &&
	grep "request 11/2 of bench .* never ran" silent.err &&
	grep -v signal script | sed s/^2000/20/ | json_of young && figure_is young.json .warnings "[]"
'

test_expect_success 'a baseline that charged such a job shows no false regression' '
	jq "del(.. | .certainty?) | .engines.gfx.idle_empty_pct = 1" silent.json >stored.json &&
	test_expect_code 3 trace2stats --baseline stored.json --gate "gfx.idle_empty_pct <= base+5%" silent.txt
'

test_expect_success 'a job that lacks its run is no cancelled one if it is done, or if a later one ran' '
	sed "s/signal/done/" script | json_of done && figure_is done.json "$COUNTS" "[true,3,0,0,1]" &&
	sed "s|13/1|11/3|" script | json_of later && figure_is later.json "$COUNTS" "[true,3,0,0,1]"
'

test_expect_success 'an address that is used again across a loss ends no job' '
	cat >script <<-EOF &&
	0 oldpush a/1 fence=1
	0 oldrun a/1 fence=1
	400000 lost 600
	400000 olddone fence=1
	400100 oldpush a/200 fence=1
	400100 oldrun a/200 fence=1
	401100 olddone fence=1
	EOF
	json_of told <script && grep -v lost script | json_of silent &&
	sed "s/^400000 lost/400001 lost/" script | sort -ns | json_of told-later &&
	for name in told silent told-later; do
		figure_is $name.json "[.input.damaged, .engines.gfx.latency.max_ns]" "[true,1000000]" || return 1
	done &&
	grep -v lost script | sed "s|a/200|a/2|" | json_of slow &&
	figure_is slow.json "[.input.damaged, .engines.gfx.latency.max_ns]" "[false,400000000]"
'

test_expect_success 'the ids of another ring show a loss too, before the end or soon after it' '
	skip_at() {
		printf "%s\n" "0 oldpush a/1 fence=1" "0 oldrun a/1 fence=1" "400000 olddone fence=1" \
			"400100 oldpush a/10 fence=1" "400100 oldrun a/10 fence=1" "401100 olddone fence=1" \
			"10 oldpush b/1 fence=2 ring=copy" "10 oldrun b/1 fence=2 ring=copy" "20 olddone fence=2" \
			"$1 oldpush b/200 fence=2 ring=copy" | sort -ns | json_of skip &&
		figure_is skip.json .engines.gfx.latency.max_ns "$2"
	} &&
	skip_at 399000 1000000 && skip_at 400200 1000000 && skip_at 500000 400000000
'

# old_jobs FIRST_MS LAST_MS ENTITY FIRST_ID [KEY=VALUE...]: a job of 8 ms in every 10.
old_jobs() {
	awk -v first="$1" -v last="$2" -v entity="$3" -v id="$4" -v keys="$5 $6" 'BEGIN {
		for (us = first * 1000; us <= last * 1000; us += 10000) {
			job = entity "/" id++ " fence=" entity " " keys
			print us, "oldpush", job; print us + 10, "oldrun", job; print us + 8000, "olddone", job
		}
	}'
}

LOSS='[.input.suspected_loss, .input.damaged]'

test_expect_success 'a long run of ids that never turns up is lost jobs, and --from starts after it' '
	{ old_jobs 0 990 a 1 && old_jobs 9000 9990 a 901; } | json_of hole &&
	figure_is hole.json "$LOSS" "[800,true]" && grep -e "--from 10.000001" hole.err &&
	trace2stats --json --from 10.000001 hole.txt >after.json &&
	figure_is after.json "[.input.damaged, (.gpu.busy_pct | round)]" "[false,80]" &&
	trace2stats --json --to 1.99 hole.txt >before.json && figure_is before.json .input.damaged false &&
	trace2stats --json --to 6 hole.txt >within.json && figure_is within.json .input.damaged true
'

test_expect_success 'it counts once for each ring, whichever entities come after it' '
	{ old_jobs 0 990 a 1 && old_jobs 9000 9990 b 901; } | json_of new && figure_is new.json "$LOSS" "[800,true]" &&
	{ old_jobs 0 490 a 1 && old_jobs 500 990 b 51 && old_jobs 9000 9490 a 901 && old_jobs 9500 9990 b 951 &&
		old_jobs 0 990 c 7001 ring=copy && old_jobs 9000 9990 c 7401 ring=copy; } | sort -ns | json_of rings &&
	figure_is rings.json "$LOSS" "[1100,true]" &&
	{ old_jobs 0 990 a 1 && old_jobs 9000 9990 a 901 && old_jobs 1 991 b 5001; } | sort -ns |
	sed "s/$/ ring=nouveau_sched/" | json_of shared && figure_is shared.json "$LOSS" "[799,true]"
'

test_expect_success 'ids that skip a few, or that are those of another scheduler, are no loss' '
	is_whole() { sort -ns | json_of whole && figure_is whole.json "$LOSS" "[0,false]"; } &&
	{ old_jobs 0 990 a 1 && old_jobs 1000 1990 a 111; } | is_whole &&
	{ old_jobs 0 990 a 1 && old_jobs 501 991 b 901; } | is_whole &&
	{ old_jobs 0 990 a 1 && old_jobs 1000 1990 b 901; } | is_whole &&
	{ old_jobs 0 990 a 1 && old_jobs 9000 9490 b 901 && old_jobs 9500 9990 a 101; } | is_whole &&
	{ old_jobs 0 990 a 1 && old_jobs 9000 9990 a 901 ring=copy; } | is_whole &&
	{ old_jobs 0 990 a 1 ring=pan_js && old_jobs 9000 9990 b 901 ring=pan_js; } | is_whole &&
	{ old_jobs 0 990 a 901 ring=rcs5 && old_jobs 9000 9990 a 1 ring=rcs5; } | is_whole
'

test_expect_success 'one long loss is not taken for a CPU that started late' '
	sed "\$s/\[000\]/[001]/; 400,\$s/\[000\]/[001]/" hole.txt | trace2stats --json >late.json 2>err &&
	figure_is late.json "[.input.damaged, .window.start_ns]" "[true,1000000000]"
'

test_expect_success 'a loss within a queue of jobs lies where they ran, and not where they were pushed' '
	for id in $(seq 100); do
		echo "$id oldpush a/$id fence=$id" &&
		{ test "$id" -gt 20 && test "$id" -le 60 || printf "%s\n" "${id}000 oldrun a/$id fence=$id" "${id}900 olddone fence=$id"; }
	done | sort -ns | json_of queue && figure_is queue.json "$LOSS" "[40,true]" &&
	grep -e "--from 1.061001" queue.err
'

test_expect_success 'a job whose push is among the skipped ids counts once, though its run comes later' '
	for id in $(seq 100); do
		printf "%s\n" "${id}000 oldrun a/$id fence=$id" "${id}900 olddone fence=$id" &&
		{ test "$id" -gt 20 && test "$id" -le 60 || echo "$id oldpush a/$id fence=$id"; }
	done | sort -ns | json_of pushes && figure_is pushes.json "$LOSS" "[40,true]"
'

CODES='[.warnings[].code]'

test_expect_success 'a hang is told whatever is selected of its engine, but not if it ends after the window' '
	printf "%s\n" "0 push 5/1 comm=other" "0 run 5/1" "100 done 5/1" "200 push 7/1" "200 run 7/1" \
		"9700000 push 9/1 ring=copy" "9700000 run 9/1 ring=copy" "9700100 done 9/1" >script &&
	for options in "" "--engine gfx" "--comm other" "--from 5" "--to 1.5"; do
		json_of hang $options <script && figure_is hang.json "$CODES" "[\"hung_request\"]" || return 1
	done &&
	json_of before --to 1.00015 <script && figure_is before.json "$CODES" "[]" &&
	json_of beside --engine copy <script && figure_is beside.json "$CODES" "[]" &&
	echo "9800000 done 7/1" >>script &&
	json_of cut --to 9 <script && figure_is cut.json "[$CODES, .engines.gfx.in_flight_ns]" "[[],7999800000]" &&
	json_of long <script && figure_is long.json "$CODES" "[]"
'

test_expect_success 'a job is no hang while those before it finish, nor a request whose retire may be late' '
	printf "%s\n" "0 push 5/1" "0 run 5/1" "1 push 7/1" "1 run 7/1" "1500000 done 5/1" "2000000 mark end" |
	json_of behind && figure_is behind.json "$CODES" "[]" &&
	printf "%s\n" "0 add 7/2" "50 signal 7/2" "100 add 7/4" "1500000 mark end" >script &&
	json_of lazy <script && figure_is lazy.json "$CODES" "[]" &&
	sed s/^1500/9700/ script | json_of stuck && figure_is stuck.json "$CODES" "[\"hung_request\"]"
'

test_expect_success 'on i915 and Xe, a hang is told though other contexts go on beside it' '
	for n in $(seq 200); do
		printf "%s\n" "$((n * 50000)) add 5/$n" "$((n * 50000 + 500)) signal 5/$n" "$((n * 50000 + 600)) retire 5/$n"
	done | sed "1i 0 add 7/2" | json_of i915 && grep "7/2 .*a hang" i915.err &&
	for n in $(seq 0 200); do
		job="$((n ? 5 : 7))/$((n + 1)) ring=rcs$((n ? 5 : 7))" us=$((n * 50000)) &&
		printf "%s\n" "$us push $job" "$us run $job" "$us place 0:0x1 guc=$((n ? 5 : 7)) xe=0000:03:00.0" "$((us + 500)) done $job"
	done | grep -v "done 7/" | json_of xe && grep "7/1 .*a hang" xe.err
'

test_expect_success 'Xe takes a killed queue through its timeout handler, which is no reset' '
	timeout_in() {
		printf "%s\n" "0 push 11/1 ring=rcs5" "0 run 11/1 ring=rcs5" "0 place 0:0x1 guc=5 xe=0000:03:00.0" "900 done 11/1" \
			"900 event xe:xe_sched_job_timedout dev=0000:03:00.0, fence=0xffff1, seqno=1, guc_id=5, guc_state=$1, error=0" |
		json_of timeout && figure_is timeout.json "$CODES" "$2"
	} &&
	timeout_in 0x281 "[]" && timeout_in 0x201 "[\"gpu_reset\"]"
'

test_expect_success 'the signal that follows an end shows whose it is' '
	cat >script <<-EOF &&
	0 init 11/1
	0 oldpush a/1 fence=1
	0 oldrun a/1 fence=1
	100 oldpush b/2 fence=2
	100 oldrun b/2 fence=2
	200 olddone fence=2
	900 olddone fence=1
	902 signal 15/8
	EOF
	json_of other <script && figure_is other.json .engines.gfx.latency.max_ns 100000 &&
	sed "s|15/8|11/1|" script | json_of own && figure_is own.json .engines.gfx.latency.max_ns 900000
'

test_expect_success 'a push from another process starts a new entity, and what the old one left is no loss' '
	cat >script <<-EOF &&
	0 oldpush a/1 fence=1 comm=game tid=10/10
	0 oldrun a/1 fence=1
	0 oldpush a/2 fence=2 comm=game tid=10/10
	100 olddone fence=1
	500 oldpush a/3 fence=1 comm=desktop tid=20/20
	500 oldrun a/3 fence=1
	600 olddone fence=1
	700 oldpush a/4 fence=1 comm=helper tid=20/21
	700 oldrun a/4 fence=1
	800 olddone fence=1
	EOF
	json_of pids --report=contexts <script && figure_is pids.json "$COUNTS" "[false,3,0,1,0]" &&
	figure_is pids.json ".reports.contexts | map([.comm, .requests])" "[[\"desktop\",2],[\"game\",1]]" &&
	sed "s|tid=[0-9]*/|tid=|" script | json_of names --report=contexts &&
	figure_is names.json ".reports.contexts | length" 3
'

test_expect_success 'each timeout and reset is told, with its job and its client' '
	json_of xe <<-EOF &&
	0 push 11/1 ring=rcs5 comm=desktop
	0 run 11/1 ring=rcs5
	0 place 0:0x1 guc=5 xe=0000:03:00.0
	5 push 15/1 ring=vcs5 comm=video tid=44
	5 run 15/1 ring=vcs5
	5 place 1:0x1 guc=5 xe=0000:03:00.0
	10 push 13/1 ring=ccs6 comm=game tid=43
	10 run 13/1 ring=ccs6
	10 place 5:0x1 guc=6 xe=0000:03:00.0
	500 event xe:xe_exec_queue_reset dev=0000:03:00.0, 1:0x1, gt=1, width=1, guc_id=5, flags=0x0
	600 event xe:xe_sched_job_timedout dev=0000:03:00.0, fence=0xffff1, seqno=4294967169, guc_id=6, error=0
	700 event xe:xe_exec_queue_kill dev=0000:03:00.0, 0:0x1, gt=0, width=1, guc_id=5, flags=0x0
	900 done 11/1
	900 done 13/1
	900 done 15/1
	EOF
	grep "xe_exec_queue_reset.*request 15/1 of video" xe.err &&
	figure_is xe.json "[.warnings[].code]" "[\"gpu_reset\",\"gpu_reset\"]" &&
	grep "xe_sched_job_timedout.*request 13/1 of game was running on ccs0" xe.err &&
	test_expect_code 3 trace2stats --strict --gate "gpu.busy_pct > 0" xe.txt &&
	json_of v3d <<-EOF &&
	0 oldpush a/1 fence=1 ring=v3d_cpu
	0 oldrun a/1 fence=1 ring=v3d_cpu
	10 oldpush b/1 fence=2 ring=v3d_render comm=game
	10 oldrun b/1 fence=2 ring=v3d_render
	500 event v3d:v3d_reset_begin dev=0
	600 olddone fence=1
	600 olddone fence=2
	700 event v3d:v3d_reset_begin dev=0
	EOF
	grep "request 2/1 of game was running on v3d_render" v3d.err && grep "none of the" v3d.err
'

test_expect_success 'requests that park an idle engine are no loss, and leave prompt ends prompt' '
	cat >script <<-EOF &&
	0 add 5/9
	10 signal 5/9
	20 retire 5/9
	100 add 7/2
	200 signal 7/2
	210 retire 7/2
	220 signal 5/10
	300 add 7/4
	310 retire 5/10
	350 retire 5/11
	400 signal 7/4
	410 retire 7/4
	500 add 5/12
	600 signal 5/12
	EOF
	json_of parks <script &&
	figure_is parks.json "[.input.suspected_loss, (.engines.rcs0 | .prompt_end_pct, .certainty.latency)]" "[0,100,null]" &&
	grep -v "^2[12]0" script | json_of busy && figure_is busy.json .input.suspected_loss 2
'

test_expect_success 'the fence events of Linux 4.9 are read' '
	generate --kernel amdgpu >new.txt && sed s/dma_fence/fence/g new.txt >old.txt &&
	trace2stats --csv new.txt >expect && trace2stats --csv old.txt >actual && test_cmp expect actual
'

test_done
