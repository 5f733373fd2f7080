#!/bin/sh
test_description='how sure each figure is, in every output and in gates'
. "$(dirname "$0")/lib.sh"

# Two clients on a kernel that shows only adds and ends: 50% busy at most.
trace >stock.txt <<'EOF'
0 add 7/1 comm=game
100 add 8/1 comm=shell tid=43
300 signal 7/1
400 signal 8/1
900 add 7/2 comm=game
1000 signal 7/2
EOF
trace >coalesced.txt <<'EOF'
0 add 7/1
0 submit 7/1
0 add 7/2
0 submit 7/2
0 add 7/3
0 submit 7/3
0 in 7/3
900 out 7/3
EOF
printf '%s\n' '0 push 9/1' '100 run 9/1' '1000 done 9/1' | trace >jobs.txt
echo '0 job 7/1 us=1000' | trace >exact.txt

test_expect_success 'exact figures have empty maps, and no signs' '
	trace2stats --json=exact.json exact.txt >out && ! grep -e "[~]" -e ≤ -e ≥ out &&
	figure_is exact.json "[.engines.rcs0, .gpu, .classes.rcs, .clients[0] | .certainty]" "[{},{},{},\"exact\"]"
'

test_expect_success 'without dispatches, busy time is a bound and clients are estimates' '
	trace2stats --json=stock.json stock.txt >out &&
	figure_is stock.json ".engines.rcs0.certainty | [.busy_pct, .idle_pct, .execute, .latency, .queued]" \
		"[\"at-most\",\"at-least\",\"estimate\",null,null]" &&
	figure_is stock.json "[.gpu.certainty.busy_ns, .classes.rcs.certainty.busy_pct, .clients[].certainty]" \
		"[\"at-most\",\"at-most\",\"estimate\",\"estimate\"]" &&
	grep -E "^rcs0 +3 +≤50.0% +≥50.0%" out && grep -E "^game .* ~400 us" out
'

test_expect_success 'with --comm, a sum of estimates is no bound' '
	trace2stats --json --comm shell stock.txt >comm.json &&
	figure_is comm.json ".engines.rcs0.certainty | [.busy_pct, .idle_pct]" "[\"estimate\",\"at-least\"]"
'

