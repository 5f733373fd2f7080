#!/bin/sh
test_description='the commands in the manual work, on simulated recordings'
. "$(dirname "$0")/lib.sh"

# A machine with a GPU. The real perf runs the lines that record in t/kernel/k0100-scheduler.sh.
mkdir -p bin tracefs/events/gpu_scheduler/drm_sched_job_queue
printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
printf '#!/bin/sh\nexec "$TRACE2STATS" --tracefs tracefs "$@"\n' >bin/trace2stats
cat >bin/perf <<'END'
#!/bin/sh -e
case $* in
script) cat trace.txt ;;
*' -m '*'-o - '*) generate --kernel sched-6.17 --game 2 --duration 2s --format perf-pipe >stream && FAKE_RECORDING=stream exec "$ROOT/t/fake-perf" "$@" ;;
*' -m '*) exec "$ROOT/t/fake-perf" "$@" ;;
*'-o perf.data -- '*) cp "$FAKE_RECORDING" perf.data ;;
*) exit 99 ;;
esac
END
printf '#!/bin/sh\n' | tee bin/ffmpeg workload >game
chmod +x bin/* workload game
generate --kernel sched-6.17 --game 2 --duration 500ms --format perf-data >recording
generate --duration 100ms --scale 0.5 >trace.txt
trace2stats --json trace.txt >main.json
generate --duration 100ms --scale 0.5 --format perf-data >before.data
generate --duration 100ms --scale 0.6 --format perf-data >after.data
PATH=$PWD/bin:$PATH FAKE_RECORDING=$PWD/recording FAKE_LOG=$PWD/perf.log USER=someone
export FAKE_RECORDING FAKE_LOG USER

# works PAGE INDEX PATTERN: that block of commands succeeds, and prints the pattern.
works() {
	echo "$1 $2" >>tried &&
		/usr/bin/python3 "$ROOT/t/manual.py" "$ROOT/docs/$1.md" sh "$2" >commands &&
		bash -e -o pipefail commands >out 2>err && grep -e "$3" out
}

test_expect_success 'recording' '
	works recording 0 gfx_0.0.0 && works recording 2 gfx_0.0.0 && works frames 1 "game: .* frames (present)"
'

test_expect_success 'catching' '
	works frames 0 "kept stutters/.*-game.html" <recording
'

test_expect_success 'reports, timelines and rocpd' '
	cp before.data perf.data &&
	works reports 0 "Longest idle gaps" && works reports 1 "1.00 s *gfx_0.0.0" &&
	works timelines 0 rcs0 && jq -e .traceEvents trace.json >events && grep -q vis-timeline timeline.html &&
	works rocpd 0 "^[1-9][0-9]*\$"
'

test_expect_success 'gates and comparisons' '
	works gates 0 "^PASS .*execute.mean_ns <= base" && works gates 1 "What changed most is the mean execute time"
'

test_expect_success 'compute profiles' '
	. "$ROOT/t/compute-lib.sh" && "$ROOT/bench/profile" --steps 2 | gzip >profile.json.gz &&
	training | profile nsys before.sqlite && cp before.sqlite after.sqlite &&
	works compute 0 "mostly in DataLoader" && grep ^PASS out
'

test_expect_success 'the examples of the man page' '
	man -l "$ROOT/man/trace2stats.1" | sed -n "/^EXAMPLES/,/^SEE/s/^  *//p" >commands &&
	line_count_is -ge 4 commands && sh -e commands >out 2>err && grep PASS out
'

test_expect_success 'counters' '
	for ms in $(seq 10 10 1000); do
		echo "${ms}001 job 7/$ms us=3000" && echo "$((ms + 10))000 count i915/rcs0-busy/ 3000000"
	done | awk -f "$ROOT/t/script.awk" >perf.data &&
	works intel 0 PASS
'

# t0900-manual.sh runs the CI guide, .ci/install the installing, and the real kernel the settings.
test_expect_success 'no block of commands is left out' '
	printf "%s\n" "ci 0" "ci 1" "installing 0" "recording 1" | sort - tried >expect &&
	(cd "$ROOT/docs" && awk "FNR == 1 { n = 0 } /^...sh\$/ { print FILENAME, n++ }" *.md) |
		sed "s/.md / /" | sort >actual &&
	test_cmp expect actual && ! grep -E "^    (sudo|perf|make|trace2stats) " "$ROOT"/docs/*.md
'

test_done
