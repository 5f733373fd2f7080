#!/bin/sh
test_description='i915: the second port, requests that move, and waits'
. "$(dirname "$0")/lib.sh"

# waiting_is NAME EXPECTED: each engine's wait_pct in each interval of 500 us.
waiting_is() {
	trace2stats --json --interval 500us "$1.txt" 2>err | jq -s . >intervals.json &&
		figure_is intervals.json 'map([.engines[].wait_pct])' "$2"
}

test_expect_success 'a signal from the second port shows that the first is through' '
	json_of promoted <<-EOF &&
	0 in 7/1
	0 in 8/1 port=1
	0 in 8/2 port=1
	100 signal 7/1
	300 signal 8/1
	700 signal 8/2
	700 out 8/2
	EOF
	figure_is promoted.json ".engines.rcs0 | [.busy_ns, .execute.max_ns]" "[500000,400000]"
'

test_expect_success 'but not while the first port has work' '
	json_of kept <<-EOF &&
	0 in 7/1
	0 in 8/1 port=1
	0 in 8/2 port=1
	300 signal 8/1
	600 out 7/1
	700 out 8/2
	EOF
	figure_is kept.json ".engines.rcs0 | [.busy_ns, .execute.max_ns]" "[700000,600000]"
'

test_expect_success 'the out of a request from before the trace promotes the second port' '
	json_of early <<-EOF &&
	0 in 8/1 port=1
	200 out 7/1
	700 out 8/1
	EOF
	figure_is early.json .engines.rcs0.busy_ns 500000
'

test_expect_success 'a wait whose end was lost counts for nothing, and stops with its request' '
	json_of lost <<-EOF &&
	0 in 7/1
	100 wait_begin 7/1
	400 out 7/1
	600 wait_begin 7/1 tid=43
	700 in 7/2
	800 wait_begin 7/2
	1000 out 7/2
	1000 wait_end 7/2
	EOF
	figure_is lost.json ".engines.rcs0 | [.wait.count, .wait.total_ns, .wait_pct]" "[1,200000,20]" &&
	trace2stats --json --interval 500us lost.txt | tail -1 >last.json &&
	figure_is last.json .engines.rcs0.wait_pct 40
'

test_expect_success 'a thread that begins to wait again has lost the end of its first wait' '
	json_of twice <<-EOF &&
	0 in 7/1
	100 wait_begin 7/1
	200 wait_begin 7/1 tid=43
	300 wait_begin 7/1
	400 wait_end 7/1
	500 wait_end 7/1 tid=43
	1000 add 7/2
	EOF
	figure_is twice.json ".engines.rcs0 | [.wait.count, .wait.total_ns, .wait_pct]" "[2,400000,40]"
'

test_expect_success 'a wait that the end of the trace cuts off takes time, but has no duration' '
	printf "%s\n" "0 job 7/1 us=100" "200 in 7/2" "300 wait_begin 7/2" "400 wait_end 7/2" "600 wait_begin 7/2" "1000 add 7/3" |
		json_of open &&
	figure_is open.json ".engines.rcs0 | [.wait.count, .wait_pct]" "[1,50]"
'

test_expect_success 'a wait moves with its request to another engine' '
	json_of moved <<-EOF &&
	0 add 7/1 engine=2:65534
	0 submit 7/1 engine=2:65534
	0 in 7/1 engine=2:0
	100 wait_begin 7/1 engine=2:65534
	200 out 7/1 engine=2:0 completed?=0
	300 in 7/1 engine=2:1
	900 out 7/1 engine=2:1
	1000 wait_end 7/1 engine=2:65534
	EOF
	figure_is moved.json ".engines | map_values([.busy_pct, .wait_pct, .wait.count, .runnable_pct, .preemptions])" \
		"{\"vcs0\":[20,20,0,10,0],\"vcs1\":[60,70,1,0,1]}" &&
	waiting_is moved "[[40,40],[0,100]]"
'

test_expect_success 'a context that enters another engine leaves the first, and takes its run along' '
	json_of along <<-EOF &&
	0 in 7/1 engine=2:0
	0 in 8/1 engine=2:0 port=1
	300 in 7/2 engine=2:1
	400 out 8/1 engine=2:0
	500 signal 7/1
	1000 out 7/2 engine=2:1
	EOF
	figure_is along.json ".engines | map_values([.busy_ns, .requests])" "{\"vcs0\":[400000,1],\"vcs1\":[700000,2]}"
'

test_expect_success 'a context that moves up to the first port is no longer in the second' '
	printf "%s\n" "0 in 7/1 port=1" "100 in 7/1" "200 in 8/1" "300 out 8/1" "600 in 7/1" "700 out 7/1" | json_of up &&
	figure_is up.json .engines.rcs0.busy_ns 300000
'

test_expect_success 'a request that has left the ports when its successor enters has lost its out' '
	printf "%s\n" "0 in 7/1" "100 in 8/1" "200 out 8/1" "300 in 7/2" "400 out 7/2" | json_of unseen &&
	figure_is unseen.json .input.suspected_loss 1
'

test_expect_success 'a context that is forgotten in its port leaves that port to no other' '
	{
		printf "%s\n" "0 in 1/1" "100 signal 1/1" &&
		seq 2 40000 | awk "{ print \$1 * 100, \"in\", \$1 \"/1 port=1\"; print \$1 * 100 + 10, \"out\", \$1 \"/1\" }"
	} | json_of forgotten &&
	figure_is forgotten.json .engines.rcs0.busy_ns 100000
'

test_expect_success 'a long run moves to another engine as a whole' '
	{ seq 1 100 | awk "{ print \$1, \"in 7/\" \$1, \"engine=2:0\" }" &&
		printf "%s\n" "200 in 7/101 engine=2:1" "1000 signal 7/101"; } | json_of run &&
	figure_is run.json "[.engines[] | .requests, .busy_ns]" "[0,199000,101,800000]"
'

test_expect_success 'a request from before the trace counts once, however late it retires' '
	{ printf "%s\n" "0 add 7/2" "10 in 7/1" "100 out 7/1" "110 in 7/2" "200 out 7/2" &&
		yes "300 freq 5" | head -n 60000 && echo "400 retire 7/1"; } | json_of early &&
	figure_is early.json .engines.rcs0.requests 2
'

test_expect_success 'no number of frequency changes makes intervals run past the window' '
	{ printf "%s\n" "0 job 7/1 us=100" "200 in 7/2" "1000 add 7/3" &&
		seq 5000 105000 | sed "s/\$/ freq 500/"; } | json_of late --interval 10ms &&
	figure_is late.json .window.duration_ns 1000000
'

test_done
