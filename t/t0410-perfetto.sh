#!/bin/sh
test_description='--perfetto'
# shellcheck source=t/lib.sh
. "$(dirname "$0")/lib.sh"

cp "$ROOT/t/browser/preempted.txt" trace

# events_are CONDITION FIELDS EXPECTED: in FIELDS, .at is the time from the trace's start, and
# .track is the name of the event's thread.
events_are() {
	figure_is out.json ".traceEvents |
		(map(select(.name == \"thread_name\") | {(.tid | tostring): (.args.name | split(\": \")[0])}) | add) as \$names |
		map(select($1) | .at = .ts - 1000000 | .track = \$names[.tid | tostring] | [$2]) | sort" "$3"
}

test_expect_success 'slices lie on the track of their engine, and waits on their thread' '
	trace2stats --perfetto trace >out.json &&
	events_are ".cat == \"execute\" and .ph == \"X\" and .args.seqno == 1" ".at, .dur, .name, .track" \
		"[[200,1000,\"7/1\",\"rcs0\"],[1200,2000,\"9/1\",\"rcs0\"],[3300,1000,\"7/1\",\"rcs0\"]]" &&
	events_are ".cat == \"wait\"" ".at, .dur, .track" "[[500,3850,\"game\"]]" &&
	events_are ".name == \"process_labels\"" ".track, .args.labels" "[[\"rcs0\",\"measured\"]]"
'

test_expect_success 'the queued and runnable stages are pairs of asynchronous events' '
	events_are ".cat == \"queued\"" ".at, .ph, .id2.local" \
		"[[0,\"b\",\"0x1\"],[100,\"e\",\"0x1\"],[300,\"b\",\"0x2\"],[400,\"e\",\"0x2\"]]" &&
	events_are ".cat == \"runnable\" and .id2.local == \"0x1\"" ".at, .ph" \
		"[[100,\"b\"],[200,\"e\"],[1200,\"b\"],[3300,\"e\"]]"
'

test_expect_success 'one flow leads from the thread of a request to its first slice' '
	events_are ".cat == \"flow\" and .id == 1" ".at, .ph, .track" "[[0,\"s\",\"game\"],[200,\"f\",\"rcs0\"]]" &&
	events_are ".cat == \"submit\"" ".at, .track" "[[0,\"game\"],[300,\"</script><img>\"],[9000,\"game\"]]"
'

test_expect_success 'counters give the queue depth and the frequency' '
	events_are ".name == \"queue depth\"" ".at, .args.requests" "[[0,1],[200,0],[300,1],[3300,0]]" &&
	events_are ".name == \"frequency\"" ".at, .args.MHz" "[[0,300],[5000,900]]"
'

test_expect_success 'marks and vblanks are instants, and control characters are escaped' '
	events_are ".ph == \"i\"" ".at, .cat" "[[2000,\"vblank\"],[2500,\"mark\"]]" &&
	sed "s/frame/$(printf "a\001\177\302\233b")/" trace >controls &&
	trace2stats --perfetto controls >out.json &&
	grep -F "a\u0001\u007f\u009bb" out.json &&
	jq empty out.json
'

for kernel in 'i915-6.1 --timeslice 1ms' i915-stock xe; do
	test_expect_success "execute slices add up to the execute time: $kernel" '
		generate --ns --kernel $kernel >generated &&
		trace2stats --perfetto=out.json --json=figures.json generated >table &&
		totals=$(jq -cS ".engines | map_values(.execute.total_ns)" figures.json) &&
		figure_is out.json ".traceEvents |
			(map(select(.name == \"process_name\") | {(.pid | tostring): .args.name}) | add) as \$names |
			map(select(.cat == \"execute\") | .engine = \$names[.pid | tostring]) | group_by(.engine) |
			map({(.[0].engine): map(.dur * 1000 | round) | add}) | add" "$totals"
	'
done

test_done
