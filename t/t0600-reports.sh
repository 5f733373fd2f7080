#!/bin/sh
test_description='filters, marks, stories, intervals and findings'
. "$(dirname "$0")/lib.sh"

trace >trace.txt <<'EOF'
0 mark setup
0 add 7/1 comm=game tid=41
0 submit 7/1
0 in 7/1
100 add 8/1
100 submit 8/1
100 in 8/1 port=1
150 wait_begin 8/1
400 out 7/1
450 mark phase
600 out 8/1
610 wait_end 8/1
800 job 9/1 us=100 engine=2:0
950 mark phase
1900 job 7/2 us=100 comm=game tid=41
EOF

test_expect_success '--comm narrows busy time but not idle time' '
	trace2stats --json --comm "^app" --engine rcs trace.txt >app.json &&
	figure_is app.json ".engines | map_values([.requests, .busy_pct, .idle_pct, .runnable.total_ns])" "{\"rcs0\":[1,10,65,300000]}"
'

test_expect_success 'a filter that matches nothing lists what exists' '
	refuses 3 "has game, app" --comm nobody trace.txt &&
	refuses 3 "has rcs0, vcs0" --engine ccs trace.txt
'

test_expect_success 'marks bound the window, also with one pattern for both ends' '
	trace2stats --json --from mark:^ph --to mark:^ph trace.txt >phase.json &&
	figure_is phase.json "[.window.duration_ns, .gpu.busy_ns]" "[500000,250000]" &&
	refuses 3 "matches '\''never'\''" --from mark:never trace.txt
'

test_expect_success '--request tells events, stages, who was ahead and who waited' '
	trace2stats --json --request 8/1 trace.txt >story.json &&
	figure_is story.json ".request[0] | [[.events[].event], .runnable_ns, .behind, .waits[0].duration_ns]" \
		"[[\"add\",\"submit\",\"in\",\"wait_begin\",\"out\",\"wait_end\"],300000,[{\"ctx\":7,\"seqno\":1,\"comm\":\"game\",\"ns\":300000,\"certainty\":{}}],460000]" &&
	trace2stats --request 8/1 trace.txt >out && grep -E "7/1 +game +300 us" out &&
	refuses 3 "no request 8/2" --request 8/2 trace.txt
'

test_expect_success 'a report that the trace cannot give says what to record' '
	trace2stats --json --report=freq trace.txt >freq.json 2>err &&
	figure_is freq.json .reports "{\"freq\":null}" && grep intel_gpu_freq_change err
'

test_expect_success 'every report has its section in the table, and --top limits it' '
	generate --seed 1 --duration 200ms >full.txt &&
	trace2stats --report=all --report=warmup full.txt >out 2>err &&
	! grep "cannot give" out && grep "cannot give the freq" err &&
	grep -E "^(Clients|Contexts|Stages|Histogram|Slowest|Longest|Waits|Overlap|Hotspot|Warm-up|Frequency|Lanes)" out >titles &&
	line_count_is = 11 titles &&
	trace2stats --json --report=slowest --top 3 full.txt >top.json && figure_is top.json ".reports.slowest | length" 3
'

test_expect_success 'the lanes show where the load was' '
	printf "%s\n" "0 job 7/1 us=1545" "6355 job 7/2 us=45" | trace | LC_ALL=C trace2stats --report=lanes >out &&
	grep -E "^rcs0 +\|#{15}= {47}=\|$" out
'

test_expect_success 'intervals clip exactly, and a run of empty ones is merged' '
	trace2stats --json --interval 250us trace.txt | jq -s . >intervals.json &&
	figure_is intervals.json "map([.window.duration_ns / 1000, .gpu.busy_ns / 1000])" \
		"[[250,250],[250,250],[250,100],[250,100],[750,0],[250,100]]"
'

test_expect_success 'on a live pipe, intervals come before the input ends' '
	seq 0 49 | awk "{ print \$1 * 100000, \"job 7/\" \$1 + 1, \"us=100\" }" | trace >slow.txt &&
	mkfifo in live &&
	{ timeout 60 trace2stats --json --interval 1s <in >live & } &&
	{
		cat slow.txt >&8 &&
		read -r first <&9 && read -r second <&9 && read -r third <&9 &&
		printf "%s\n" "$first" "$second" "$third" | jq -s . >early.json &&
		exec 8>&- && cat <&9 >rest
	} 8>in 9<live &&
	wait $! &&
	figure_is early.json "map(.engines.rcs0.requests)" "[10,10,10]" &&
	line_count_is = 2 rest
