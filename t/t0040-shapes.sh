#!/bin/sh
test_description='each form of line gives the figures of the plain one, or a message with the cure'
. "$(dirname "$0")/lib.sh"

seq 1 300 | awk '{ print $1 * 1000, "job 7/" $1, "us=" $1 }' | trace >plain.txt
trace2stats --json plain.txt | jq -c .engines >plain.figures

# reshape FORMAT: an awk printf format for the time, the event's name and the payload.
reshape() {
	FORMAT=$1 awk '{ name = $5; sub(/.*:i915/, "i915", name); sub(/:$/, "", $4)
		printf ENVIRON["FORMAT"] "\n", $4, name, substr($0, index($0, "dev=")) }' plain.txt
}

# reads FILE CLIENT: the figures are the plain ones, by each of the three ways of reading.
reads() {
	for scanner in none portable best; do
		TRACE2STATS_SCANNER=$scanner trace2stats --json "$1" >shape.json &&
			figure_is shape.json .engines "$(cat plain.figures)" &&
			figure_is shape.json '[(.clients[] | .comm, .tid, .pid), .input.damaged]' "[$2,false]" || return 1
	done
}

while IFS='|' read -r client format; do
	reshape "$format" >shape.txt
	test_expect_success "reads: $format" 'reads shape.txt "$client"'
done <<'EOF'
"vid",4101,null|vid  4101 [002]   %s000: i915:%s %s
"vid",4101,4100|vid  4100/4101  [002]   %s: i915:%s %s
"vid",4101,null|vid  4101   %s: i915:%s %s
null,4101,null| 4101 [002]   %s: i915:%s %s
null,null,null|%s: i915:%s %s
"vid",null,null|     vid [002] %s: i915:%s %s
"vid",4101,null|vid  4101 [002]   %s:     1   i915:%s %s
"vid",4101,null|vid  4101 [002] K   %s: i915:%s %s
"vid",4101,null|vid  4101 [002] 2024-03-05 10:11:12.000100   %s: i915:%s %s
"vid",4101,null|vid  4101 [002]   %s: i915:%s %s ffffffff81000000 [unknown]
"Tab Worker 2",4101,null|Tab Worker 2  4101 [002] %s: i915:%s %s
"1234",4101,null|1234  4101 [002] %s: i915:%s %s
"gl-run-3",4101,null|gl-run-3  4101 %s: i915:%s %s
"a 1 [002] 3.4:",4101,null|a 1 [002] 3.4:  4101 [002] %s: i915:%s %s
"1.000000: a: b",4101,null|1.000000: a: b  4101 [002] %s: i915:%s %s
"#x",4101,null|#x  4101 [002] %s: i915:%s %s
"",4101,null|                  4101 [002] %s: i915:%s %s
null,4101,null|:4101  4101 [002] %s: i915:%s %s
null,null,null|:-1    -1 [002] %s: i915:%s %s
"vid",4101,null|vid-4101  [002]   %s: %s     %s
"vid",4101,null|vid-4101    2d.h1.   %s: %s     %s
"vid",4101,null|vid-4101  [002]   %s: (+68)    %s     %s
"vid",4101,null|gpu:     vid-4101  [002]   %s: %s     %s
"a: b",4101,null|            a: b-4101  [002]   %s: %s     %s
null,4101,null|<...>-4101    [002] d.h1.   %s: %s %s
"gl-run-3",4101,4100|gl-run-3-4101    (   4100) [002] .....   %s: %s %s
"vid",4101,null|vid-4101    (-------) [002] .....   %s: %s %s
EOF

app='"app",42,null'

test_expect_success 'line ends, byte order marks, colour and spacing change nothing' '
	{ printf "\357\273\277" && sed "s/\$/\r/" plain.txt | head -c -2; } >crlf.txt && reads crlf.txt "$app" &&
	tr "\n" "\r" <plain.txt >cr.txt && reads cr.txt "$app" &&
	grep --color=always -e request_ -e 00 plain.txt >colour.txt && reads colour.txt "$app" &&
	sed "s/  */\t/g" plain.txt >tabs.txt && reads tabs.txt "$app" &&
	sed "s/ /\xc2\xa0/g" plain.txt >nbsp.txt && reads nbsp.txt "$app"
'

test_expect_success 'raw fields are read by the names that the kernel gives them' '
	sed "s/dev=0, engine=0:0,/[FAILED TO PARSE] dev=0 class=0 instance=0/; s/,//g" plain.txt >raw.txt &&
	reads raw.txt "$app"
'

