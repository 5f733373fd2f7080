#!/bin/sh
test_description='no slip, closed pipe or Ctrl-C loses a result'
. "$(dirname "$0")/lib.sh"

test "$(id -u)" = 0 && test_set_prereq ROOT

generate --seed 1 --duration 100ms >trace.txt
generate --seed 1 --duration 100ms --format perf-pipe >pipe.data
trace2stats --json trace.txt >good.json

# Starts trace2stats on a pipe that descriptor 8 keeps open. Once it has opened it, $live is its pid.
start_live() {
	rm -f in && mkfifo in &&
		{ trace2stats "$@" in 2>err & } && live=$! && exec 8>in
}

# eventually COMMAND...
eventually() {
	for try in $(seq 300); do
		"$@" && return
		sleep 0.1
	done
	return 1
}

catches_interrupts() {
	test $((0x$(sed -n 's/^SigCgt:.*\(.\)$/\1/p' "/proc/$live/status") & 2)) = 2
}

test_expect_success 'the error document never replaces a good file' '
	cp good.json main.json && refuses 3 "main.json is left as it was" --json=main.json /dev/null &&
	test_cmp good.json main.json && figure_is main.json.new ".warnings[0].code" "\"no_requests\"" &&
	refuses 3 "no GPU request" --json=new.json /dev/null && figure_is new.json .input.events 0
'

test_expect_success 'nor does a damaged run, which goes beside it and ends with 3' '
	{ cat trace.txt && echo "CPU:0 [LOST 5 EVENTS]"; } >lossy.txt &&
	for turn in 1 2; do
		refuses 3 "this run is in $PWD/main.json.new" --allow-damaged --json=main.json lossy.txt &&
		test_cmp good.json main.json && figure_is main.json.new .input.lost_events 5 || return 1
	done &&
	cp good.json main.json.new && refuses 3 main.json.new.new --json=main.json lossy.txt && test_cmp good.json main.json.new
'

test_expect_success 'with no good file in its way, a damaged run is written as usual' '
	trace2stats --json=lossy.json lossy.txt >out 2>err && trace2stats --json=lossy.json lossy.txt >out 2>err &&
	test ! -e lossy.json.new && trace2stats --json=lossy.json trace.txt >out && test_cmp good.json lossy.json
'

test_expect_success 'no output replaces a trace, and no hint leads there' '
	gzip -k trace.txt && cp trace.txt named.json && cat -n trace.txt >numbered &&
	iconv -t UTF-16 trace.txt >utf16 && sed "s/86400\./86400,/" trace.txt >comma &&
	sed "s/86400\./86400/" trace.txt >counter && grep --color=always i915 trace.txt >coloured &&
	for file in trace.txt.gz pipe.data named.json numbered utf16 comma counter coloured; do
		cp $file before &&
		refuses 2 "$file is a trace" --csv=$file trace.txt && test_cmp before $file &&
		refuses 2 "two inputs" --json $file trace.txt && ! grep = err || return 1
	done
'

test_expect_success 'an output that quotes a damaged line is no trace' '
	sed "2s/seqno=.*/seq/" trace.txt >damaged.txt &&
	for turn in 1 2; do
		trace2stats --json=a --markdown=b --junit=c --perfetto=d --html=e --rocpd=f --csv=g damaged.txt >out 2>err || return 1
	done && grep "line 2" b
'

test_expect_success 'files outlive a closed pipe' '
	generate --seed 1 --duration 3s >long.txt && trace2stats --json long.txt >expect &&
	trace2stats --csv --json=p.json long.txt | head -n 1 >out && test_cmp expect p.json
'

test_expect_success 'without files, a closed pipe ends even an endless run' '
	generate --seed 1 --duration 80000s | { timeout 60 trace2stats --csv; echo $? >status; } | head -n 1 >out &&
	test "$(cat status)" = 141
'

test_expect_success 'JUnit has a case without gates, and it and Markdown tell of an error' '
	trace2stats --junit=r.xml --markdown=r.md trace.txt >out && grep "tests=\"1\" failures=\"0\" errors=\"0\"" r.xml &&
	refuses 3 "no GPU request" --junit=r.xml --markdown=r.md /dev/null &&
	grep "<error message=.*no GPU request" r.xml && grep "errors=\"1\"" r.xml && grep "Error:.*no GPU request" r.md &&
	refuses 2 gone.json --junit=r.xml --baseline gone.json trace.txt && grep "<error message=.*gone.json" r.xml
'

test_expect_success 'JUnit tells of a slip anywhere on the command line, and of a failed output' '
	for slip in "--gate bad" "--gates gone" --typo --json=gone/x --csv=/dev/full; do
		echo old >r.xml && test_expect_code 2 trace2stats $slip --junit=r.xml trace.txt >out 2>err &&
		grep "<error message=" r.xml && test "$(grep -c ^trace2stats: err)" = 1 || return 1
	done
'

test_expect_success 'but it replaces no input or baseline to do so' '
	echo "gpu.busy_pct > 1" >my.gates && cp my.gates before &&
	refuses 2 typo --typo --junit=my.gates --gates my.gates trace.txt && test_cmp before my.gates &&
	cp good.json main.json && refuses 2 "two outputs" --junit=main.json --json=main.json trace.txt &&
	test_cmp good.json main.json
'

test_expect_success ROOT 'a replaced file keeps its owner' '
	cp good.json theirs.json && chown 1234:4321 theirs.json &&
	trace2stats --json=theirs.json trace.txt >out && test "$(stat -c %u:%g theirs.json)" = 1234:4321
'

test_expect_success 'Ctrl-C reads what is still coming, and gives every output' '
	start_live --json=live.json >out && head -n 500 trace.txt >&8 && eventually catches_interrupts &&
	kill -INT $live && tail -n +501 trace.txt >&8 && printf "  half a li" >&8 &&
	wait $live && exec 8>&- && test_cmp good.json live.json && grep ^rcs0 out && grep interrupted err
'

test_expect_success 'a second Ctrl-C stops at once, and leaves nothing behind' '
	mkdir empty && start_live --json=empty/live.json >out &&
	{ generate --seed 1 --duration 80000s >&8 & } && exec 8>&- &&
	eventually catches_interrupts && kill -INT $live && sleep 0.2 && kill -INT $live &&
	test_expect_code 130 wait $live && rmdir empty
'

has_all_requests() {
	test "$(jq -s 'map(.engines[].requests) | add' intervals)" = "$(jq '[.engines[].requests] | add' good.json)"
}

for input in trace.txt pipe.data; do
	test_expect_success "the last intervals come by the clock, and none comes twice: $input" '
		start_live --json --interval 30ms >intervals && cat $input >&8 &&
		eventually has_all_requests && cp intervals early && exec 8>&- && wait $live &&
		trace2stats --json --interval 30ms $input >expect && test_cmp expect early && test_cmp expect intervals
	'
done

test_expect_success 'a writer that stalls loses nothing to the clock' '
	start_live --json --interval 30ms >intervals && head -n 700 trace.txt >&8 &&
	eventually test -s intervals && sleep 0.3 && tail -n +701 trace.txt >&8 && exec 8>&- && wait $live &&
	has_all_requests && test "$(jq -s "map(.gpu.busy_ns) | add" intervals)" = "$(jq .gpu.busy_ns good.json)"
'

test_done
