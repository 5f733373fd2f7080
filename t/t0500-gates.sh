#!/bin/sh
test_description='gates and baselines'
. "$(dirname "$0")/lib.sh"

# run NAME MICROSECONDS [OPTION...]: two requests of that length on rcs0, and one of 100 on vcs0.
run() {
	run_name=$1 us=$2 && shift 2 &&
		printf '%s\n' "0 job 7/1 us=$us" "5000 job 7/2 us=$us" "9900 job 8/1 us=100 engine=2:0 comm=video tid=43" |
		json_of "$run_name" "$@"
}

# runs FLAG MICROSECONDS...: prints the flags for so many runs.
runs() {
	flag=$1 && shift
	for length in "$@"; do
		run "r$length" "$length" && echo "$flag r$length.json"
	done
}

judges() {
	expected=$1 && shift &&
		test_expect_code "$expected" trace2stats --json "$@" >verdict.json 2>err
}

# is_unknown WORDS ARGUMENT...
is_unknown() {
	reason=$1 && shift && judges 3 "$@" &&
		figure_is verdict.json '[.gates[].status] | index("unknown") != null' true && grep -F -e "$reason" err
}

run base 1000
run slow 1200

test_expect_success 'each operator, at and beside its limit' '
	for gate in "<= 1ms" ">= 1000us" "== 1000000" "!= 2ms" "< 1.001ms" "> 999999ns"; do
		judges 0 --gate "rcs0.execute.mean_ns $gate" base.txt || return 1
	done &&
	for gate in "< 1ms" "> 1ms" "!= 0.001s" "== 2ms" "<= 999us" ">= 1.1ms"; do
		judges 1 --gate "rcs0.execute.mean_ns $gate" base.txt || return 1
	done
'

test_expect_success 'each kind of path' '
	judges 0 base.txt --gate "gpu.busy_pct == 21%" --gate "classes.vcs.engines == 1" --gate "window.duration_ns == 10ms" \
		--gate "input.event_counts.i915_request_add == 3" --gate "input.damaged == false" --gate "client[app].busy_ns == 2ms" \
		--gate "client[video].vcs*.requests == 1" --gate "[!v]*.requests == 2" --gate "*.partial == 0" &&
	figure_is verdict.json "[.gates[-2:][].metric]" "[\"rcs0.partial\",\"vcs0.partial\"]" &&
	printf "%s\n" "0 push 7/1 ring=gfx_0.0.0 comm=a<b]#c" "0 run 7/1 ring=gfx_0.0.0" "90 done 7/1" | trace >dots.txt &&
	echo "client[a<b]#c].requests == 1 # odd" >odd.gates &&
	judges 0 dots.txt --gate "gfx_0.0.0.execute.max_ns == 90us" --gates odd.gates
'

test_expect_success 'shares and amounts add to the baseline' '
	judges 0 --baseline base.json --gate "rcs0.execute.mean_ns <= base+10%+100us" slow.txt &&
	judges 1 --baseline base.json --gate "rcs0.execute.mean_ns <= base + 30% - 101 us" --current slow.json &&
	figure_is verdict.json ".gates[0] | [.status, .value, .limit, .base]" "[\"fail\",1200000,1199000,1000000]"
'

test_expect_success 'a failure names the figure, the limit, the baseline, the change and the client' '
	test_expect_code 1 trace2stats --baseline base.json --gate "*.latency.mean_ns <= base+5%" slow.txt >out 2>err &&
	tr -s "\n " " " <out | grep "1.20 ms; the limit is <= 1.05 ms; the baseline is 1.00 ms.*most for it is the mean execute time on rcs0.*most is app"
'

test_expect_success '--warn never changes the exit status, and a failure outranks an unknown' '
	judges 0 --warn "gpu.busy_pct > 99" --warn "ccs0.requests > 1" base.txt &&
	judges 1 --gate "gpu.busy_pct > 99" --gate "ccs0.requests > 1" base.txt
'

test_expect_success 'unknown: a null figure, a missing one, or no such client' '
	is_unknown "missing or null" --gate "rcs0.wait_pct < 5" base.txt &&
	is_unknown "missing or null" --gate "input.event_counts.nothing == 0" base.txt &&
	is_unknown "missing or null" --gate "client[nobody].busy_pct < 5" base.txt
'

test_expect_success 'unknown: a glob that matches nothing' '
	is_unknown "there are rcs0, vcs0" --gate "ccs*.busy_pct < 5" base.txt
'

test_expect_success 'unknown: an engine that only one side has' '
	grep -v engine=2:0 base.txt >fewer.txt && trace2stats --json fewer.txt >fewer.json &&
	is_unknown "only the baseline has vcs0" --baseline base.json --gate "*.busy_ns <= base" fewer.txt &&
	is_unknown "baseline lacks" --baseline fewer.json --gate "*.busy_ns <= base" base.txt
'

