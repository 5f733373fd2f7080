#!/bin/sh
test_description='the causes of requests, and the chains of their blockers'
. "$(dirname "$0")/lib.sh"

row='.reports.slowest[] | select(.ctx == 9)'
chain='[.blocked_by | recurse(.blocked_by; . != null) | [.comm, .ctx, .engine]]'

test_expect_success 'a chain within the client takes the causes of the request at its end' '
	json_of own --report=slowest <<-\EOF &&
	0 push 3/1 ring=copy comm=other tid=7
	0 run 3/1 ring=copy
	100 push 5/1 ring=copy
	110 run 5/1 ring=copy
	100 push 9/1
	100 dep 9/1 on=5/1
	400 done 3/1
	600 done 5/1
	630 run 9/1
	1100 done 9/1
	EOF
	figure_is own.json "$row | [.causes, $chain]" \
		"[{\"gpu\":670000,\"gpu_contention\":300000,\"driver\":30000},[[\"app\",5,\"copy\"]]]"
'

test_expect_success 'one that leaves it is a dependency on its root, on any engine' '
	json_of across --report=slowest,causes --engine gfx --request 9/1 <<-\EOF &&
	0 push 3/1 ring=decode comm=mpv tid=7
	0 run 3/1 ring=decode
	0 push 5/1 ring=copy comm=shell tid=8
	0 dep 5/1 on=3/1
	0 push 9/1
	0 dep 9/1 on=5/1
	0 push 9/2
	800 done 3/1
	800 run 5/1 ring=copy
	900 done 5/1
	900 run 9/1
	900 run 9/2
	1000 done 9/1
	1100 done 9/2
	EOF
	links="[[\"shell\",5,\"copy\"],[\"mpv\",3,\"decode\"]]" &&
	figure_is across.json "[$row | $chain]" "[$links,$links]" &&
	figure_is across.json ".request[0] | [.causes, $chain]" "[{\"gpu\":100000,\"dependency\":900000},$links]" &&
	figure_is across.json "[.reports.causes[] | [.cause, .culprit, .total_ns]]" \
		"[[\"dependency\",\"mpv\",1600000],[\"gpu\",null,300000],[\"dependency\",\"shell\",200000]]" &&
	figure_is across.json "[.findings[].code]" "[\"client_limits\"]" &&
	trace2stats --request 9/1 across.txt | tr "\n" " " | grep "blocked by shell.s 5/1 on copy, that by mpv.s 3/1 on decode"
'

test_expect_success 'a foreign fence goes by its timeline' '
	json_of foreign --report=slowest,causes <<-\EOF &&
	0 push 9/1
	0 dep 9/1 on=77/4
	500 event dma_fence:dma_fence_signaled driver=v4l2 timeline=camera context=77 seqno=4
	500 run 9/1
	600 done 9/1
	EOF
	figure_is foreign.json "[($row | $chain), .reports.causes[0].culprit]" "[[[\"camera\",77,null]],\"camera\"]"
'

test_expect_success 'a request from before the trace may be of any client, so the cause is unknown' '
	json_of named --report=slowest <<-\EOF &&
	0 push 9/1
	0 dep 9/1 on=5/1
	500 done 5/1
	500 event dma_fence:dma_fence_signaled driver=drm_sched timeline=copy context=5 seqno=1
	500 run 9/1
	600 done 9/1
	EOF
	figure_is named.json "$row | [.causes, $chain]" "[{\"gpu\":100000,\"unknown\":500000},[[null,5,null]]]" &&
	json_of addressed --report=slowest <<-\EOF &&
	0 oldpush 9/1 fence=a0
	0 olddep 9/1 on=5/1 fence=b0
	500 olddone fence=b0
	500 event dma_fence:dma_fence_signaled driver=drm_sched timeline=copy context=5 seqno=1
	500 oldrun 9/1 fence=a0
	600 olddone fence=a0
	EOF
	figure_is addressed.json ".reports.slowest[0].causes" "{\"gpu\":100000,\"unknown\":500000}" &&
	script() {
		printf "%s\n" "0 add 9/1" "500 signal $1" "500 submit 9/1" "500 execute 9/1" "600 signal 9/1" \
			"700 add 5/2" "700 submit 5/2" "700 execute 5/2" "800 signal 5/2"
	} &&
	script 5/1 | json_of request --report=slowest &&
	figure_is request.json "$row | .causes" "{\"gpu\":100000,\"unknown\":500000}" &&
	script 77/1 | json_of fence --report=slowest &&
	figure_is fence.json "$row | .causes" "{\"gpu\":100000,\"dependency\":500000}"
