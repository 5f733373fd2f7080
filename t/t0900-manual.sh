#!/bin/sh
test_description='the manual says what the program does'
. "$(dirname "$0")/lib.sh"

manual() {
	page=$1 && shift && /usr/bin/python3 "$ROOT/t/manual.py" "$ROOT/$page" "$@"
}

options_in() {
	grep -oE -e '--[a-z][a-z-]+' | sort -u
}

completes() {
	bash -c '. "$ROOT/man/completion.bash"; COMP_WORDS=(trace2stats "$@"); COMP_CWORD=$#
		_trace2stats; printf "%s\n" "${COMPREPLY[@]}"' bash "$@" | sort
}

test_expect_success '--help, the man page and both completions have the same options' '
	trace2stats --help | options_in >expect && line_count_is -gt 40 expect &&
	! trace2stats --help | grep ".\{81\}" &&
	sed "s/\\\\-/-/g" "$ROOT/man/trace2stats.1" | grep -A1 "^\.TP" | options_in >actual && test_cmp expect actual &&
	completes -- >actual && test_cmp expect actual &&
	zsh -n "$ROOT/man/completion.zsh" && options_in <"$ROOT/man/completion.zsh" >actual && test_cmp expect actual
'

test_expect_success 'each report is in the completions and the manual' '
	{ trace2stats --help | sed -n "/^Reports: /,/^\$/p" | grep -oE " [a-z]+" | tr -d " " && echo all; } | sort >expect &&
	completes --report = >actual && test_cmp expect actual &&
	for report in $(cat expect); do
		for page in man/completion.zsh man/trace2stats.1 docs/reports.md; do
			grep -qw "$report" "$ROOT/$page" || return 1
		done
	done
'

test_expect_success 'the man page is well formed, and of this version' '
	man --warnings -l "$ROOT/man/trace2stats.1" >page 2>err && test_must_be_empty err &&
	grep -F "$(trace2stats --version)" page &&
	head -1 "$ROOT/debian/changelog" | tr -d "()" | grep -F "$(trace2stats --version) "
'

test_expect_success 'every link between pages leads to a file' '
	for page in "$ROOT/README.md" "$ROOT"/docs/*.md; do
		for target in $(grep -oE "\]\([^)#:]+[)#]" "$page" | sed "s/^..//; s/.\$//"); do
			test -f "$(dirname "$page")/$target" || { echo "$page: $target" && return 1; }
		done
	done
'

# is_real PAGE INDEX: that console block is what its command prints.
is_real() {
	manual "$1" console "$2" >shown && tail -n +2 shown >expect &&
		eval "$(sed -n "1s/^. //p" shown)" >actual && test_cmp expect actual
}

test_expect_success 'the output in the manual is real, from the samples that make demo writes' '
	mkdir build && sed -n "/^run-demo:/,/^\$/s/^\t\$(GENERATOR)\(.*\)\$(BUILD)/generate\1build/p" "$ROOT/Makefile" >samples &&
	. ./samples && ln -s "$ROOT/t" t && is_real README.md 0 && is_real README.md 1 && is_real docs/frames.md 0
'

# A machine with a GPU: each run gets a tracefs and a new recording, whose work takes $SLOWNESS.
mkdir -p bin tracefs/events/gpu_scheduler/drm_sched_job_queue
ln -s "$ROOT/t/fake-perf" bin/perf
printf '#!/bin/sh\necho working\n' >workload
printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
cat >bin/trace2stats <<'EOF'
#!/bin/sh -e
echo >>runs
generate --seed "$(wc -l <runs)" --kernel sched-6.17 --duration 300ms --spread 3 --scale "$SLOWNESS" --format perf-data >"$FAKE_RECORDING"
# The simulated desktop presents nothing, so its jobs stand in for frames.
case $* in *--report=frames*) set -- --frames event:drm_sched_job_queue "$@" ;; esac
exec "$TRACE2STATS" --tracefs tracefs "$@"
EOF
chmod +x workload bin/sudo bin/trace2stats
PATH=$PWD/bin:$PATH SLOWNESS=1 FAKE_RECORDING=$PWD/recording FAKE_LOG=$PWD/perf.log GITHUB_STEP_SUMMARY=$PWD/summary
export SLOWNESS FAKE_RECORDING FAKE_LOG GITHUB_STEP_SUMMARY

test_expect_success 'the commands in the README work' '
	manual README.md sh 0 >commands && sh -e commands >out 2>err &&
	grep Slowest out && grep PASS out && test -s timeline.html
'

test_expect_success 'the files of the CI guide can be saved' '
	manual docs/ci.md sh 0 >gpu-record && manual docs/ci.md sh 1 >gpu-judge && manual docs/ci.md text 0 >gpu.gates &&
	chmod +x gpu-record gpu-judge && ./gpu-record release >out 2>err && test "$(ls release | wc -l)" = 6
'

test_expect_success 'a workload that crashes leaves the runs of the CI guide as they were' '
	cp -R release spared && cp workload steady && echo "test ! -e warm && touch warm" >>workload &&
	test_expect_code 2 ./gpu-record spared >out 2>err && mv steady workload && diff -r release spared
'

for workflow in 0 1; do
	test_expect_success "workflow $workflow of the CI guide passes the same work, and fails a slowdown" "
		rm -rf baseline current &&
		manual docs/ci.md yaml $workflow baseline >baseline.sh && manual docs/ci.md yaml $workflow gate >gate.sh &&
		test_expect_code 2 sh -e gate.sh >out 2>err &&
		sh -e baseline.sh >out 2>err && sh -e gate.sh >out 2>err && grep PASS gpu.md &&
		test_expect_code 1 env SLOWNESS=1.15 sh -e gate.sh >out 2>err && grep '<failure' gpu.xml
	"
done

test_done
