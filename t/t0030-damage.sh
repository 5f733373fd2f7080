#!/bin/sh
test_description='lost events, damaged lines and lines out of order'
. "$(dirname "$0")/lib.sh"

seq 1 20 | awk '{ print $1 * 1000, "job 7/" $1, "us=100" }' | trace >clean.txt

# damage_is FILE EXPECTED: [lost, malformed, suspected, damaged]
damage_is() {
	trace2stats --json "$1" >damage.json 2>err &&
		figure_is damage.json '.input | [.lost_events, .malformed_lines, .suspected_loss, .damaged]' "$2"
}

test_expect_success 'a clean trace is not damaged' '
	damage_is clean.txt "[0,0,0,false]" && test_must_be_empty err
'

while IFS='|' read -r count line; do
	test_expect_success "loss is read from: $line" "
		{ head -8 clean.txt && echo '$line' && tail -n +9 clean.txt; } >lost.txt &&
		damage_is lost.txt '[$count,0,0,true]' && grep -e --from err
	"
done <<'EOF'
17|swapper 0 [002] 1.002500: PERF_RECORD_LOST lost 17
17|CPU:2 [17 EVENTS DROPPED]
1|gpu: CPU:2 [EVENTS DROPPED]
17|CPU:2 [LOST 17 EVENTS]
1|CPU:2 [LOST EVENTS]
2|Processed 303 events and lost 2 chunks!
1|Processed 70 samples and lost 7.14%!
1|##### CPU 2 buffer started ####
3100|# entries-in-buffer/entries-written: 900/4000   #P:4
EOF

test_expect_success 'the --from that the warning suggests leaves a whole trace' '
	{ head -8 clean.txt && echo "CPU:2 [LOST 17 EVENTS]" && tail -n +13 clean.txt; } >gap.txt &&
	damage_is gap.txt "[17,0,1,true]" &&
	from=$(sed -n "s/.*--from \([0-9.]*\).*/\1/p" err | sort | tail -1) &&
	trace2stats --json --from "$from" gap.txt >after.json 2>err &&
	figure_is after.json .input.damaged false
'

for step in add submit in out ""; do
	test_expect_success "silent loss is inferred: ${step:-every event}" "
		grep -v 'request_$step.*seqno=5\\b' clean.txt >silent.txt &&
		if [ '$step' = out ]; then
			echo '5100 signal 7/5' | trace >>silent.txt
		fi &&
		damage_is silent.txt '[0,0,1,true]'
	"
done

test_expect_success 'suspected loss in 1% of requests or fewer is no damage' '
	seq 1 200 | awk "\$1 != 100 { print \$1 * 1000, \"job 7/\" \$1, \"us=100\" }" | trace >rare.txt &&
	damage_is rare.txt "[0,0,1,false]"
'

test_expect_success 'a message within a line spoils that line alone, wherever it lands' '
	line=$(sed -n 10p clean.txt) &&
	for cut in $(seq 24 ${#line}); do
		{
			head -9 clean.txt &&
			printf "%sWarning:\n2 out of order events recorded.\n" "$(echo "$line" | cut -c "-$cut")" &&
			echo "$line" | cut -c "$((cut + 1))-" &&
			tail -n +11 clean.txt
		} >spliced.txt &&
		trace2stats --json spliced.txt >spliced.json 2>err &&
		figure_is spliced.json "[.input.malformed_lines, .window.duration_ns, .engines.rcs0.requests]" "[1,19100000,20]" &&
		grep -q "line 10:" err || return 1
	done
'

test_expect_success 'a last line that is cut within a number is not taken as whole' '
	sed "s/\$/, tail=0/" clean.txt | head -c -10 >cut.txt &&
	trace2stats --json cut.txt >cut.json 2>err &&
	figure_is cut.json .input.malformed_lines 1
'

test_expect_success 'two lines run together are malformed' '
	sed "6{N;s/\n//}" clean.txt >joined.txt &&
	trace2stats --json joined.txt >joined.json 2>err &&
	figure_is joined.json .input.malformed_lines 1
'

test_expect_success 'a late line is put back, and one beyond the window is counted' '
	trace2stats --json clean.txt >expect &&
	{ sed 4d clean.txt && sed -n 4p clean.txt; } | trace2stats --json >actual &&
	test_cmp expect actual &&
	seq 1 3000 | awk "{ print \$1 * 200, \"job 7/\" \$1, \"us=100\" }" | trace >long.txt &&
	{ sed 4d long.txt && sed -n 4p long.txt; } | trace2stats --json >late.json 2>err &&
	figure_is late.json .input.out_of_order 1
'

test_expect_success 'a trace joined to itself gets a warning, short or long' '
	cat clean.txt clean.txt | trace2stats >out 2>err && grep joined err &&
	cat long.txt long.txt | trace2stats --json >twice.json 2>err && grep joined err &&
	figure_is twice.json .input.damaged true
'

test_expect_success 'a request without its add is runnable from its submit' '
	printf "%s\n" "0 submit 7/1" "300 in 7/1" "900 out 7/1" "900 job 7/2 us=100" | json_of no-add &&
	figure_is no-add.json ".engines.rcs0 | [.runnable_pct, .idle_runnable_pct]" "[30,30]"
'

test_expect_success 'a request without its submit is queued only until it is dispatched' '
	printf "%s\n" "0 job 7/1 us=100" "200 add 7/2" "300 in 7/2" "1000 out 7/2" | json_of no-submit &&
	figure_is no-submit.json ".engines.rcs0 | [.queued_pct, .busy_pct]" "[10,80]"
'

test_expect_success 'a job whose end was lost counts in no queue' '
	printf "%s\n" "0 push 7/1" "400 run 7/1" "500 push 7/2" "500 run 7/2" "1000 done 7/2" | json_of no-end &&
	figure_is no-end.json ".engines.gfx | [.queued_pct, .idle_empty_pct, .partial]" "[0,50,1]"
'

test_expect_success 'when a context starts afresh, the requests that it had have lost their ends' '
	printf "%s\n" "0 add 7/5" "10 add 7/6" "500 job 7/1 us=500" | json_of afresh &&
	figure_is afresh.json ".engines.rcs0 | [.requests, .partial, .unfinished]" "[1,2,0]"
'

test_expect_success 'loss on an ignored engine is not counted' '
	printf "%s\n" "0 job 7/1 us=100" "200 job 8/1 us=100 engine=2:0" "400 job 8/2 us=100 engine=2:0" \
		"600 job 8/4 us=100 engine=2:0" "800 job 7/2 us=100" | trace >other.txt &&
	damage_is other.txt "[0,0,1,true]" &&
	trace2stats --json -i vcs0 other.txt >ignored.json && figure_is ignored.json .input.suspected_loss 0
'

test_done