test_expect_success 'unknown: another accuracy' '
	sed "/request_in/d; s/request_out/request_retire/" base.txt >stock.txt &&
	is_unknown accuracy --baseline base.json --gate "rcs0.busy_ns <= base" stock.txt &&
	is_unknown accuracy --baseline base.json --gate "gpu.busy_ns <= base" stock.txt
'

test_expect_success 'unknown: damage on either side, unless it is allowed' '
	{ cat base.txt && echo "CPU:0 [LOST 5 EVENTS]"; } >lossy.txt && trace2stats --json lossy.txt >lossy.json 2>err &&
	is_unknown "the trace is damaged" --gate "gpu.busy_pct < 50" lossy.txt &&
	is_unknown "trace is damaged" --baseline lossy.json --gate "gpu.busy_pct <= base" base.txt &&
	judges 0 --allow-damaged --baseline lossy.json --gate "gpu.busy_pct <= base" lossy.txt
'

gate='rcs0.execute.mean_ns <= base+2%'

test_expect_success 'with four runs a side, noise passes with a warning and a real shift fails' '
	judges 0 --gate "$gate" $(runs --baseline 900 1000 1010 1200) $(runs --current 950 1050 1100 1150) &&
	grep "may be noise" err &&
	judges 1 --gate "$gate" $(runs --baseline 900 1000 1010 1020) $(runs --current 1050 1100 1150 1200) &&
	figure_is verdict.json ".gates[0] | [.value, .p_value]" "[1125000,0.014286]"
'

# Of the 70 ways to split eight runs, 2 are as one-sided as the first here, and 4 as the second.
test_expect_success 'a shift is noise unless p is below 0.05' '
	judges 1 --gate "rcs0.execute.mean_ns <= base" $(runs --baseline 900 1000 1010 1060) $(runs --current 1050 1100 1150 1200) &&
	figure_is verdict.json ".gates[0].p_value" 0.028571 &&
	judges 0 --gate "rcs0.execute.mean_ns <= base" $(runs --baseline 900 1000 1010 1120) $(runs --current 1050 1100 1150 1200) &&
	figure_is verdict.json ".gates[0].p_value" 0.057143 && grep "may be noise" err
'

test_expect_success 'a lower limit is tested for a fall, not for a rise' '
	for relation in ">=" ">"; do
		judges 1 --gate "rcs0.busy_ns $relation base-2%" $(runs --baseline 1050 1100 1150 1200) $(runs --current 900 1000 1010 1020) &&
		figure_is verdict.json ".gates[0].p_value" 0.014286 || return 1
	done
'

test_expect_success 'a client is the sum of its threads, on all engines or on those named' '
	json_of threads <<-EOF &&
	0 job 7/1 us=100 tid=41
	200 job 8/1 us=300 tid=42
	600 job 9/1 us=50 tid=42 engine=2:0
	700 job 6/1 us=300 tid=43 comm=other
	EOF
	judges 0 threads.txt --gate "client[app].busy_ns == 450us" --gate "client[app].requests == 3" \
		--gate "client[app].rcs0.busy_pct == 40"
'

test_expect_success 'with three runs, or a fixed limit, the median decides' '
	judges 1 --gate "$gate" $(runs --baseline 900 1000 1200) $(runs --current 950 1050 1100) &&
	judges 1 --gate "rcs0.execute.mean_ns <= 1ms" $(runs --baseline 900 1000 1010 1200) $(runs --current 950 1050 1100 1150)
'

test_expect_success 'a baseline alone prints the comparison' '
	trace2stats --baseline base.json slow.txt >out &&
	grep -E "rcs0.execute.mean_ns +1.00 ms +1.20 ms +\+20.0%$" out &&
	trace2stats $(runs --baseline 900 1000 1010 1020) $(runs --current 1050 1100 1150 1200) --markdown=out.md >out &&
	grep -E "rcs0.execute.mean_ns .* \+11.9% +0.029$" out && grep "rcs0.execute.*6.0% .*6.7% .*11.9% | 0.029" out.md
'

test_expect_success 'the comparison warns of other work and other frequencies' '
	trace2stats --baseline base.json fewer.txt 2>err >out && grep "different work.*vcs0 from 1 to 0" err &&
	{ echo "0 freq 1000" | trace && cat base.txt; } | trace2stats --json >fast.json &&
	{ echo "0 freq 500" | trace && cat base.txt; } | trace2stats --baseline fast.json 2>err >out &&
	grep "from 1000 to 500 MHz" err
'

test_expect_success 'a bad gate is refused before the trace is read' '
	refuses 2 "did you mean '\''latency.p99_ns'\''" --gate "rcs0.latncy.p99 < 4ms" missing.txt &&
	refuses 2 "did you mean '\''busy_pct'\''" --gate "gpu.bussy_pct < 4" missing.txt &&
	refuses 2 "decimal comma" --gate "rcs0.latency.p99_ns < 4,5ms" missing.txt &&
	refuses 2 "no unit of busy_pct" --gate "gpu.busy_pct < 4ms" missing.txt &&
	refuses 2 "has none of" --gate "gpu.busy_pct = 4" missing.txt &&
	refuses 2 "a number is missing" --gate "gpu.busy_pct < nan" missing.txt &&
	refuses 2 "needs a baseline" --gate "gpu.busy_pct < base" missing.txt