test_expect_success 'a doubt counts once it touches over 1% of the requests' '
	for late in 1 2; do
		seq 1 100 | awk -v late=$late "{ print \$1 * 100, \"add 7/\" \$1
			print \$1 * 100 + 50, (\$1 > late ? \"signal\" : \"retire\"), \"7/\" \$1 }" |
		json_of late$late || return 1
	done &&
	figure_is late1.json .engines.rcs0.certainty.latency null &&
	figure_is late2.json .engines.rcs0.certainty.latency "\"at-most\""
'

test_expect_success 'coalesced requests share their run evenly, and the CSV says so' '
	trace2stats --csv coalesced.txt | cut -d, -f3,12,16 >actual &&
	cat >expect <<-\EOF &&
	seqno,execute_ns,certainty
	1,300000,runnable:estimate execute:estimate latency:at-most
	2,300000,runnable:estimate execute:estimate latency:at-most
	3,300000,runnable:estimate execute:estimate latency:at-most
	EOF
	test_cmp expect actual
'

test_expect_success 'none of them gets time from before its own dispatch' '
	printf "%s\n" "0 add 7/1" "0 submit 7/1" "0 in 7/1" "800 add 7/2" "800 submit 7/2" "800 in 7/2" "900 out 7/2" |
	json_of lengthened &&
	figure_is lengthened.json ".engines.rcs0.execute | [.p50_ns, .max_ns]" "[100000,800000]"
'

test_expect_success 'one notify for two requests is a shared end too' '
	printf "%s\n" "0 add 7/1" "0 add 7/2" "0 submit 7/1" "0 submit 7/2" "0 in 7/1 global=1" "0 in 7/2 global=2" \
		"600 notify 2" "600 out 7/2" | json_of notified &&
	figure_is notified.json ".engines.rcs0 | [.execute.max_ns, .doubts]" "[300000,[\"shared_ends\"]]"
'

test_expect_success 'jobs that end out of order make estimates of execute time and clients' '
	printf "%s\n" "0 push 9/1" "0 run 9/1" "0 push 8/1" "10 run 8/1" "500 done 8/1" "900 done 9/1" | json_of overtaken &&
	figure_is overtaken.json "[(.engines.gfx.certainty | .execute, .runnable, .busy_pct), .clients[0].certainty]" \
		"[\"estimate\",\"estimate\",null,\"estimate\"]" &&
	trace2stats --json=jobs.json jobs.txt >out &&
	figure_is jobs.json ".engines.gfx.certainty | [.execute, .queued, .runnable]" "[null,\"at-most\",\"at-least\"]"
'

test_expect_success 'reports, Markdown, JUnit and Perfetto carry the signs' '
	trace2stats --report=all --markdown=out.md --junit=out.xml --perfetto=events.json stock.txt >out 2>err &&
	grep -E "^rcs0 +execute +3 +~500 us" out && grep -E "^rcs0 +1.000400 +≥500 us" out &&
	grep "≤50.0%" out.md && grep "rcs0: upper-bound, ≤busy, ~execute" out.xml &&
	jq -e "any(.traceEvents[]; .name == \"thread_name\" and .args.name == \"rcs0: upper-bound, ≤busy, ~execute\")" events.json &&
	jq -e "any(.traceEvents[]; .ph == \"i\" and .cat == \"warning\" and (.name | test(\"freq report\")))" events.json
'

test_expect_success '--request blames nobody where the trace does not show when it was ready' '
	trace2stats --json=request.json --request 8/1 stock.txt >out &&
	figure_is request.json ".request[0].behind" "[]" && ! grep game out
'

while read -r status proven gate; do
	test_expect_success "at most 50% gives $status, proven $proven, for $gate" '
		{ trace2stats --json --gate "rcs0.$gate" stock.txt >verdict.json 2>err || true; } &&
		figure_is verdict.json ".gates[0] | [.status, .proven]" "[\"$status\",$proven]" &&
		if $proven; then ! grep "not proven" err; else grep "not proven.*Record" err; fi
	'
done <<'EOF'
pass true busy_pct <= 60
pass true busy_pct <= 50
fail false busy_pct <= 40
fail false busy_pct < 50
fail true busy_pct >= 60
fail true busy_pct > 50
unknown false busy_pct >= 50
unknown false busy_pct >= 40
unknown false busy_pct == 50
fail true busy_pct == 60
fail false busy_pct == 40
pass true busy_pct != 60
pass true idle_pct >= 40
unknown false idle_pct <= 60
fail true idle_pct <= 40
unknown false execute.mean_ns <= 1s
pass true execute.count == 3
EOF

test_expect_success '--strict takes only what is proven' '
	trace2stats --strict --gate "rcs0.busy_pct <= 60" --gate "client[game].requests == 2" stock.txt >out &&
	refuses 3 "needs proof" --strict --gate "client[game].busy_ns <= 1s" stock.txt &&
	refuses 3 "upper bound" --strict --baseline stock.json --gate "gpu.busy_pct <= base+50%" stock.txt &&
	refuses 3 "upper bound" --strict --gate "classes.rcs.busy_pct >= 5" stock.txt &&
	refuses 3 "estimate" --strict --gate "rcs0.latency.stddev_ns <= 1s" coalesced.txt
'

test_expect_success 'a figure that is surer on one side is unknown, and the others are judged' '
	refuses 3 "record the baseline again" --baseline exact.json --gate "rcs0.execute.mean_ns <= base" coalesced.txt &&
	trace2stats --baseline exact.json --gate "rcs0.busy_ns <= base" coalesced.txt >out
'

test_expect_success 'a run that was stored without certainty judges traces of its own kind' '
	for kernel in $(generate --help | sed -n "/^Kernels/,/^$/s/^  \([^ ]*\).*/\1/p"); do
		generate --seed 1 --duration 50ms --kernel $kernel | grep -vE "_dep:|_unschedulable:" >$kernel.txt &&
		trace2stats --json $kernel.txt >new.json &&
		jq "del(.. | .certainty?, .doubts?)" new.json >old.json &&
		for other in "--baseline old.json $kernel.txt" "--baseline old.json --current old.json"; do
			trace2stats --json $other --gate "*.execute.mean_ns <= base" --gate "*.latency.mean_ns <= base" \
				--gate "gpu.busy_pct <= base" >judged.json 2>err || return 1
		done
	done
'

test_expect_success 'but its percentiles of coalesced requests, which it did not share out, do not compare' '
	trace2stats --json coalesced.txt >new.json &&
	figure_is new.json .engines.rcs0.certainty.runnable_pct "\"estimate\"" &&
	jq "del(.. | .certainty?, .doubts?) | .engines.rcs0.execute.p50_ns = 0" new.json >old.json &&
	trace2stats --baseline old.json --gate "rcs0.execute.mean_ns <= base" coalesced.txt >out &&
	refuses 3 "record a new baseline" --baseline old.json --gate "rcs0.execute.p50_ns <= base" coalesced.txt
'

test_done
