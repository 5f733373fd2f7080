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

test_done