'

test_expect_success 'a gate file gives the line of its error, and must hold a gate' '
	printf "# comment\r\n\r\ngpu.busy_pct < 50\r\ngpu.busy < 1\r\n" >bad.gates &&
	refuses 2 bad.gates:4: --gates bad.gates base.txt &&
	echo "# nothing" >empty.gates && refuses 2 "no gate" --gates empty.gates base.txt
'

test_expect_success 'gate files and baselines read the same however they were saved' '
	printf "%s\n" "rcs0.execute.mean_ns==1 MS  # why" "	rcs0.execute.max_ns ≤ 1000µs" "gpu.busy_ns == BASE + 0 Us" >plain.gates &&
	for encoding in UTF-8 UTF-16 UTF-16BE; do
		sed "s/\$/\r/" plain.gates | iconv -f UTF-8 -t $encoding >saved.gates &&
		{ printf "\357\273\277" && sed "s/\$/\r/" base.json; } | iconv -f UTF-8 -t ${encoding%BE} | tail -c +$([ $encoding = UTF-8 ] && echo 1 || echo 3) >saved.json &&
		judges 0 --gates saved.gates --baseline saved.json base.txt &&
		figure_is verdict.json "[.gates[].limit]" "[1000000,1000000,2100000]" || return 1
	done &&
	printf "rcs0.execute.max_ns == 1000\265s\r" >latin.gates && judges 0 --gates latin.gates base.txt
'

test_expect_success 'a baseline that is cut, foreign, newer or of a failed run is refused' '
	head -c 500 base.json >cut.json && refuses 2 "cut short" --baseline cut.json base.txt &&
	echo "{\"engines\": {}}" >foreign.json && refuses 2 "not from trace2stats" --baseline foreign.json base.txt &&
	echo "a note" >note.txt && refuses 2 "not JSON" --baseline note.txt base.txt &&
	jq ".version = 2" base.json >newer.json && refuses 2 "upgrade" --baseline newer.json base.txt &&
	{ trace2stats --json /dev/null >failed.json 2>err || true; } && refuses 2 "may have failed" --baseline failed.json base.txt
'

test_expect_success 'keys that this version does not know are ignored' '
	jq ".later = [1] | .engines.rcs0.later = {}" base.json >more.json &&
	judges 0 --baseline more.json --gate "*.busy_ns == base" base.txt
'

test_expect_success 'one odd run on either side hides no median that is far past its limit' '
	gate="rcs0.execute.mean_ns <= base+5%" &&
	judges 1 --gate "$gate" $(runs --baseline 40 41 42 43 44) $(runs --current 39 4000 4001 4002 4003) &&
	figure_is verdict.json ".gates[0].p_value > 0.05" true &&
	judges 1 --gate "$gate" $(runs --baseline 1000 1001 1002 1003 4000) $(runs --current 3000 3001 3002 3003 3004) &&
	judges 1 --gate "rcs0.execute.mean_ns >= base-5%" $(runs --baseline 3000 3001 3002 3003 3004) $(runs --current 1000 1001 1002 1003 4000)
'

test_expect_success 'a gate can name every figure of the JSON' '
	generate --game 2 --duration 1s --kernel sched-6.17 --format tracefs >game.txt &&
	request=$(trace2stats --json --report=slowest game.txt | jq -r ".reports.slowest[0] | \"\(.ctx)/\(.seqno)\"") &&
	trace2stats --json --report=all --top 2 --request "$request" game.txt >all.json 2>err &&
	jq -r -f "$ROOT/t/gates-of-figures.jq" all.json >all.gates && line_count_is -gt 500 all.gates &&
	trace2stats --allow-unproven --current all.json --gates all.gates >out
'

test_expect_success 'the stored file of version 1 opens whole, and its keys are all still written' '
	stored=$ROOT/t/fixtures/version-1.json &&
	judges 0 --current "$stored" --baseline "$stored" --gates "$ROOT/t/fixtures/version-1.gates" &&
	jq -S "del(.gates, .warnings)" "$stored" >expect &&
	jq -S "del(.gates, .warnings, .changes, .unchanged, .incomparable, .base_label, .selected_pct, .processes, (.. | .certainty?, .doubts?, .possible_doubts?),
		.reports.slowest[].causes, .reports.slowest[].blocked_by, .reports.gaps[].during)" verdict.json >actual &&
	test_cmp expect actual &&
	trace2stats --json --report=all "$ROOT/t/fixtures/version-1.txt" >today.json &&
	jq -e --slurpfile today today.json "[paths] - [\$today[0] | paths] == []" "$stored"
'

test_done