'

test_expect_success 'a scheduled fence belongs to its job, whether or not its signal is traced' '
	cat >steps <<-\EOF &&
	0 push 5/1 comm=mpv tid=7
	0 push 9/1
	0 dep 9/1 on=5/1
	5 blocked 9/1 on=4/1
	500 run 5/1
	500 event dma_fence:dma_fence_signaled driver=drm_sched timeline=gfx context=4 seqno=1
	505 run 9/1
	550 done 5/1
	600 done 9/1
	EOF
	json_of signalled --report=slowest <steps &&
	figure_is signalled.json "$row | [.causes.dependency, .blocked_by.comm]" "[500000,\"mpv\"]" &&
	grep -v context=4 steps | json_of silent --report=slowest &&
	figure_is silent.json "$row | [.causes.dependency, .blocked_by.comm]" "[500000,\"mpv\"]" &&
	sed 1d steps | json_of early --report=slowest &&
	figure_is early.json "$row | [.causes.dependency, .causes.unknown]" "[null,550000]"
'

test_expect_success 'a blocker keeps its client when its signal follows the event that ended it' '
	blocked_after() {
		printf "%s\n" "$@" "501 signal 5/1" "505 submit 9/1" "505 execute 9/1" "600 signal 9/1" |
			json_of late --report=slowest &&
		figure_is late.json "$row | [.causes.dependency, .blocked_by.comm]" "[490000,\"mpv\"]"
	} &&
	blocked_after "0 add 5/1 engine=2:0 comm=mpv tid=7" "0 submit 5/1 engine=2:0" "0 in 5/1 engine=2:0" \
		"10 add 9/1" "500 out 5/1 engine=2:0 completed?=1" &&
	blocked_after "0 push 5/1 comm=mpv tid=7" "0 run 5/1" "10 add 9/1" "500 done 5/1" &&
	init="0 event dma_fence:dma_fence_init driver=drm_sched timeline=gfx" &&
	blocked_after "$init context=4 seqno=1 comm=mpv tid=7" "$init context=5 seqno=1 comm=mpv tid=7" \
		"0 oldpush 3/7 fence=b0 comm=mpv tid=7" "0 oldrun 3/7 fence=b0" "10 add 9/1" "500 olddone fence=b0"
'

test_expect_success 'on i915 the blocker is the fence signalled just before the submit, as an estimate' '
	script() {
		printf "%s\n" "0 add 3/1 engine=2:0 comm=mpv tid=7" "0 submit 3/1 engine=2:0" "0 execute 3/1 engine=2:0" \
			"10 add 9/1" "$1 signal 3/1" "905 submit 9/1" "905 execute 9/1" "1000 signal 9/1"
	} &&
	script 900 | json_of near --report=slowest &&
	figure_is near.json "$row | [.causes, .blocked_by.comm, .certainty.blocked_by]" \
		"[{\"gpu\":95000,\"dependency\":890000,\"driver\":5000},\"mpv\",\"estimate\"]" &&
	script 300 | json_of far --report=slowest &&
	figure_is far.json "$row | [.causes, .blocked_by]" "[{\"gpu\":95000,\"unknown\":895000},null]"
'

test_expect_success 'what the trace cannot tell is unknown, with a hint' '
	printf "%s\n" "0 push 9/1" "400 run 9/1" "500 done 9/1" | json_of unsplit --report=slowest,causes &&
	figure_is unsplit.json "$row | .causes" "{\"gpu\":100000,\"unknown\":400000}" && grep "dependency events" unsplit.err &&
	printf "%s\n" "0 add 9/1" "500 signal 9/1" | json_of bound --report=slowest &&
	figure_is bound.json "$row | [.causes, .certainty.causes]" "[{\"gpu\":500000},\"estimate\"]" &&
	printf "%s\n" "0 add 9/1" "200 add 8/1 comm=other tid=7" "300 signal 8/1" "500 signal 9/1" | json_of shared --report=slowest &&
	figure_is shared.json "$row | .causes" "{\"gpu\":200000,\"unknown\":300000}" &&
	printf "%s\n" "0 push 9/1" "0 run 9/1" "200 lost 5" "500 done 9/1" | json_of lost --report=slowest &&
	figure_is lost.json "$row | .causes" "{\"unknown\":500000}"
'

test_done