'

finds() {
	json_of finding && figure_is finding.json '[.findings[].code]' "$1"
}

test_expect_success 'a healthy trace has no findings' '
	trace2stats --json full.txt >healthy.json && figure_is healthy.json .findings "[]"
'

test_expect_success 'finding: idle while work was ready' '
	printf "%s\n" "0 add 7/1" "0 submit 7/1" "3000 in 7/1" "10000 out 7/1" | finds "[\"idle_while_ready\"]" &&
	trace2stats finding.txt | head -n 2 | tr -d "\n" | grep "rcs0 sat idle for 30.0%.*--report=gaps"
'

test_expect_success 'finding: a client behind another' '
	for i in 1 2 3 4 5; do
		printf "%s\n" "${i}0000 job 7/$i us=8000 comm=hog tid=41" "${i}0000 add 8/$i" "${i}0000 submit 8/$i" \
			"${i}8000 in 8/$i" "${i}9000 out 8/$i"
	done | finds "[\"behind_others\"]" &&
	grep "app spent 89% of its latency on rcs0 behind.*hog" finding.json
'

test_expect_success 'finding: a warm-up' '
	seq 1 20 | awk "{ print \$1 * 10000, \"job 7/\" \$1, \"us=\" (\$1 < 3 ? 6000 : 1000) }" | finds "[\"warm_up\"]" &&
	grep "2 slow requests by app raises the mean execute time of rcs0 by 50%" finding.json
'

# jobs_of COUNT EXPRESSION: a context whose job number n takes so many microseconds, as awk reckons.
jobs_of() {
	seq 1 "$1" | awk "{ n = \$1; print n * 10000, \"job 7/\" n, \"us=\" ($2) }"
}

# warms_up EXPECTED: whether there is the finding, then each row's requests, steady and excess time.
warms_up() {
	json_of warm --report=warmup &&
		figure_is warm.json '[any(.findings[]; .code == "warm_up"),
			(.reports.warmup[] | .requests, .steady_ns / 1000, .excess_ns / 1000)]' "$1" &&
		trace2stats --json warm.txt >plain.json &&
		figure_is plain.json .findings "$(jq -c .findings warm.json)"
}

test_expect_success 'a warm-up that is a finding has its row in the report' '
	jobs_of 20 "n < 3 ? 6000 : 1000" | warms_up "[true,2,1000,10000]" &&
	jobs_of 5 "n < 2 ? 6000 : 1000" | warms_up "[true,1,1000,5000]" &&
	jobs_of 200 "n <= 30 ? 6000 : 1000" | warms_up "[true,30,1000,150000]"
'

test_expect_success 'a slight warm-up is in the report, but is no finding' '
	jobs_of 6 "n < 4 ? 1400 : 1000" | warms_up "[false,3,1000,1200]" &&
	jobs_of 6 "n < 4 ? 1200 : 1000" | warms_up "[false]"
'

test_expect_success 'nor is one that a single late job matches' '
	jobs_of 200 "n <= 30 || n == 150 ? 6000 : 1000" | warms_up "[false,30,1000,150000]"
'

test_expect_success 'no warm-up: too few requests, mostly slow ones, or a fast start' '
	jobs_of 20 "n <= 14 ? 6000 : 1000" | warms_up "[false]" &&
	jobs_of 4 "n < 2 ? 6000 : 1000" | warms_up "[false]" &&
	jobs_of 20 "n > 1 && n < 5 ? 6000 : 1000" | warms_up "[false]"
'

test_expect_success 'no warm-up: the slow first requests of a thread are in another context' '
	jobs_of 20 "n < 3 ? 6000 : 1000" | sed "1,2s| 7/| 8/|" | warms_up "[false]"
'

test_expect_success 'no warm-up: a context is as slow again for its later half' '
	jobs_of 20 "n < 4 || n > 10 ? 6000 : 1000" | warms_up "[false]" &&
	jobs_of 200 "n <= 30 || n > 90 ? 6000 : 1000" | warms_up "[false]"
'

test_expect_success 'no warm-up: short and long jobs alternate, or long ones keep coming' '
	jobs_of 20 "n % 2 ? 2000 : 1000" | warms_up "[false]" &&
	jobs_of 20 "n % 2 ? 6000 : 100" | warms_up "[false]" &&
	jobs_of 24 "n % 4 == 1 ? 6000 : 1000" | warms_up "[false]"
'

test_done
