#!/bin/sh
test_description='trace.dat that is compressed, cut, damaged or has instances'
. "$(dirname "$0")/lib.sh"

generate --seed 2 --duration 300ms --ns --format trace-dat >6.dat
trace-cmd convert --file-version 7 --compression zstd -i 6.dat -o 7.dat >/dev/null 2>&1
trace2stats --json 6.dat >expect

rewrite() {
	python3 "$ROOT/t/rewrite-trace-dat.py" "$@" <6.dat
}

reads_same() {
	trace2stats --json "$@" >actual && test_cmp expect actual
}

reads_as_printed() {
	trace-cmd report -t "$1" | trace2stats --json >printed.json 2>err &&
		trace2stats --json "$1" >"$1.json" 2>err && test_cmp printed.json "$1.json"
}

test_expect_success 'both versions are read from a file or a pipe, also compressed' '
	for input in 6.dat 7.dat; do
		reads_same $input && cat $input | reads_same && gzip <$input | reads_same || return 1
	done
'

test_expect_success 'version 7 is read with zlib too' '
	rewrite zlib >zlib.dat && reads_same zlib.dat
'

test_expect_success 'instances are merged by time' '
	rewrite instance >instance.dat && reads_same instance.dat && reads_as_printed instance.dat &&
	trace-cmd convert --file-version 7 --compression zstd -i instance.dat -o instance-7.dat >out 2>&1 &&
	reads_same instance-7.dat
'

test_expect_success 'missed events are loss' '
	for change in lose overrun; do
		rewrite $change >$change.dat && reads_as_printed $change.dat &&
		figure_is $change.dat.json .input.lost_events 42 || return 1
	done &&
	figure_is lose.dat.json .input.damaged true
'

test_expect_success 'marks set the window' '
	trace2stats --json --from "mark:frame 3$" --to "mark:frame 9$" 7.dat >marked.json &&
	trace-cmd report -t 7.dat | trace2stats --json --from "mark:frame 3$" --to "mark:frame 9$" >printed.json &&
	test_cmp printed.json marked.json && figure_is marked.json ".window.duration_ns / 1e7 | round" 10
'

test_expect_success 'times are converted as the options say, and a counter is refused' '
	start=$(jq .window.start_ns expect) &&
	rewrite offset | trace2stats --json >offset.json && figure_is offset.json .window.start_ns $((start - 1000)) &&
	rewrite tsc | trace2stats --json >tsc.json && figure_is tsc.json .window.start_ns $((start * 2)) &&
	rewrite counter >counter.dat && refuses 3 "-C mono" counter.dat
'

test_expect_success 'on the tai clock, an absolute time stamp gets back its top bits' '
	rewrite tai | trace2stats --json >tai.json &&
	figure_is tai.json "[.input, .engines, .window.duration_ns]" "$(jq -c "[.input, .engines, .window.duration_ns]" expect)"
'

test_expect_success 'saved_tgids gives the processes' '
	tid=$(jq ".clients[0].tid" expect) &&
	rewrite tgids "$tid 77" | trace2stats --json >tgids.json &&
	figure_is tgids.json "[.clients[] | select(.pid) | [.tid, .pid]] | unique" "[[$tid,77]]"
'

test_expect_success 'version 6 that is cut in its pages gives what it holds' '
	head -c -5000 6.dat | trace2stats --json >cut.json 2>err && grep "cut short" err &&
	figure_is cut.json "[.input.damaged, .engines.rcs0.requests > 0]" "[true,true]"
'

test_expect_success 'a file that is cut before it has described its events says where' '
	head -c 900 6.dat >cut.dat && refuses 3 "cut short at offset 900," cut.dat &&
	head -c 9000 7.dat >cut.dat && refuses 3 "cut short at offset 9000," cut.dat
'

for change in long-page long-record endless-padding early-page; do
	test_expect_success "damage is refused with its offset: $change" "
		rewrite $change >bad.dat 2>offset && refuses 3 \"offset \$(cat offset) \" bad.dat
	"
done

test_expect_success 'sizes are not trusted' '
	table=$(($(grep -abo flyrecord 6.dat | cut -d: -f1) + 10)) &&
	for place in 6.dat:14 6.dat:30 6.dat:$table 6.dat:$((table + 8)) 7.dat:29 7.dat:53; do
		file=${place%:*} offset=${place#*:} &&
		{ head -c $offset $file && printf "\377\377\377\377\377\377\377\177" && tail -c +$((offset + 9)) $file; } >bad.dat &&
		refuses 3 "at offset" bad.dat || return 1
	done
'

test_expect_success 'other forms are refused with the cure' '
	printf "\027\010Dtracing8\0\0\010\0\020\0\0" >8.dat && refuses 3 "trace-cmd report" 8.dat &&
	printf "\027\010Dtracing6\0\1\010\0\0\020\0" >big.dat && refuses 3 "other byte order" big.dat
'

test_done
