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

test_expect_success 'a folder must hold runs, and no output replaces one' '
	mkdir runs && refuses 2 "holds no runs" --baseline runs after.data &&
	cp before.json runs/1.json && refuses 2 runs/1.json --baseline runs --json=runs/1.json after.data &&
	echo notes >runs/notes.txt && refuses 2 "notes.txt: it is not JSON" --baseline runs after.data
'

test_expect_success 'a planted change comes first in 95% of trials' '
	property test_changes.Trials
'

test_done
