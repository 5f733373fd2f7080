#!/bin/sh
test_description='the DRM scheduler, amdgpu and Xe, and more than one GPU'
. "$(dirname "$0")/lib.sh"

test_expect_success 'a run is a dispatch, not a start' '
	json_of named <<-EOF &&
	0 push 7/1
	10 run 7/1
	20 push 8/1
	30 run 8/1
	110 done 7/1
	310 done 8/1
	EOF
	figure_is named.json ".engines.gfx | [.accuracy, .queued.total_ns, .runnable.total_ns, .execute.total_ns, .wait_pct]" \
		"[\"inferred\",20000,80000,300000,null]"
'

test_expect_success 'a fence address is reused, and an entity gets a small number' '
	json_of old <<-EOF &&
	0 oldpush a0/1 fence=f0
	0 oldrun a0/1 fence=f0
	100 olddone fence=f0
	200 oldpush b0/2 fence=f0
	200 oldrun b0/2 fence=f0
	500 olddone fence=f0
	600 oldpush a0/9 fence=f0
	600 oldrun a0/9 fence=f0
	650 olddone fence=f0
	EOF
	trace2stats --csv old.txt | cut -d, -f2,3,12 >actual &&
	printf "%s\n" ctx,seqno,execute_ns 1,1,100000 2,2,300000 1,9,50000 >expect &&
	test_cmp expect actual &&
	figure_is old.json .input.suspected_loss 0
'

test_expect_success 'amdgpu alone is read in both forms, and counts once beside the scheduler' '
	for form in "sched_job=1, timeline=gfx, context=7, seqno=1" "timeline=gfx, fence=7:1"; do
		cat >alone.txt <<-EOF &&
		app 42 [000] 1.000000: amdgpu:amdgpu_cs_ioctl: $form, ring_name=ffff91cb1ab1bdd0, num_ibs=1
		gfx 9 [000] 1.000010: amdgpu:amdgpu_sched_run_job: $form, ring_name=ffff91cb1ab1bdd0, num_ibs=1
		gfx 9 [000] 1.000011: dma_fence:dma_fence_signaled: driver=drm_sched timeline=gfx context=6 seqno=1
		gfx 9 [000] 1.000110: dma_fence:dma_fence_signaled: driver=drm_sched timeline=gfx context=7 seqno=1
		EOF
		printf "%s\n" "0 push 7/1" "10 run 7/1" "110 done 7/1" | trace | cat alone.txt - >both.txt &&
		for input in alone.txt both.txt; do
			trace2stats --json $input >amdgpu.json &&
			figure_is amdgpu.json ".engines | map_values([.requests, .busy_ns])" "{\"gfx\":[1,100000]}" || return 1
		done
	done
'

test_expect_success 'a job with no end is charged nothing: partial if overtaken, else unfinished' '
	json_of endless <<-EOF &&
	0 push 7/1
	0 run 7/1
	100 push 8/1
	100 run 8/1
	200 done 8/1
	300 push 9/1
	300 run 9/1
	3000000 push 8/2
	EOF
	figure_is endless.json ".engines.gfx | [.busy_ns, .requests, .partial, .unfinished]" "[100000,1,1,2]" &&
	grep "request 9/1 .*hang" endless.err
'

test_expect_success 'a job that has run for under a second is no hang' '
	printf "%s\n" "0 push 7/1" "0 run 7/1" "999000 push 7/2" | json_of young &&
	! grep hang young.err
'

test_expect_success 'a job that outlasts the look-ahead is charged in full, and a hung one never' '
	{
		printf "%s\n" "0 push 7/1" "0 run 7/1" "0 push 6/1 ring=hung" "0 run 6/1 ring=hung" &&
		seq 1 30000 | awk "{ t = \$1 * 1000; print t, \"push 8/\" \$1, \"ring=sdma\"
			print t, \"run 8/\" \$1, \"ring=sdma\"; print t + 100, \"done 8/\" \$1 }" &&
		printf "%s\n" "40000000 done 7/1" "50000000 push 7/2"
	} | json_of long --report=overlap &&
	figure_is long.json "[(.engines | map_values(.busy_ns)), .gpu.busy_ns, .reports.overlap[0].overlap_ns]" \
		"[{\"gfx\":40000000000,\"sdma\":3000000000},40000000000,3000000000]"
