#!/bin/sh
test_description='the events of msm, which time each job by the hardware'
. "$(dirname "$0")/lib.sh"

# A job is flushed at 100 us. It starts 9600 ticks later, which is 500 us, and takes 2 ms.
submit='0 event drm_msm_gpu:msm_gpu_submit id=31 pid=42 ring=0 bos=12 cmds=2'
flush='100 event drm_msm_gpu:msm_gpu_submit_flush id=31 pid=42 ring=0:55 ticks=82463372000'
retired='3000 event drm_msm_gpu:msm_gpu_submit_retired id=31 pid=42 ring=0:55 elapsed=2000000 ns mhz=585 start=82463381600 end=82463420000'
figures='[.gpu.mean_busy_mhz, (.engines[] | .requests, .busy_ns, (.latency.total_ns / 1e3 | round)), .input.damaged]'

test_expect_success 'a job runs from the start to the end that the hardware gives, at its frequency' '
	printf "%s\n" "$submit" "$flush" "$retired" | json_of own &&
	figure_is own.json "$figures" "[585,1,2000000,2600,false]" &&
	figure_is own.json "[.clients[0].comm, (.engines.ring0.runnable.total_ns / 1e3 | round)]" "[\"app\",500]"
'

test_expect_success 'beside the events of the scheduler, of either era, it counts once' '
	for era in "" old; do
		printf "%s\n" "$submit" "0 ${era}push 5/1 ring=ring0 fence=a0" "90 ${era}run 5/1 ring=ring0 fence=a0" "$flush" \
			"2700 ${era}done 5/1 fence=a0" "$retired" | json_of both &&
		figure_is both.json "$figures" "[585,1,2000000,2600,false]" || return 1
	done
'

test_expect_success 'a job that starts between the run and the flush of the next keeps its own times' '
	json_of two <<-\EOF &&
	0 push 5/1 ring=ring0
	1 push 5/2 ring=ring0
	10 run 5/1 ring=ring0
	20 event drm_msm_gpu:msm_gpu_submit_flush id=1 pid=42 ring=0:1 ticks=0
	100 run 5/2 ring=ring0
	140 event drm_msm_gpu:msm_gpu_submit_flush id=2 pid=42 ring=0:2 ticks=2304
	5130 done 5/1
	5200 event drm_msm_gpu:msm_gpu_submit_retired id=1 pid=42 ring=0:1 elapsed=5000000 ns mhz=585 start=1920 end=97920
	5380 done 5/2
	5400 event drm_msm_gpu:msm_gpu_submit_retired id=2 pid=42 ring=0:2 elapsed=250000 ns mhz=585 start=97920 end=102720
	EOF
	figure_is two.json ".engines.ring0.execute | [.p50_ns, .max_ns]" "[250000,5000000]"
'

test_expect_success 'a job may wait for longer than the low half of the clock can tell' '
	printf "%s\n" "$submit" "$flush" "$retired" | sed "s/^3000/5003000/; s/start=82463381600/start=82559381600/" |
	json_of long && figure_is long.json "$figures" "[585,1,2000000,5002600,false]"
'

test_expect_success 'where the start is by another clock, each job runs for its time once the GPU is free' '
	for id in 31 32; do
		printf "%s\n" "$submit" "$flush" "$retired" | sed "s/id=31/id=$id/; s/^3000/6000/; s/start=.*/start=1001920 end=1040320/"
	done | sort -ns | json_of other &&
	figure_is other.json "$figures" "[585,2,4000000,6200,false]" &&
	figure_is other.json ".engines.ring0.certainty | [.latency, .busy_ns]" "[\"at-least\",null]"
'

test_expect_success 'an end that is seen at once leaves no doubt of such a start' '
	printf "%s\n" "$submit" "$flush" "$retired" | sed "s/^3000/2200/; s/start=.*/start=1001920 end=1040320/" | json_of prompt &&
	figure_is prompt.json "$figures" "[585,1,2000000,2100,false]" && figure_is prompt.json .engines.ring0.certainty.latency null
'

test_expect_success 'times that cannot be true leave those of the events' '
	printf "%s\n" "$submit" "$flush" "$retired" | sed s/elapsed=2/elapsed=9/ | json_of odd &&
	figure_is odd.json ".engines.ring0.busy_ns" 2900000
'

test_expect_success 'a change of frequency is read' '
	printf "%s\n" "0 event drm_msm_gpu:msm_gpu_freq_change new_freq=180" "$submit" "$flush" "$retired" |
	json_of changes --report=freq &&
	figure_is changes.json "[.reports.freq.residency[].mhz]" "[585,180]"
'

test_done
