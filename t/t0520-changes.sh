#!/bin/sh
test_description='what changed between two runs'
# shellcheck source=t/property/lib.sh
. "$(dirname "$0")/property/lib.sh"

generate --duration 500ms --format perf-data >before.data
generate --duration 500ms --scale 1.15 --format perf-data >after.data

test_expect_success 'a trace is a run, as its JSON is, with the same filters' '
	trace2stats --json --engine vcs before.data >before.json &&
	trace2stats --json --engine vcs --baseline before.json after.data >expect 2>err &&
	trace2stats --json --engine vcs --baseline before.data after.data >actual 2>err && test_cmp expect actual &&
	trace2stats --json --engine vcs --baseline before.data --current after.data >current.json 2>err &&
	figure_is current.json .changes "$(jq -c .changes expect)" &&
	refuses 2 "needs a trace" --engine vcs --baseline before.data --current before.json --current after.data
'

test_expect_success 'the cause comes first, in the table, in Markdown and for a failed gate' '
	trace2stats --baseline before.data --markdown=out.md after.data >out 2>err &&
	head -n 1 out | grep "^What changed most is the mean execute time" && grep "^Figures within the noise\|noise: [0-9]" out &&
	grep -x "| figure | base | now | change |" out.md &&
	test_expect_code 1 trace2stats --json --baseline before.data --gate "vcs1.latency.mean_ns <= base" after.data >gate.json 2>err &&
	grep "What changed most for it is the mean execute time on vcs1" err && ! grep "stage that moved" err
'

test_expect_success 'it says what it could not compare, and when it cannot know the noise' '
	generate --kernel i915-stock | trace2stats --baseline before.data 2>err | tr "\n" " " >out &&
	grep "too few runs to measure the noise.*[0-9] figures could not be compared" out
'

test_expect_success 'labels are stored, and shown as text' '
	trace2stats --json --label "$(printf "v1.0 \033[31m")" before.data >labelled.json &&
	trace2stats --baseline labelled.json --label abc123 before.data | tr "\n" " " >out &&
	grep -F "noise. The baseline is v1.0 \\x1b[31m. The current run is abc123." out
'

test_expect_success 'another kernel or GPU gets a warning, where both sides name theirs' '
	generate --kernel sched-6.17 >unnamed &&
	{ echo "# os release : 6.17.1" && cat unnamed; } >old &&
	{ echo "# os release : 6.18.0" && sed "s/dev=0000:[0-9a-f:.]*/dev=0000:65:00.0/" unnamed; } >new &&
	trace2stats --baseline old new >out 2>err &&
	grep "differ in their kernel.*baseline has 6.17.1, and this side has 6.18.0" err &&
	grep "differ in their device.*this side has 0000:65:00.0" err &&
	trace2stats --baseline old unnamed >out 2>err && ! grep "differ in their" err
'

test_expect_success 'so do other filters' '
	trace2stats --json before.data >whole.json &&
	trace2stats --baseline whole.json --engine vcs -i 2:1 before.data >out 2>err &&
	grep "differ in their filters.*baseline has none, and this side has --engine vcs -i 2:1" err
'

test_expect_success 'a stored run as the input gets its cure' '
	refuses 3 "give it as --current" --baseline whole.json whole.json
'

test_expect_success 'one current trace shows its reports, and several say why they do not' '
	trace2stats --report=gaps before.data >expect && trace2stats --report=gaps --current before.data >actual &&
	test_cmp expect actual &&
	trace2stats --report=gaps --current before.data --current after.data >out && grep "give one trace" out
'

test_expect_success 'current runs keep their warnings, once each, but not those of their own comparison' '
	{ cat unnamed && echo "app 7 [000] 86400.3: amdkfd:kfd_map_memory_to_gpu_start: pasid=1"; } >rocm &&
	trace2stats --json --baseline before.data rocm >rocm.json 2>err && grep -q "different work" err &&
	trace2stats --json --current rocm.json --current rocm >again.json 2>err &&
	figure_is again.json "[.warnings[].code]" "[\"unseen_work\"]" &&
	trace2stats --current before.data --report=frames,phases >out 2>err &&
	grep "cannot give the frames report" err && grep "cannot give the phases report" err
'

test_expect_success 'the order of ignored rings is no difference, and no stored text starts a line' '
	trace2stats --json -i vcs0 -i vcs1 before.data | jq ".filters += \"\\n::error::x\"" >odd.json &&
	trace2stats --baseline odd.json -i vcs1 -i vcs0 before.data >out 2>err &&
	grep "^trace2stats: ::error::x, and this side has -i vcs0 -i vcs1" err
'

test_expect_success 'perf.data and trace.dat name their kernel' '
	trace2stats --json "$ROOT/t/fixtures/kernel/desktop.data.gz" >real.json &&
	figure_is real.json .machine.kernel "\"6.12.122+deb12-amd64\"" &&
	generate --format perf-pipe | python3 "$ROOT/t/rewrite-perf-data.py" name-kernel | trace2stats --json >pipe.json &&
	generate --format trace-dat | python3 "$ROOT/t/rewrite-trace-dat.py" uname | trace2stats --json >dat.json &&
	figure_is pipe.json .machine.kernel "\"6.18.0\"" && figure_is dat.json .machine.kernel "\"6.18.0\""
'

test_expect_success 'a folder must hold runs, and no output replaces one' '
	mkdir runs && refuses 2 "holds no runs" --baseline runs after.data &&
	cp before.json runs/1.json && refuses 2 runs/1.json --baseline runs --json=runs/1.json after.data &&
	echo notes >runs/notes.txt && refuses 2 "notes.txt: it is not JSON" --baseline runs after.data
'

test_expect_success 'a planted change comes first in 95% of trials' '
	property test_changes.Trials
'

test_done
