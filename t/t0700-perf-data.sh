#!/bin/sh
test_description='perf.data that is compressed, cut, damaged or really recorded'
. "$(dirname "$0")/lib.sh"

perf record -e cpu-clock -o probe.data -- true 2>/dev/null && test_set_prereq PERF

generate --seed 2 --duration 300ms --format perf-data >file.data
generate --seed 2 --duration 300ms --format perf-pipe >pipe.data
trace2stats --json file.data >expect

rewrite() {
	python3 "$ROOT/t/rewrite-perf-data.py" "$@"
}

reads_same() {
	trace2stats --json "$@" >actual && test_cmp expect actual
}

test_expect_success 'both modes are read from a file or a pipe, also compressed' '
	for input in file.data pipe.data; do
		reads_same $input && cat $input | reads_same && gzip <$input | reads_same && zstd <$input >packed && reads_same packed || return 1
	done
'

for change in compress compress-padded widen-attributes no-rounds; do
	test_expect_success "the result is the same after: $change" "
		rewrite $change <pipe.data >changed.data && ! cmp -s pipe.data changed.data && reads_same changed.data
	"
done

test_expect_success 'a thread that is forked has the name of its parent' '
	rewrite fork <pipe.data >forked.data && reads_same forked.data
'

test_expect_success 'a lost record is counted once, though perf repeats it as a total' '
	rewrite lose <pipe.data | trace2stats --json >lost.json 2>err &&
	figure_is lost.json ".input | [.lost_events, .damaged]" "[42,true]"
'

test_expect_success 'a recording that is cut short gives what it holds' '
	head -c "$(($(wc -c <pipe.data) / 2 + 3))" pipe.data | trace2stats --json >half.json 2>err && grep "cut short" err &&
	figure_is half.json ".engines.rcs0.requests > 0" true &&
	head -c -3 file.data | trace2stats --json >tail.json 2>err && grep "cut short" err &&
	figure_is tail.json .engines "$(jq -c .engines expect)"
'

test_expect_success 'cut before its layouts, a file is read with those of tracefs' '
	head -c "$(($(wc -c <file.data) / 2))" file.data >half.data &&
	refuses 3 "--tracefs" half.data &&
	rewrite extract-tracefs <pipe.data >/dev/null &&
	trace2stats --json --tracefs tracefs half.data >half.json 2>err && grep "cut short" err &&
	figure_is half.json ".engines.rcs0.requests > 0" true &&
	trace2stats --json --tracefs tracefs --baseline half.data half.data >both.json 2>err &&
	figure_is both.json "[.changes, .unchanged > 0]" "[[],true]"
'

test_expect_success 'tracefs gives the layouts of the events that only frames need too' '
	generate --game 2 --duration 1s --format perf-data >game.data &&
	generate --game 2 --duration 1s --format perf-pipe >game.pipe &&
	rm -r tracefs && rewrite extract-tracefs <game.pipe >/dev/null &&
	head -c "$(($(wc -c <game.data) / 2))" game.data >half.data &&
	trace2stats --json --report=frames --frames event:i915_request_add --tracefs tracefs half.data >half.json &&
	figure_is half.json "[.. | .causes? | objects | .cpu // 0] | add > 0" true
'

for change in zero-size huge-raw unknown-id; do
	test_expect_success "damage is refused with its offset: $change" "
		rewrite $change <pipe.data >bad.data 2>offset && refuses 3 \"offset \$(cat offset) \" bad.data
	"
done

test_expect_success 'layouts on which libtraceevent would leak are refused' '
	for change in "s/short common_type/shor LOCAL_PR_FMT/" "s/__data_loc char/__data_loporhar/"; do
		LC_ALL=C sed "$change" pipe.data >odd.data && refuses 3 "layouts cannot be read" odd.data || return 1
	done
'

test_expect_success 'sizes in the header are not trusted' '
	for offset in 8 16 24 32 40 48; do
		{ head -c $offset file.data && printf "\377\377\377\377\377\377\377\177" && tail -c +$((offset + 9)) file.data; } >bad.data &&
		refuses 3 "damaged at offset" bad.data || return 1
	done
'

for flags in "" -g -z "-g -z -e task-clock"; do
	test_expect_success PERF "a real recording has the samples that perf script prints: $flags" "
		perf record -e cpu-clock -F 5000 $flags -o real.data -- awk 'BEGIN { while (i < 2000000) i++ }' 2>err &&
		perf record -e cpu-clock -F 5000 $flags -o - -- awk 'BEGIN { while (i < 2000000) i++ }' 2>err >real.pipe &&
		refuses 3 cpu-clock --json real.pipe &&
		refuses 3 cpu-clock --json real.data &&
		figure_is out .input.events \$(perf script -i real.data -F time 2>err | grep -c .)
	"
done

test_done
