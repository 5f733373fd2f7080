#!/bin/sh
test_description='no gate passes on what the trace cannot show'
. "$(dirname "$0")/lib.sh"

# run NAME MICROSECONDS [OPTION...]: ten requests of that length, one every 10 ms, and one of video.
run() {
	run_name=$1 us=$2 && shift 2 &&
		{ seq 10 | awk -v us="$us" '{ print $1 * 10000 - 10000, "job 7/" $1, "us=" us }' &&
			echo '99000 job 8/1 us=1000 engine=2:0 comm=video tid=43'; } | json_of "$run_name" "$@"
}

# gives STATUS PROVEN ARGUMENT...: the verdict of the first gate.
gives() {
	verdict="[\"$1\",$2]" && shift 2 &&
		{ trace2stats --json "$@" >verdict.json 2>err || true; } &&
		figure_is verdict.json '.gates[0] | [.status, .proven]' "$verdict"
}

run whole 1000
printf '%s\n' '0 add 7/1' '400 signal 7/1' '900 add 7/2' '1000 signal 7/2' | json_of stock
printf '%s\n' '0 push 9/1' '100 run 9/1' '1000 done 9/1' | json_of jobs

test_expect_success 'an unproven pass of a fixed limit is unknown, unless it is allowed' '
	for gate in "rcs0.busy_pct >= 20" "rcs0.execute.mean_ns <= 1s" "client[app].busy_ns <= 1s"; do
		refuses 3 "--allow-unproven" --gate "$gate" stock.txt && gives unknown false --gate "$gate" stock.txt &&
		gives unknown false --allow-damaged --gate "$gate" stock.txt &&
		gives pass false --allow-unproven --gate "$gate" stock.txt || return 1
	done
'

test_expect_success 'a baseline with the same doubts goes on judging' '
	gives pass false --baseline stock.json --gate "rcs0.busy_pct <= base+1%" stock.txt &&
	gives fail false --baseline stock.json --gate "rcs0.busy_pct <= base-1%" stock.txt
'

printf '%s\n' '2000 push 9/2' '2000 run 9/2' '9700000 mark later' | trace >hang.lines
echo '500 event v3d:v3d_reset_begin dev=0' | trace >reset.lines
echo '500 event amdkfd:kfd_map_memory_to_gpu_start pasid =32769' | trace >unseen.lines

for flaw in hang reset unseen; do
	test_expect_success "no gate passes beside this, on either side, but one may fail: $flaw" '
		sort -s -k4,4 jobs.txt $flaw.lines >flawed.txt && trace2stats --json flawed.txt >flawed.json 2>err &&
		gate="gfx.latency.max_ns <= 10ms" && gives pass true --gate "$gate" jobs.txt &&
		refuses 3 "--allow-damaged" --gate "$gate" flawed.txt &&
		gives unknown false --allow-unproven --gate "$gate" flawed.txt &&
		gives unknown false --gate "$gate" --current jobs.json --current flawed.json --current jobs.json &&
		gives unknown false --gate "gfx.latency.max_ns <= base" --baseline flawed.json jobs.txt &&
		gives pass false --allow-damaged --gate "$gate" flawed.txt &&
		gives fail false --gate "gfx.latency.max_ns <= 10us" flawed.txt &&
		rm -f good.* && trace2stats --json=good.json --benchstat=good.bench jobs.txt >out && cp good.bench bench &&
		refuses 3 good.json.new --json=good.json --benchstat=good.bench flawed.txt &&
		test_cmp jobs.json good.json && test_cmp flawed.json good.json.new && test_cmp bench good.bench
	'
done