'

test_expect_success 'an Xe queue is placed on its engine, whatever its name suggests' '
	json_of xe <<-EOF &&
	0 oldpush a0/1 fence=f0 ring=vcs0
	10 oldrun a0/1 fence=f0 ring=vcs0 tid=9
	10 oldrun b0/1 fence=f1 ring=vcs5 tid=8
	11 place 1:0x2 guc=0 tid=9
	12 place 1:0x3 guc=5 tid=8
	110 olddone fence=f0
	310 olddone fence=f1
	EOF
	figure_is xe.json "[(.engines | map_values(.busy_ns)), .warnings]" "[{\"vcs-any\":300000,\"vcs1\":100000},[]]"
'

test_expect_success 'without queue events, Xe jobs go to vcs-any with a warning' '
	grep -v xe_exec xe.txt | trace2stats --json >unplaced.json 2>err &&
	figure_is unplaced.json ".engines | keys" "[\"vcs-any\"]" &&
	grep xe_exec_queue_s err
'

test_expect_success 'Xe jobs that end as they run get a warning; a quick amdgpu job does not' '
	json_of instant <<-EOF &&
	0 push 7/1 ring=ccs3
	10 run 7/1 ring=ccs3 tid=9
	11 place 5:0x1 guc=3 tid=9
	25 done 7/1 tid=9
	EOF
	grep "ccs0 may be far busier.*long-running" instant.err &&
	printf "%s\n" "0 push 7/1" "10 run 7/1" "12 done 7/1" | json_of quick &&
	test_must_be_empty quick.err
'

test_expect_success 'that warning outlives the memory of its context' '
	seq 10 30000 | awk "{ print \$1 * 1000, \"run\", \$1 \"/1 ring=bcs0\"; print \$1 * 1000 + 500, \"done\", \$1 \"/1\" }" |
		trace | cat instant.txt - | trace2stats >out 2>err &&
	grep "ccs0 may be far busier" err
'

test_expect_success 'one quick Xe job among slow ones gets no warning' '
	json_of mixed <<-EOF &&
	0 run 7/1 ring=rcs3
	1 place 0:0x1 guc=3
	8 done 7/1 tid=0
	100 run 7/2 ring=rcs3
	600 done 7/2 tid=0
	EOF
	test_must_be_empty mixed.err
'

test_expect_success 'Xe is read from its own job events alone' '
	job="dev=0000:00:02.0, fence=0xffff10, seqno=4294967169, lrc_seqno=4294967169, guc_id=4, error=0" &&
	cat >own.txt <<-EOF &&
	app 42 [000] 1.000000: xe:xe_sched_job_exec: $job
	kworker 9 [000] 1.000010: xe:xe_sched_job_run: $job
	kworker 9 [000] 1.000010: xe:xe_exec_queue_submit: dev=0000:00:02.0, 3:0x1, gt=0, width=1, guc_id=4, flags=0x0
	swapper 0 [000] 1.000510: xe:xe_hw_fence_signal: dev=0000:00:02.0, ctx=0x29, fence=0xffff10, seqno=4294967169
	EOF
	trace2stats --json own.txt >own.json &&
	figure_is own.json ".engines | map_values(.busy_ns)" "{\"bcs0\":500000}"
'

test_expect_success 'GPUs stay apart, each with its own accuracy' '
	json_of gpus <<-EOF &&
	0 job 7/1 us=100
	100 add 8/1 dev=1
	100 push 9/1
	100 run 9/1
	300 signal 8/1
	400 done 9/1
	EOF
	figure_is gpus.json ".engines | map_values([.accuracy, .busy_ns])" \
		"{\"0000:03:00.0/gfx\":[\"inferred\",300000],\"card0/rcs0\":[\"measured\",100000],\"card1/rcs0\":[\"upper-bound\",200000]}"
'

test_expect_success 'account/ knows no driver by name' '
	! grep -rniE "\b(i915|amdgpu|xe|guc)\b" "$ROOT/account"
'

test_done
