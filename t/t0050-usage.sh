#!/bin/sh
test_description='the command line, the terminal, and writes that fail'
. "$(dirname "$0")/lib.sh"

generate --seed 1 --duration 300ms >trace.txt

test_expect_success 'with a terminal for input, it explains itself' '
	test_expect_code 2 on_terminal trace2stats >out && grep "perf script | trace2stats" out
'

test_expect_success 'wrong usage names the cause and the cure' '
	refuses 2 "the nearest is --json" --jsno &&
	refuses 2 "--html=t.html" --html t.html trace.txt &&
	refuses 2 "--json=new" --json new &&
	refuses 2 "both go to standard output" --json --csv trace.txt &&
	refuses 2 "needs a value" trace.txt --from &&
	refuses 2 "decimal comma" --from +1,5s trace.txt &&
	refuses 2 "not after" --from 2 --to 1 trace.txt &&
	refuses 2 "did you mean '\''slowest'\''" --report=slowst trace.txt &&
	refuses 2 "position 4: missing closing parenthesis" --comm "(abc" trace.txt &&
	refuses 2 "No such file" missing.txt
'

test_expect_success 'the flags of trace.pl keep their spellings' '
	for flags in "-m 5" "-m5" "--max-items 5" "--max-items=5" "-sc -z 10 -x queue --skip-box=ready"; do
		trace2stats $flags trace.txt >out && grep -q rcs0 out || return 1
	done
'

test_expect_success 'several outputs come from one pass, with the table on standard output' '
	trace2stats --json=a.json --csv=a.csv <trace.txt >out &&
	trace2stats --json trace.txt >b.json && test_cmp b.json a.json &&
	grep -q "^engine,ctx" a.csv && grep -q "^GPU" out
'

test_expect_success 'the tables fit in 80 columns, and only a terminal cuts a name' '
	printf "%s\n" "0 job 7/1 us=100" "0 push 9/1 ring=$(printf %060d 0)" "0 run 9/1 ring=$(printf %060d 0)" "90 done 9/1" | trace >long.txt &&
	generate --kernel amdgpu >signed.txt && generate --kernel sched-6.17 --game 4 --duration 2s >game.txt &&
	for input in trace.txt signed.txt game.txt; do
		LC_ALL=C trace2stats --report=all --interval 100ms $input >out 2>err &&
		! LC_ALL=C.UTF-8 grep -E "^.{81}" out || return 1
	done &&
	trace2stats long.txt >out 2>err && grep -E "/0{60} " out &&
	script -qec "trace2stats long.txt 2>err" /dev/null | tr -d "\r" | sed "s/\x1b[^m]*m//g" >out &&
	grep "0~" out && ! LC_ALL=C.UTF-8 grep -E "^.{81}" out
'

test_expect_success 'queues read as mean depths, and a column of dashes is dropped' '
	for seqno in $(seq 10); do printf "%s\n" "0 push 5/$seqno" "0 dep 5/$seqno on=5/0"; done >deep &&
	for seqno in $(seq 10); do printf "%s\n" "$((seqno * 100 - 100)) run 5/$seqno" "${seqno}00 done 5/$seqno"; done >>deep &&
	trace <deep | trace2stats >out && grep "mean depth: runnable  queued$" out && grep -E "^gfx .* 4\.50 +0\.00$" out
'

test_expect_success 'an option that no output would use gets a warning' '
	trace2stats --report=gaps --csv --strict --hotspot-width 1ms -c trace.txt >out 2>err && line_count_is -eq 4 err &&
	grep -e "--report has no effect without the table, --json or --baseline" err &&
	trace2stats --report=hotspot --csv=out.csv --hotspot-width 1ms -c --html=out.html trace.txt >out 2>err && test_must_be_empty err
'

test_expect_success 'a hint is close or a synonym, or there is none' '
	refuses 2 "the nearest is --pid" --tid 3 && refuses 2 "hint: --help lists" --quux &&
	refuses 2 "mean '\''latency.p99_ns" --gate "rcs0.p99 < 4ms" && refuses 2 "such as" --gate "rcs0.colour < 4" &&
	refuses 2 "hint: There are" --report=xyzzy trace.txt
'

test_expect_success '--pid takes a process, or without pids a thread, and explains the busy time' '
	generate --format perf-data >pids.data && generate >tids.txt &&
	trace2stats --json pids.data >all.json && pid=$(jq "first(.clients[] | select(.pid != .tid)).pid" all.json) &&
	trace2stats --json --pid "$pid" pids.data >one.json &&
	figure_is one.json .processes "$(jq -c "[.processes[] | select(.pid == $pid)]" all.json)" &&
	trace2stats --json --pid 30211 tids.txt >thread.json && figure_is thread.json "[.clients[].tid] | unique" "[30211]" &&
	trace2stats --pid 30211 tids.txt | grep "^Busy time is that of the chosen clients" &&
	refuses 3 "30211 (ffmpeg)" --pid 1 tids.txt
