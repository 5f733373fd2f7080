#!/bin/sh
test_description='the probes that stand in for the low-level tracepoints of i915'
. "$(dirname "$0")/lib.sh"

test_expect_success 'a request that is unsubmitted leaves the engine until it is executed again' '
	json_of preempted <<-\EOF &&
	0 add 1/1 comm=game
	0 submit 1/1
	0 execute 1/1
	100 add 2/1 comm=compositor tid=43
	100 submit 2/1
	100 unsubmit 1/1
	100 execute 2/1
	100 execute 1/1
	130 signal 2/1
	500 signal 1/1
	EOF
	figure_is preempted.json "[.engines.rcs0.accuracy, .engines.rcs0.doubts, [.clients[].busy_ns]]" \
		"[\"inferred\",[\"firmware\"],[470000,30000]]"
'

test_expect_success 'probes without a device are on the card of the tracepoints, whichever comes first' '
	probe="event gpu_probes:i915_request_execute (ffffffffc061b3a4) class=0 instance=0 ctx=1" &&
	for first in "" "0 $probe seqno=1"; do
		printf "%s\n" "$first" "5 signal 1/1" "10 add 1/2 dev=1" "20 $probe seqno=2" "50 signal 1/2" | json_of card &&
		figure_is card.json "[(.engines | keys), .engines.rcs0.latency.total_ns]" "[[\"rcs0\"],40000]" || return 1
	done
'

test_expect_success 'against a baseline without probes, the figures that mean the same are judged' '
	generate --kernel i915-stock | trace2stats --json >stock.json && generate --kernel i915-probes >probes.txt &&
	trace2stats --baseline stock.json --gate "*.requests == base" --gate "*.latency.p99_ns == base" \
		--gate "*.wait.total_ns == base" --gate "client[ffmpeg].requests == base" probes.txt &&
	refuses 3 "differ in the accuracy" --baseline stock.json --gate "rcs0.busy_pct <= base" probes.txt &&
	refuses 3 "differ in the accuracy" --baseline stock.json --gate "rcs0.execute.mean_ns <= base" probes.txt &&
	generate --kernel i915-stock | grep -v signaled | trace2stats --json >late.json 2>err &&
	refuses 3 "differ in the accuracy" --baseline late.json --gate "rcs0.latency.p99_ns <= base" probes.txt
'

test_done
