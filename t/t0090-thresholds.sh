#!/bin/sh
test_description='the thresholds of the manual, each from both sides'
. "$(dirname "$0")/lib.sh"

# gives FILTER EXPECTED [OPTION...]: of the script on standard input, which may be in any order.
gives() {
	filter=$1 expected=$2 && shift 2 &&
		sort -ns | json_of run "$@" && figure_is run.json "$filter" "$expected"
}

# tells true|false CODE [OPTION...]: whether that script gets this warning or finding.
tells() {
	expected=$1 code=$2 && shift 2 &&
		gives "any(.warnings[], .findings[]?; .code == \"$code\")" "$expected" "$@"
}

# in_turn FIRST_US LATER_US COUNT: i915 requests of one context and of those lengths, 10 ms apart.
in_turn() {
	seq "$3" | awk -v first="$1" -v later="$2" '{ print (NR - 1) * 10000, "job 7/" NR, "us=" (NR > 1 ? later : first) }'
}

# job NAME PUSH_US RUN_US DONE_US [KEY=VALUE...]: a scheduler job that depends on nothing.
job() {
	printf '%s\n' "$2 push $1 $5 $6 $7" "$2 dep $1 on=${1%/*}/0" "$3 run $1 $5 $6 $7" "$4 done $1"
}

# frames COUNT LAST_US [LAST_GPU_US]: that many frames of 10 ms with a job of 2 ms, and one more.
frames() {
	for i in $(seq "$1"); do
		us=$(((i - 1) * 10000))
		echo "$us mark frame" && job "5/$i" $((us + 1)) $((us + 1)) $((us + 2001))
	done
	us=$(($1 * 10000))
	echo "$us mark frame" && job "5/$(($1 + 1))" $((us + 1)) $((us + 1)) $((us + 1 + ${3:-2000}))
	echo "$((us + $2)) mark frame"
}

test_expect_success 'a frame is late above 1.5 times its target' '
	frames 10 15000 | gives .frames.app.late 0 --report=frames &&
	frames 10 15001 | gives .frames.app.late 1 --report=frames
'

test_expect_success 'within a tenth of the median, a late frame takes its largest cause' '
	cause=".frames.app.late_frames[0].cause" &&
	frames 10 11000 3000 | gives "$cause" "\"outside_gpu\"" --frame-target 5ms &&
	frames 10 11001 3001 | gives "$cause" "\"gpu\"" --frame-target 5ms
'

test_expect_success 'the 1% low is the rate of the slowest hundredth' '
	frames 198 40000 | gives ".frames.app.low_1pct_fps | round" 25 --report=frames &&
	frames 199 40000 | gives ".frames.app.low_1pct_fps | round" 40 --report=frames
'

# hogs EXTRA_US: ten tasks keep the last frame from its CPU for 2 ms each, and the last for more.
hogs() {
	previous=app:42
	for tid in $(seq 100 109); do
		echo "$((103000 + (tid - 100) * 2000)) event sched:sched_switch $previous [120] R ==> hog:$tid [120]"
		previous=hog:$tid
	done
	echo "$((123000 + $1)) event sched:sched_switch $previous [120] R ==> app:42 [120]"
	frames 10 30000
}

test_expect_success 'a culprit accounts for over a tenth of its cause' '
	blame=".frames.app.late_frames[0] | [.cause, .culprit.tid]" &&
	hogs 0 | gives "$blame" "[\"cpu_contention\",null]" --report=frames &&
	hogs 1 | gives "$blame" "[\"cpu_contention\",109]" --report=frames
'

# beside RING RUN_US DONE_US: a job is pushed at 100 us, while another client's runs until 1 ms.
beside() {
	job 3/1 0 0 1000 "ring=$1" comm=other tid=7 && job 9/1 100 "$2" "$3" "ring=$1"
}

test_expect_success 'jobs that run side by side do not hold each other up' '
	row=".reports.slowest[] | select(.ctx == 9)" &&
	beside gfx 100 1500 | gives "$row | [.causes, [.behind[].comm]]" \
		"[{\"gpu\":500000,\"gpu_contention\":900000},[\"other\"]]" --report=slowest &&
	beside pan_js 100 1500 | gives "$row | [.causes, .behind]" "[{\"gpu\":1400000},[]]" --report=slowest &&
	beside pan_js 400 1500 | gives "$row | .causes" "{\"gpu\":1100000,\"driver\":300000}" --report=slowest
'

# signalled_at US: an i915 request is submitted at 900 us, after another client's signal.
signalled_at() {
	printf '%s\n' "0 add 3/1 engine=2:0 comm=mpv tid=7" "0 submit 3/1 engine=2:0" "0 execute 3/1 engine=2:0" \
		"10 add 9/1" "$1 signal 3/1" "900 submit 9/1" "900 execute 9/1" "1000 signal 9/1"
}

test_expect_success 'on i915, a blocker was signalled within 200 us before the submit' '
	blocker=".reports.slowest[] | select(.ctx == 9) | .blocked_by.comm" &&
	signalled_at 700 | gives "$blocker" "\"mpv\"" --report=slowest &&
	signalled_at 699 | gives "$blocker" null --report=slowest
'

# retired LATE: 100 requests on an upper bound, of which so many end only at their retire.
retired() {
	seq 100 | awk -v late="$1" '{
		print $1 * 1000, "add 7/" $1
		if ($1 > late) print $1 * 1000 + 100, "signal 7/" $1
		print $1 * 1000 + 200, "retire 7/" $1
	}'
}

test_expect_success 'under 80% of prompt ends get a warning' '
	retired 20 | tells false loose_bound && retired 21 | tells true loose_bound
'