test_expect_success 'every run must keep a fixed limit on a maximum, or on a count of incidents' '
	mkdir five && for name in 1 2 3; do cp whole.json five/$name.json; done &&
	run five/4 8000 && run five/5 7000 && rm five/*.txt five/*.err &&
	jq ".engines.rcs0.unfinished = 1" whole.json >five/2.json &&
	gives fail true --current five --gate "rcs0.execute.max_ns <= 5ms" && figure_is verdict.json ".gates[0].value" 8000000 &&
	gives pass true --current five --gate "rcs0.execute.max_ns <= 8ms" &&
	gives fail true --current five --gate "rcs0.execute.max_ns > 1ms" &&
	gives fail true --current five --gate "rcs0.unfinished == 0" &&
	gives pass true --current five --gate "rcs0.execute.mean_ns <= 5ms"
'

test_expect_success 'against a baseline, no run may go far beyond all of the baseline' '
	gives unknown false --baseline whole.json --current five --gate "rcs0.execute.max_ns <= base+10%" && grep "8.00 ms" err &&
	gives pass true --baseline whole.json --baseline five/5.json --current five --gate "rcs0.execute.max_ns <= base+10%" &&
	gives pass true --baseline whole.json --current five --gate "rcs0.execute.mean_ns <= base+10%"
'

test_expect_success 'a request that is in flight at the end keeps a maximum from passing a limit that it may break' '
	for stuck in "2000 push 8/1" "2000 push 8/1;2000 run 8/1" "2000 push 8/1;2000 run 8/1;950000 done 8/1"; do
		echo "0 push 9/1;100 run 9/1;1000 done 9/1;$stuck;900000 push 7/1 ring=copy;960000 mark end" | tr ";" "\n" | sort -sn |
		json_of stuck --to 1.9 && figure_is stuck.json .engines.gfx.in_flight_ns 898000000 &&
		for stage in latency execute; do
			gives unknown false --gate "gfx.$stage.max_ns <= 10ms" --to 1.9 stuck.txt && grep "in flight for 898 ms" err &&
			gives pass true --gate "gfx.$stage.max_ns <= 900ms" --current stuck.json &&
			gives pass true --gate "gfx.$stage.mean_ns <= 10ms" --current stuck.json || return 1
		done || return 1
	done &&
	printf "%s\n" "0 job 7/1 us=500" "1000 add 7/2" "900000 job 8/1 us=500" | json_of blocked &&
	gives unknown false --gate "rcs0.latency.max_ns <= 10ms" blocked.txt
'

test_expect_success 'a gate on a report hides no row, no run and no doubt' '
	{ seq 200 | awk "{ print \$1 * 2000, \"job \" \$1 % 10 + 1 \"/\" int((\$1 + 9) / 10), \"us=1000 comm=c\" \$1 % 10, \"tid=\" 100 + \$1 % 10 }" &&
		echo "500000 job 99/1 us=15000 comm=slow tid=99"; } | json_of many --report=slowest,clients &&
	gives unknown false --gate "reports.clients[*].mean_ns <= 2ms" many.txt && grep -e --top err &&
	refuses 1 slow --top 20 --gate "reports.clients[*].mean_ns <= 2ms" many.txt &&
	gives pass true --gate "reports.slowest[rcs0/c1].latency_ns <= 2ms" --top 50 many.txt &&
	run fast 1000 --report=slowest,clients &&
	gives fail true --current fast.json --current many.json --current fast.json --gate "reports.slowest[0].latency_ns <= 5ms" &&
	gives unknown false --baseline fast.json --gate "reports.clients[0].mean_ns <= base+5%" many.txt && grep "by its name" err &&
	gives unknown false --gate "reports.slowest[0].latency_ns <= 10ms" blocked.txt &&
	generate --kernel i915-guc --duration 50ms | trace2stats --json --report=all >guc.json 2>err &&
	jq "del(.. | .certainty?, .doubts?)" guc.json >old.json &&
	gives unknown false --current guc.json --gate "reports.histogram[rcs0/execute].buckets[0].count < 100" &&
	gives unknown false --current old.json --gate "reports.clients[0].mean_ns < 1s" &&
	jq ".engines.rcs0.accuracy = \"later\"" whole.json >later.json &&
	gives unknown false --current later.json --baseline whole.json --gate "rcs0.busy_pct <= base" &&
	refuses 2 "needs a request" --gate "request[0].execute_ns <= 1s" many.txt
'

test_expect_success 'and so on late frames' '
	stored=$ROOT/t/fixtures/frames-49b0c3c.json &&
	jq ".frames.game |= . + {late: 0, late_pct: 0, late_causes: {}}" "$stored" >smooth.json &&
	cause=$(jq -r ".frames.game.late_causes | keys[0]" "$stored") &&
	for figure in late late_pct late_causes.$cause; do
		gives fail true --current smooth.json --current "$stored" --current smooth.json --gate "frames[game].$figure <= 0" || return 1
	done
'

# The slower run has less busy time than the baseline, once two of its requests are left out.
run slower 1080
total='rcs0.busy_ns <= base+5%' mean='rcs0.execute.mean_ns <= base+5%'

test_expect_success 'a total or a count is unknown when one side has --from or --to, and a mean is judged' '
	gives fail true --baseline whole.json --gate "$total" slower.txt &&
	for range in "--from +15ms" "--from 1.015" "--to +75ms"; do
		for gate in "$total" "rcs0.requests <= base" "rcs0.execute.total_ns <= base" "client[app].busy_ns <= base" \
			"rcs0.execute.max_ns <= base+10%"; do
			gives unknown false --baseline whole.json --gate "$gate" $range slower.txt || return 1
		done &&
		gives fail true --baseline whole.json --gate "$mean" $range slower.txt &&
		run cut 1000 $range && gives fail true --baseline cut.json --gate "$total" $range slower.txt &&
		gives unknown false --baseline cut.json --gate "$total" slower.txt || return 1
	done &&
	gives unknown false --baseline cut.json --gate "$total" --to +65ms slower.txt &&
	run cut 1000 --from 1.001 && gives unknown false --baseline cut.json --gate "$total" --from 1.025 slower.txt
'

test_expect_success 'every figure is unknown when the filters differ' '
	for filter in "--comm app" "--pid 42" "--engine rcs" "-i vcs0"; do
		gives unknown false --baseline whole.json --gate "gpu.busy_pct <= base" $filter slower.txt && grep "their filters" err &&
		run some 1000 $filter && gives fail true --baseline some.json --gate "$mean" $filter slower.txt &&
		gives unknown false --current whole.json --current some.json --gate "rcs0.requests == 10" || return 1
	done
'

test_expect_success 'where a stored run does not say what it chose, its own counts tell' '
	forget() { jq "del(.filters, .time_range, .selected_pct)" "$1.json" >old.json; } &&
	forget whole && gives fail true --baseline old.json --gate "$total" slower.txt &&
	gives fail true --baseline old.json --gate "$total" --from 0.999 slower.txt &&
	gives unknown false --baseline old.json --gate "$total" --from +15ms slower.txt &&
	gives unknown false --baseline old.json --gate "$mean" --comm app slower.txt &&
	run cut 1000 --from +15ms && forget cut &&
	gives unknown false --baseline old.json --gate "$total" slower.txt &&
	gives fail false --baseline old.json --gate "$total" --from +15ms slower.txt
'

test_expect_success 'a stored run is as sure against one trace as against another' '
	printf "%s\n" "0 push 9/1" "0 run 9/1" "0 push 8/1" "10 run 8/1" "500 done 8/1" "900 done 9/1" | trace >overtaken.txt &&
	jq "del(.. | .certainty?, .doubts?)" jobs.json >old.json &&
	for current in jobs overtaken; do
		trace2stats --json --baseline old.json $current.txt 2>err |
		jq -c "[.comparison[] | [.metric, .base_certainty]]" >$current.sure || return 1
	done && test_cmp jobs.sure overtaken.sure &&
	gives pass false --baseline old.json --gate "gfx.execute.mean_ns <= base" jobs.txt && grep "earlier release" err &&
	gives pass true --baseline old.json --gate "gfx.busy_ns <= base" jobs.txt
'

test_expect_success 'a stored run that took an NPU for the GPU gives no figure of the GPU' '
	jq ".engines.amdxdna_js = .engines.gfx" jobs.json >old.json &&
	gives unknown false --baseline old.json --gate "gpu.busy_pct <= base" jobs.txt &&
	gives pass true --baseline old.json --gate "gfx.busy_pct <= base" jobs.txt
'

test_expect_success 'the stored baseline with frames opens whole, and judges its own trace' '
	stored=$ROOT/t/fixtures/frames-49b0c3c &&
	trace2stats --strict --baseline "$stored.json" --gates "$stored.gates" "$stored.txt" >out &&
	trace2stats --json --current "$stored.json" | jq -S "del(.selected_pct, .frames[].process, .frames[].late_frames[].detail,
		(.frames[].late_frames[].culprit | objects | .function, .library, .source_line, .callee, .certainty))" >actual &&
	jq -S . "$stored.json" >expect && test_cmp expect actual
'

test_done
