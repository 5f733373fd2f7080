#!/bin/sh
test_description='--json-timeline'
# shellcheck source=t/lib.sh
. "$(dirname "$0")/lib.sh"

cp "$ROOT/t/browser/preempted.txt" trace

# boxes_are CLASS EXPECTED: the items of a class in out.json, as content, start and end.
boxes_are() {
	figure_is out.json "[.items[] | select(.className == \"$1\") | [.content, .start, .end]] | sort" "$2"
}

test_expect_success 'each stage of a request is an item, and each slice of a preempted one' '
	trace2stats --json-timeline trace >out.json &&
	boxes_are queue "[[\"7/1\",0,100],[\"9/1\",300,400]]" &&
	boxes_are ready "[[\"7/1\",100,200],[\"7/1\",1200,3300],[\"9/1\",400,1200]]" &&
	boxes_are execute "[[\"7/1\",200,1200],[\"7/1\",3300,4300],[\"7/2\",9000,10000],[\"9/1\",1200,3200]]" &&
	boxes_are ctxsave "[[\"7/1\",4300,4400],[\"9/1\",3200,3300]]" &&
	boxes_are wait "[[\"7/1\",500,4350]]" &&
	boxes_are freq "[[\"300 MHz\",0,5000],[\"900 MHz\",5000,10000]]"
'

test_expect_success 'ids are unique, and every group is listed with its accuracy' '
	figure_is out.json "[.items[].id] | unique | length" 14 &&
	figure_is out.json "[.items[].group] | unique" "[\"freq\",\"rcs0\"]" &&
	figure_is out.json "[.groups[] | [.id, .accuracy]]" "[[\"freq\",null],[\"rcs0\",\"measured\"]]" &&
	figure_is out.json .capped false
'

test_expect_success 'items are cut to the window, and count from its start' '
	trace2stats --json-timeline --from +1ms --to +2ms trace >out.json &&
	boxes_are execute "[[\"7/1\",0,200],[\"9/1\",200,1000]]" &&
	boxes_are freq "[[\"300 MHz\",0,1000]]"
'

test_expect_success '--comm keeps the boxes of one client' '
	trace2stats --json-timeline --comm img trace >out.json &&
	boxes_are execute "[[\"9/1\",1200,3200]]"
'

test_expect_success '-x leaves out a kind, and --gpu-timeline adds the union' '
	trace2stats --json-timeline -x queue -x ready --gpu-timeline trace >out.json &&
	boxes_are queue "[]" &&
	boxes_are ready "[]" &&
	boxes_are busy "[[\"busy\",200,4400],[\"busy\",9000,10000]]"
'

test_expect_success 'a capped timeline says so' '
	trace2stats --json-timeline -m 3 trace >out.json &&
	figure_is out.json "[(.items | length), .capped]" "[3,true]" &&
	trace2stats --json-timeline --max-requests 1 trace >out.json &&
	boxes_are execute "[[\"7/1\",200,1200],[\"7/1\",3300,4300]]" &&
	figure_is out.json .capped true
'

test_expect_success 'a window without boxes is still a timeline' '
	grep -v freq_change trace >quiet &&
	trace2stats --json-timeline --from +5ms --to +6ms quiet >out.json &&
	figure_is out.json .items "[]"
'

test_expect_success 'nothing is written when there is no answer' '
	test_expect_code 3 trace2stats --json-timeline </dev/null >out.json &&
	test_must_be_empty out.json
'

for kernel in 'i915-6.1 --timeslice 1ms' i915-4.12 i915-guc i915-stock sched-6.17; do
	test_expect_success "execute items add up to the execute time: $kernel" '
		generate --ns --kernel $kernel >generated &&
		trace2stats --json-timeline=out.json --json=figures.json generated >table &&
		totals=$(jq -cS ".engines | map_values(.execute.total_ns)" figures.json) &&
		figure_is out.json "[.items[] | select(.className == \"execute\")] | group_by(.group) |
			map({(.[0].group): map((.end - .start) * 1000 | round) | add}) | add" "$totals"
	'
done

test_expect_success 'a request that moves between engines has each slice where it ran' '
	generate --ns --timeslice 1ms --virtual >generated &&
	trace2stats --json-timeline=out.json --json generated >figures.json &&
	figure_is out.json "[.items[] | select(.className | IN(\"execute\", \"ctxsave\"))] | group_by(.group) |
		map({(.[0].group): map((.end - .start) * 1000 | round) | add}) | add" \
		"$(jq -cS ".engines | map_values(.busy_ns)" figures.json)"
'

test_done
