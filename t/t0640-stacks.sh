#!/bin/sh
test_description='the function of a culprit, from call chains in text and in perf.data'
. "$(dirname "$0")/lib.sh"

# event US TEXT [FRAME...]: a line of the game in perf script's text, with its call chain.
event() {
	printf 'game 42/42 [000] 1.%06d: %s\n' "$1" "$2" && shift 2
	for frame; do
		case $frame in
		*kallsyms*) printf '\tffffffff81000100 %s\n' "$frame" ;;
		*) printf '\t            1234 %s\n' "$frame" ;;
		esac
	done
	[ $# = 0 ] || echo
}

# samples FROM_MS TO_MS FRAME...
samples() {
	range=$(seq "$1" "$2") && shift 2
	for ms in $range; do event "${ms}500" '1000000 cpu-clock: ' "$@"; done
}

switch='sched:sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=%s ==> next_comm=%s next_pid=%d next_prio=120'

# sleeps STATE FRAME...
# shellcheck disable=SC2059 # the format is the one above
sleeps() {
	state=$1 && shift
	event 101000 "$(printf "$switch" game 42 "$state" swapper/0 0)" "$@"
	printf "swapper 0/0 [000] 1.145000: $switch\n" swapper/0 0 R game 42
}

# Ten frames of 10 ms, and one from 100 to 150 ms that standard input fills.
# shellcheck disable=SC2059
stall() {
	{
		printf "swapper 0/0 [000] 1.000000: $switch\n" swapper/0 0 R game 42
		for us in $(seq 0 10000 100000); do event "$us" 'probe:eglSwapBuffers: (1)'; done
		cat
		event 150000 'probe:eglSwapBuffers: (1)'
	} >stall.txt && trace2stats --json --report=frames "$@" stall.txt >stall.json 2>stall.err
}

# names FILE FUNCTION LIBRARY: of the longest late frame that has a running culprit, or of any.
names() {
	figure_is "$1" '.frames.game.late_frames | (map(select(.cause == "cpu")) + .)[0].culprit | [.function, .library]' "[$2,$3]"
}

libc='(/usr/lib/libc.so.6)' game='(/opt/my game/game)' kernel='([kernel.kallsyms])'

test_expect_success 'samples name the function, with its share, and --no-stacks does not' '
	{ samples 100 139 "cull+0x1a $game" && samples 140 149 "sort+0x2 $game"; } >lines &&
	stall <lines && names stall.json \"cull\" \"game\" &&
	figure_is stall.json ".frames.game.late_frames[0].culprit | [.code_pct, .certainty]" "[80,{}]" &&
	trace2stats --report=frames --frames-csv=frames.csv stall.txt >out 2>err &&
	grep "game ran for 50.0 ms, 80% in cull" out && tail -n 1 frames.csv | grep ",cull,game$" &&
	sed "s/\$/\r/" stall.txt | trace2stats --json --report=frames >crlf.json 2>err && test_cmp stall.json crlf.json &&
	stall --no-stacks <lines && names stall.json null null
'

test_expect_success 'a stripped library is named, and not the one function that has a symbol' '
	{ samples 100 134 "[unknown] (/usr/lib/libvulkan_radeon.so)" && samples 135 149 "memcpy+0x1 $libc"; } | stall &&
	names stall.json null \"libvulkan_radeon.so\"
'

test_expect_success 'few samples give an estimate, and fewer give nothing' '
	for ms in 105 115 125 135 145; do samples $ms $ms "cull $game"; done | stall && names stall.json \"cull\" \"game\" &&
	figure_is stall.json .frames.game.late_frames[0].culprit.certainty.code_pct \"estimate\" &&
	for ms in 110 135; do samples $ms $ms "cull $game"; done | stall && names stall.json null null
'

test_expect_success 'no function is named where the time is spread' '
	for ms in 100 110 120 130 140; do samples $ms $((ms + 9)) "step$ms $game"; done | stall &&
	names stall.json null \"game\"
'

test_expect_success 'callers are shown if the chain is whole, and garbage is not' '
	samples 100 149 "cull $game" "main $game" "__libc_start_call_main $libc" | stall --folded=out.folded &&
	grep ";__libc_start_call_main;main;cull 50000$" out.folded &&
	samples 100 149 "cull $game" "stale $game" "[unknown] ([unknown])" "main $game" | stall --folded=out.folded &&
	grep ";cull 50000$" out.folded && ! grep -e stale -e main -e unknown out.folded
'

test_expect_success 'the stack of a sleep tells what it was for' '
	while read -r state function detail; do
		sleeps "$state" "__schedule $kernel" "io_schedule $kernel" "$function+0x10 $kernel" "load_mesh $game" | stall &&
		names stall.json \"load_mesh\" \"game\" &&
		figure_is stall.json .frames.game.late_frames[0].detail "\"it waited for $detail\"" || return 1
	done <<-END
	D filemap_fault a page fault
	D vfs_read a disk read
	D __mutex_lock.constprop.0 a lock
	D rpm_resume a runtime resume
	S pipe_read a pipe
	END
'

test_expect_success 'a sleep in the C library is only said to be under the next function' '
	sleeps S "__schedule $kernel" "pipe_read $kernel" "read $libc" "game_loop $game" "__libc_start_call_main $libc" | stall &&
	trace2stats --report=frames stall.txt 2>err | tr -s " \n" " " | grep "in read, under game_loop" &&
	sed "/^\t/a\  read.c:26" stall.txt | trace2stats --json --report=frames >lines.json 2>err && names lines.json \"game_loop\" \"game\"
'

