#!/bin/sh
# The fixtures are files that t/kernel/k0100-scheduler.sh leaves in its folder when it is given -d.
test_description='recordings of the real scheduler of Linux 6.12, over a pretend GPU'
. "$(dirname "$0")/lib.sh"

cp "$ROOT"/t/fixtures/kernel/*.gz . && gunzip ./*.gz

test_expect_success 'dependencies on other rings and on the same one, waits and threads' '
	trace2stats --json desktop.data >desktop.json && is_true desktop.truth desktop.json &&
	figure_is desktop.json "[.engines[].certainty | keys[]] + .warnings" "[]" &&
	figure_is desktop.json "[.processes[] | select(.comm == \"threaded\") | .requests]" "[40]"
'

test_expect_success 'the judge objects to a figure that is 3% off' '
	jq ".engines[\"gfx_0.0.0\"].runnable.total_ns *= 1.03" desktop.json >off.json &&
	! is_true desktop.truth off.json 2>err && grep "runnable of gfx" err
'

test_expect_success 'a killed client' '
	trace2stats --json killed.data >killed.json && is_true killed.truth killed.json &&
	figure_is killed.json "[.engines[].cancelled, .warnings]" "[$(awk -F, "\$13 == 0" killed.truth | wc -l),[]]"
'

test_expect_success 'buffers that overflowed' '
	refuses 3 damaged --gate "*.latency.max_ns <= 20ms" lost.data &&
	trace2stats --allow-damaged --gate "*.latency.max_ns <= 20ms" lost.data
'

test_expect_success 'before Linux 5.19 a record has only the address of the name of its ring' '
	generate --kernel sched-6.12 | trace2stats --json >named.json &&
	generate --kernel sched-5.10 --format perf-pipe | trace2stats --json >old.json 2>err &&
	figure_is old.json "[.input.damaged, ([.engines[].busy_ns] | sort)]" "$(jq -c "[false, ([.engines[].busy_ns] | sort)]" named.json)"
'

test_done