test_expect_success 'a doubt counts once it touches over 1% of the requests' '
	doubts="any(.engines.rcs0.doubts[]; . == \"late_ends\")" &&
	retired 1 | gives "$doubts" false && retired 2 | gives "$doubts" true
'

# without_adds SEQNOS: 100 jobs, of which those that the pattern matches lack their push.
without_adds() {
	for i in $(seq 100); do job "5/$i" "${i}000" "${i}000" "${i}500"; done | grep -vE "(push|dep) 5/($1) "
}

test_expect_success 'suspected loss in over 1% of the requests is damage' '
	loss="[.input.suspected_loss, .input.damaged]" &&
	without_adds 30 | gives "$loss" "[1,false]" && without_adds "30|60" | gives "$loss" "[2,true]"
'

# skipping COUNT: an entity's jobs up to Linux 6.16, whose ids skip that many halfway.
skipping() {
	seq 20 | awk -v count="$1" '{
		job = "a/" $1 + ($1 > 10) * count " fence=1"
		print $1 * 1000, "oldpush", job; print $1 * 1000, "oldrun", job; print $1 * 1000 + 500, "olddone", job
	}'
}

test_expect_success 'over 16 job ids in a row that never turn up are lost jobs' '
	skipping 16 | gives .input.suspected_loss 0 && skipping 17 | gives .input.suspected_loss 17
'

# unended US: a job is run and does not end, and the trace ends so much later.
unended() {
	job 5/1 0 0 100 && job 5/2 1000 1000 0 | grep -v "done" && echo "$((1000 + $1)) mark end"
}

test_expect_success 'a job may have hung once it is a second old' '
	unended 999999 | tells false hung_request && unended 1000001 | tells true hung_request
'

# starved READY_US PERIOD_US: ten jobs, each of which waits on an idle ring and then fills its period.
starved() {
	for i in $(seq 0 9); do job "5/$((i + 1))" $((i * $2)) $((i * $2 + $1)) $((i * $2 + $2)); done
}

test_expect_success 'idle while ready is a finding from 5% of the window, and over 100 us a request' '
	starved 499 10000 | tells false idle_while_ready && starved 500 10000 | tells true idle_while_ready &&
	starved 100 1000 | tells false idle_while_ready && starved 101 1000 | tells true idle_while_ready
'

# behind COUNT WAIT_US OWN_US: each of a client's jobs waits for one of another client.
behind() {
	for i in $(seq "$1"); do
		us=$((i * 10000))
		job "3/$i" $us $us $((us + $2)) comm=other tid=7 && job "9/$i" $us $us $((us + $2 + $3))
	done
}

test_expect_success 'a client is behind others for over half its latency, and 2 ms for each of five' '
	behind 5 2000 1999 | tells true behind_others && behind 5 2000 2000 | tells false behind_others &&
	behind 5 1999 100 | tells false behind_others && behind 4 2000 100 | tells false behind_others
'

test_expect_success 'a warm-up is reported over 1.2 times the later median, from five requests' '
	count=".reports.warmup | length" &&
	in_turn 1200 1000 5 | gives "$count" 0 --report=warmup &&
	in_turn 1201 1000 5 | gives "$count" 1 --report=warmup &&
	in_turn 1201 1000 4 | gives "$count" 0 --report=warmup
'

test_expect_success 'it is a finding over 1.5 times the longest later one, if it raises the mean by 10%' '
	in_turn 1500 1000 5 | tells false warm_up && in_turn 1501 1000 5 | tells true warm_up &&
	in_turn 1999 1000 10 | tells false warm_up && in_turn 2000 1000 10 | tells true warm_up
'

# at MHZ COUNT LENGTH_US: that many requests, at that frequency.
at() {
	echo "0 freq $1" && in_turn "$3" "$3" "$2"
}

test_expect_success 'a warning comes when request counts differ by over 10%, or frequencies by over 5%' '
	at 1000 100 1000 | json_of base &&
	at 1000 110 1000 | tells false different_work --baseline base.json &&
	at 1000 111 1000 | tells true different_work --baseline base.json &&
	at 1050 100 1000 | tells false different_frequency --baseline base.json &&
	at 1051 100 1000 | tells true different_frequency --baseline base.json
'

EXECUTE='[.changes[] | select(.metric == "rcs0.execute.mean_ns") | .is_cause]'

test_expect_success 'with single runs, a figure has changed once it moves by 5%' '
	at 1000 100 1049 | gives "$EXECUTE" "[]" --baseline base.json &&
	at 1000 100 1050 | gives "$EXECUTE" "[true]" --baseline base.json
'

test_expect_success 'jobs that are longer only through the frequency are no cause' '
	at 500 100 2000 | gives "$EXECUTE" "[false]" --baseline base.json &&
	figure_is run.json ".changes[0].metric" "\"gpu.mean_busy_mhz\"" &&
	at 500 100 3000 | gives "$EXECUTE" "[true]" --baseline base.json
'

# runs FOLDER LENGTH_US...: a run of one request for each length.
runs() {
	folder=$1 && shift && mkdir "$folder" &&
		for us; do in_turn "$us" 0 1 | trace >"$folder/$us"; done
}

test_expect_success 'a gate on four runs a side fails at p = 0.029, and passes as noise at p = 0.057' '
	runs before 1000 1100 1200 1300 && runs apart 1299 1310 1320 1900 && runs mixed 1298 1299 1320 1900 &&
	set -- --gate "rcs0.execute.mean_ns <= base" --baseline before &&
	test_expect_code 1 trace2stats "$@" --current apart >out 2>err &&
	trace2stats --json "$@" --current mixed >out 2>err && figure_is out "[.warnings[].code]" "[\"within_noise\"]"
'

test_done