'

test_expect_success 'colour needs a terminal and no NO_COLOR; bars need UTF-8' '
	escape=$(printf "\033") &&
	on_terminal "TERM=xterm trace2stats trace.txt" | grep -q "$escape" &&
	! on_terminal "TERM=xterm NO_COLOR=1 trace2stats trace.txt" | grep -q "$escape" &&
	! TERM=xterm trace2stats trace.txt | grep -q "$escape" &&
	LC_ALL=C.UTF-8 trace2stats --report=lanes trace.txt | grep -q "█" &&
	! LC_ALL=C trace2stats --report=all trace.txt | grep -q "█"
'

test_expect_success 'control characters in a name reach no output' '
	name=$(printf "a\033]0;x\007\177\302\233b") &&
	echo "0 job 7/1 us=100 comm=$name" | trace >control.txt &&
	for flags in --report=all --json --csv --markdown "--request 7/1" "--comm nobody"; do
		{ trace2stats $flags control.txt >out 2>&1 || [ $? = 3 ]; } &&
		grep -q "0;x" out &&
		! LC_ALL=C grep -q "$(printf "[\033\007\177\233]")" out || return 1
	done
'

test_expect_success 'progress shows on a terminal, and only there' '
	feed="{ head -50 trace.txt; sleep 1.2; tail -n +51 trace.txt; }" &&
	on_terminal "$feed | trace2stats >out" | grep -q "read .* MB" &&
	eval "$feed" | trace2stats >out 2>err && test_must_be_empty err
'

test_expect_success 'an input is never an output, under any name' '
	cp trace.txt kept.txt && ln trace.txt link.txt &&
	refuses 2 "is an input" --json=trace.txt trace.txt &&
	refuses 2 "is an input" --csv=link.txt <trace.txt &&
	refuses 2 "is an input" --baseline a.json --json=a.json trace.txt &&
	refuses 2 "two outputs" --json=same --csv=./same trace.txt &&
	test_cmp kept.txt trace.txt
'

test_expect_success 'a closed standard stream is an error, and no output takes its place' '
	refuses 2 "cannot read standard input" --json=closed.json <&- &&
	test_expect_code 2 trace2stats --json=closed.json trace.txt >&- &&
	trace2stats --json=closed.json --report=freq trace.txt >out 2>&- &&
	figure_is closed.json .version 1
'

test_expect_success 'a full disk gives exit 2' '
	refuses 2 "No space left" --csv=/dev/full trace.txt &&
	test_expect_code 2 trace2stats trace.txt >/dev/full &&
	test_expect_code 2 trace2stats --help >/dev/full
'

test_expect_success 'a failed write or run leaves the old file, and nothing else' '
	mkdir folder && echo old >folder/out.csv &&
	(ulimit -f 4 && refuses 2 "too large" --csv=folder/out.csv trace.txt) &&
	refuses 3 "no GPU request" --csv=folder/out.csv /dev/null &&
	test "$(cat folder/out.csv) $(ls -A folder)" = "old out.csv"
'

for signal in TERM KILL; do
	test_expect_success "SIG$signal leaves the old file" "
		rm -f pipe && mkfifo pipe &&
		{ trace2stats --csv=folder/out.csv pipe & } &&
		{ cat trace.txt && kill -$signal \$!; } >pipe &&
		! wait \$! &&
		test \"\$(cat folder/out.csv)\" = old &&
		{ [ $signal = KILL ] || test \"\$(ls -A folder)\" = out.csv; }
	"
done

test_expect_success 'a replaced file keeps its mode, and a link stays a link' '
	chmod 640 a.json && ln -s a.json via.json &&
	trace2stats --csv=via.json trace.txt >out &&
	test -L via.json && test "$(stat -c %a a.json)" = 640 && grep -q "^engine," a.json
'

test_expect_success 'a closed pipe ends quietly, even if SIGPIPE is ignored' '
	generate --seed 1 --requests 5000 >large.txt &&
	trace2stats --csv large.txt 2>err | head -1 >out &&
	(trap "" PIPE && trace2stats --csv large.txt 2>>err | head -1 >>out) &&
	line_count_is = 2 out && test_must_be_empty err
'

test_done