test_expect_success 'samples do not stand for time that they do not cover' '
	samples 100 111 "innocent $game" | stall && names stall.json null null
'

test_expect_success 'a function has only its share of the time lost' '
	{ samples 100 124 "cull $game" && for ms in 125 135 145; do samples $ms $((ms + 4)) "a$ms $game" && samples $((ms + 5)) $((ms + 9)) "b$ms $game"; done; } |
		awk -v RS= -v ORS="\n\n" "NR <= 50" | stall && figure_is stall.json ".frames.game.functions[0] | [.function, .pct]" "[\"cull\",50]"
'

test_expect_success 'an inlined function counts for the one that it lies in' '
	for ms in 100 110 120 130 140; do samples $ms $((ms + 9)) "helper$ms (inlined)" "simulate $game"; done | stall &&
	names stall.json \"simulate\" \"game\"
'

test_expect_success 'time on a CPU within the kernel is named too' '
	samples 100 149 "isolate_migratepages_block $kernel" "compact_zone $kernel" "grow_heap $game" | stall &&
	names stall.json \"grow_heap\" \"game\" && jq -r .frames.game.late_frames[0].detail stall.json | grep "memory compaction"
'

test_expect_success 'a symbol stays text in every output' '
	samples 100 149 "$(printf "=cmd;</script>\033[2J\377, x") $game" |
		stall --folded=out.folded --frames-csv=frames.csv --html=page.html &&
	trace2stats --report=frames stall.txt >out 2>err && grep -F "</script>\\x1b[2J" out &&
	grep -F ";=cmd:</script>\\x1b[2J" out.folded && grep -F "\"$(printf "\047")=cmd" frames.csv &&
	! grep -aF "cmd;</script>" page.html && iconv -f UTF-8 -t UTF-8 out out.folded frames.csv stall.json >/dev/null
'

cat >engine.cc <<'END'
namespace engine {
struct Scene {
	int cull(int objects) const;
};
int Scene::cull(int objects) const { return objects * 3; }
}
END

build_id=00112233445566778899aabbccddeeff00112233 offset=

# sampled FILE [wine]: a simulated game, whose threads are all at the start of cull().
sampled() {
	generate --seed 89 --duration 2s --kernel sched-6.17 --game 4 --format perf-pipe |
		/usr/bin/python3 "$ROOT/t/add-samples.py" "$PWD/$1" "$build_id" "$offset" ${2:+"$2"} >game.data &&
		trace2stats --json --top 20 --report=frames game.data >game.json 2>err
}

test_expect_success 'perf.data gives the demangled function and its line, and the finding sums by it' '
	c++ -g -shared -fPIC -Wl,--build-id=0x$build_id -o libengine.so engine.cc &&
	offset=$(nm libengine.so | awk "/cull/ { print \$1 }") && sampled libengine.so &&
	names game.json \"engine::Scene::cull\" \"libengine.so\" &&
	jq -e ".frames.game | (.late_frames | map(select(.cause == \"cpu\"))) as \$ran | (\$ran | length) > 1 and
		(\$ran | all(.culprit.source_line == \"engine.cc:5\")) and
		(.functions[] | select(.cause == \"cpu\")).late == (\$ran | length)" game.json &&
	jq -r ".findings[].message" game.json | grep "By function.* in engine::Scene::cull"
'

test_expect_success 'a stripped file has its names in a separate debug file' '
	echo "{ local: *; };" >hide && c++ -g -shared -fPIC -Wl,--build-id=0x$build_id,--version-script=hide -o hidden.so engine.cc &&
	offset_before=$offset && offset=$(nm hidden.so | awk "/cull/ { print \$1 }") &&
	objcopy --only-keep-debug hidden.so stripped.debug && objcopy --strip-all --add-gnu-debuglink=stripped.debug hidden.so stripped.so &&
	sampled stripped.so && names game.json \"engine::Scene::cull\" \"stripped.so\" &&
	rm stripped.debug && mkfifo stripped.debug && sampled stripped.so && names game.json null \"stripped.so\" && offset=$offset_before
'

test_expect_success 'another build, a damaged file and a FIFO give only the library' '
	c++ -g -shared -fPIC -Wl,--build-id=0xabcd -o rebuilt.so engine.cc && sampled rebuilt.so &&
	names game.json null \"rebuilt.so\" && grep "rebuilt.so.*another build" err &&
	head -c 700 libengine.so >cut.so && sampled cut.so && names game.json null \"cut.so\" &&
	mkfifo fifo.so && sampled fifo.so && names game.json null \"fifo.so\"
'

test_expect_success 'under Wine, code after the header of a DLL is of that DLL' '
	offset=2000 && sampled d3d11.dll wine && names game.json null \"d3d11.dll\"
'

test_expect_success 'every run gives the same figures by function, wherever its memory lies' '
	trace2stats --json --folded=first.folded "$ROOT/t/fixtures/stutter.txt.gz" >first.json 2>&1 &&
	grep -q "\"functions\"" first.json &&
	for run in 2 3 4 5 6 7 8; do
		trace2stats --json --folded=again.folded "$ROOT/t/fixtures/stutter.txt.gz" >again.json 2>&1 &&
		test_cmp first.json again.json && test_cmp first.folded again.folded || return 1
	done
'

test_expect_success 'the finding that comes unasked names functions, unless stacks are not to be read' '
	trace2stats "$ROOT/t/fixtures/stutter.txt.gz" >out 2>err && grep "By function" out &&
	trace2stats --no-stacks "$ROOT/t/fixtures/stutter.txt.gz" >out 2>err && grep "late frame" out && ! grep "By function" out
'

test_done