test_expect_success 'other lines are skipped, other events counted, and a payload is no event' '
	awk "{ print; print \"\tffffffff81000040 [unknown] ([unknown])\n\"
		print \"app 42 [000] \" \$4 \" PERF_RECORD_COMM: app:42/42\"
		print \"app 42 [000] \" \$4 \"  250000  cpu-clock:u:  ffffffff81000000 [unknown]\"
		print \"app 42 [000] \" \$4 \" ftrace:print: 1.000000: i915:i915_request_add: dev=0, engine=4:0, ctx=1, seqno=1\" }" \
		plain.txt >noisy.txt &&
	reads noisy.txt "$app" &&
	figure_is shape.json ".input | [.events, .event_counts[\"cpu-clock\"], .event_counts.print]" "[3600,1200,1200]"
'

test_expect_success 'a name that is not UTF-8 gives valid JSON' '
	sed "s/app/caf\xe9/" plain.txt >latin.txt && reads latin.txt "$(printf "\"caf\357\277\275\",42,null")"
'

test_expect_success 'gzip and zstd are read from a file or a pipe, also in several parts' '
	gzip <plain.txt >plain.gz && reads plain.gz "$app" &&
	zstd <plain.txt >plain.zst && reads plain.zst "$app" &&
	for packer in gzip zstd; do
		{ head -100 plain.txt | $packer && tail -n +101 plain.txt | $packer; } | trace2stats --json >piped.json &&
		figure_is piped.json .engines "$(cat plain.figures)" || return 1
	done
'

test_expect_success 'compressed data that is cut gives what it holds; damaged data is refused' '
	head -c -400 plain.gz | trace2stats --json >cut.json 2>err && grep "cut short" err &&
	figure_is cut.json ".engines.rcs0.requests > 200" true &&
	{ head -c -8 plain.gz && printf 12345678; } >bad.gz && refuses 3 damaged bad.gz
'

test_expect_success 'a large file, which is mapped and read ahead, gives what a pipe gives' '
	generate --seed 3 --requests 8000 >large.txt &&
	trace2stats --json=file.json --csv large.txt >file.csv &&
	cat large.txt | trace2stats --json=pipe.json --csv >pipe.csv &&
	test_cmp pipe.json file.json && test_cmp pipe.csv file.csv
'

test_expect_success 'text that cannot be read is refused, with the cure' '
	awk "{ \$4 = sprintf(\"0.%06d:\", NR % 2 * 90); print }" plain.txt >delta.txt && refuses 3 --deltatime delta.txt &&
	reshape "vid-1 [002] ..... %s: %s %s" | sed "s/ 1\./ 1/" >counter.txt && refuses 3 mono counter.txt &&
	reshape "vid-1   2..... %.0s1204us+: %s %s" >latency.txt && refuses 3 latency-format latency.txt &&
	reshape "vid 1 [002] %.0s i915:%s %s" >timeless.txt && refuses 3 time,event,trace timeless.txt &&
	reshape "vid 1 [002] %s: %.0s %s" >nameless.txt && refuses 3 time,event,trace nameless.txt &&
	reshape "vid 1 [002] %s: i915:%s %.0s" >bare.txt && refuses 3 time,event,trace bare.txt
'

test_expect_success 'other formats are refused, with the command that converts them' '
	printf "TRACE:\n\170\234abcdefghij" >atrace.z && refuses 3 "atrace" atrace.z &&
	iconv -t UTF-16 plain.txt >wide.txt && refuses 3 "iconv -f UTF-16" wide.txt &&
	printf "2ELIFREP\0\0\0\0\0\0\0\150" >swapped.data && refuses 3 "perf script" swapped.data &&
	mkdir threads && touch threads/data && refuses 3 --threads threads
'

test_expect_success 'the complaint of an old libtraceevent within a wake-up is no damage' '
	for space in "" " "; do
		printf "%s\n" "0 job 7/2 us=100" "200 event sched:sched_wakeup game:41 [120]$space<CANT FIND FIELD success> CPU:000" |
		json_of wakeup --report=frames && figure_is wakeup.json "[.input.malformed_lines, .input.event_counts.sched_wakeup]" "[0,1]" || return 1
	done
'

test_expect_success 'input without requests says what it holds, and how to record' '
	grep cpu-clock noisy.txt >clock.txt &&
	refuses 3 "cpu-clock (1200)" --json clock.txt && grep "perf record" err &&
	figure_is out "[.input.events, .warnings[0].code, .engines]" "[1200,\"no_requests\",null]" &&
	refuses 3 empty /dev/null
'

test_done
