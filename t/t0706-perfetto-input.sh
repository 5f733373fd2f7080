#!/bin/sh
test_description='Perfetto traces that are compressed, cut, damaged or have lost events'
. "$(dirname "$0")/lib.sh"

generate --seed 2 --kernel sched-6.17 --duration 2s --ns --format perfetto >whole.pftrace
trace2stats --json whole.pftrace >expect
# This one has many rounds, and its process tree follows them all.
generate --kernel sched-6.17 --requests 20000 --ns --format perfetto >long.pftrace

rewrite() {
	python3 "$ROOT/t/rewrite-perfetto.py" "$@" <whole.pftrace
}

reads_same() {
	trace2stats --json "$@" >actual && test_cmp expect actual
}

# json_after CHANGE...: the changed trace gives changed.json, and err.
json_after() {
	rewrite "$@" >changed.pftrace && trace2stats --json changed.pftrace >changed.json 2>err
}

test_expect_success 'it is read from a file or a pipe, also compressed' '
	figure_is expect "[.input.damaged, .input.out_of_order]" "[false,0]" &&
	cat whole.pftrace | reads_same && gzip <whole.pftrace | reads_same && zstd <whole.pftrace | reads_same
'

test_expect_success 'a process tree at the end serves all events, however the trace comes' '
	trace2stats --json long.pftrace >long.json &&
	figure_is long.json "[.input.out_of_order, (.clients | all(.pid and .comm))]" "[0,true]" &&
	cat long.pftrace | trace2stats --json >piped.json && test_cmp long.json piped.json &&
	gzip -1 <long.pftrace >long.gz && trace2stats --json long.gz >packed.json && test_cmp long.json packed.json
'

test_expect_success 'a trace that Perfetto writes periodically is read from a pipe without a copy' '
	generate --kernel sched-6.17 --requests 20000 --ns --format perfetto-older |
		TMPDIR=$PWD/absent trace2stats --json >periodic.json && test_cmp long.json periodic.json
'

test_expect_success 'the tree at the end of the first period serves that period, also in a pipe' '
	python3 "$ROOT/t/rewrite-perfetto.py" one-period <long.pftrace >period.pftrace &&
	pid=$(jq ".clients[0].pid" long.json) && trace2stats --csv --pid "$pid" long.pftrace >all.csv &&
	cat period.pftrace | TMPDIR=$PWD/absent trace2stats --csv --pid "$pid" >piped.csv && test_cmp all.csv piped.csv &&
	gzip -1 period.pftrace && trace2stats --csv --pid "$pid" period.pftrace.gz >packed.csv && test_cmp all.csv packed.csv
'

test_expect_success 'a short-lived thread has the process of its parent' '
	rewrite phone clone-thread | trace2stats --json --frames mark:frame >clone.json 2>err &&
	figure_is clone.json .frames.app.pid 5
'

for change in deflate zstd add-unknown without-ends; do
	test_expect_success "the figures stay the same: $change" "
		rewrite $change >same.pftrace && reads_same same.pftrace && cat same.pftrace | reads_same
	"
done

test_expect_success 'text that starts with empty lines is not taken for a packet' '
	generate >trace.txt && trace2stats --json trace.txt >text.json &&
	{ printf "\n\n          \033[0m\n" && cat trace.txt; } | trace2stats --json >padded.json &&
	figure_is padded.json .engines "$(jq -c .engines text.json)"
'

test_expect_success 'a cut file gives what it holds, and is damaged' '
	rewrite deflate >deflated.pftrace && gzip -1 <long.pftrace >long.gz &&
	for input in whole.pftrace deflated.pftrace long.pftrace long.gz; do
		head -c $(($(wc -c <$input) * 2 / 3)) $input >cut.pftrace &&
		trace2stats --json cut.pftrace >cut.json 2>err && grep "cut short" err &&
		figure_is cut.json "[.input.damaged, .engines[\"gfx_0.0.0\"].requests > 400]" "[true,true]" &&
		cat cut.pftrace | trace2stats --json >piped.json 2>err && test_cmp cut.json piped.json || return 1
	done
'

test_expect_success 'a cut between two packets shows too' '
	rewrite wrong-tag >bad.pftrace 2>offset &&
	head -c "$(cat offset)" bad.pftrace | trace2stats --json >cut.json 2>err && grep "cut short" err &&
	figure_is cut.json .input.damaged true
'

test_expect_success 'a file that is cut before its first event says where' '
	head -c 100 whole.pftrace >cut.pftrace && refuses 3 "cut short at offset 100" cut.pftrace
'

for change in flag-loss flag-drop flag-error remove-bundle count-discarded; do
	test_expect_success "a loss is damage, and a window can leave it out: $change" "
		json_after $change && figure_is changed.json '[.input.damaged, .input.lost_events]' '[true,1]' &&
		trace2stats --json --to 86400.9 changed.pftrace >before.json 2>err &&
		figure_is before.json .input.damaged false
	"
done

test_expect_success 'the statistics tell how many events the kernel lost' '
	json_after flag-loss count-overrun && figure_is changed.json .input.lost_events 42 &&
	grep -e "--from 86401" err &&
	json_after count-overrun && figure_is changed.json "[.input.damaged, .input.lost_events]" "[true,42]"
'

for changes in wrap "without-ends wrap"; do
	test_expect_success "a ring that began late is read from where all CPUs record: $changes" "
		json_after $changes && grep 'began at different times' err &&
		figure_is changed.json '[.input.damaged, (.window.start_ns / 1e8 | round)]' '[false,864008]'
	"
done

test_expect_success 'before Linux 5.19, jobs have no ring, and the warning has the cure' '
	generate --kernel sched-5.10 --requests 50 --format perfetto | trace2stats --json >old.json 2>err &&
	figure_is old.json ".engines | map_values(.requests)" "{\"unnamed\":50}" && grep dma_fence_init err
'

test_expect_success 'an event that was switched on and never fired counts as 0' '
	generate --kernel sched-6.17 --game 2 --duration 300ms --ns --format perfetto >game.pftrace &&
	trace2stats --json game.pftrace >on.json && figure_is on.json ".engines[\"gfx_0.0.0\"].wait.total_ns" 0 &&
	python3 "$ROOT/t/rewrite-perfetto.py" refuse-waits <game.pftrace | trace2stats --json >off.json &&
	figure_is off.json ".engines[\"gfx_0.0.0\"].wait.total_ns" null
'

test_expect_success 'gpu_frequency gives the frequency of the first clock' '
	rewrite add-frequency | trace2stats --json --report=freq >freq.json &&
	figure_is freq.json "[.reports.freq.residency[].mhz]" "[434]"
'

test_expect_success 'a phone has a frequency, though it traces no requests' '
	rewrite phone | python3 "$ROOT/t/rewrite-perfetto.py" add-frequency |
		trace2stats --json --frames mark:frame --report=freq >freq.json 2>err &&
	figure_is freq.json .reports.freq.residency "[{\"mhz\":434,\"ns\":704000000}]"
'

test_expect_success 'sched_blocked_reason names the function of a wait in the kernel, if it has a symbol' '
	rewrite phone | trace2stats --json --frames mark:frame >phone.json 2>err &&
	figure_is phone.json "[.frames.app.late_frames[] | [.cause, .culprit.ns, .culprit.function]]" \
		"[[\"kernel_wait\",60000000,\"folio_wait_bit\"],[\"kernel_wait\",40000000,null]]"
'

for change in endless-packet wrong-tag long-bundle long-event long-payload cut-number late-time huge-cpu \
	short-column unknown-name not-deflated long-deflated; do
	test_expect_success "damage is refused with its offset: $change" "
		rewrite $change >bad.pftrace 2>offset && refuses 3 \"damaged at offset \$(cat offset) \" bad.pftrace
	"
done

test_expect_success 'compressed packets may not hold compressed packets' '
	rewrite deflate deflate >twice.pftrace && refuses 3 "hold compressed packets" twice.pftrace
'

test -n "${SANITIZED-}" || test_set_prereq ULIMIT

test_expect_success ULIMIT 'a length that lies takes no memory' '
	{ cat whole.pftrace && printf "\n\377\377\377\177\n\001"; } >lying.pftrace &&
	(ulimit -v 131072 && trace2stats --json lying.pftrace >lying.json 2>err) && grep "cut short" err &&
	figure_is lying.json .engines "$(jq -c .engines expect)"
'

test_expect_success 'a file with nothing that we use says what it holds, and how to record' '
	rewrite only-stages >stages.pftrace && refuses 3 "it holds only render stages (12)" stages.pftrace &&
	grep "^hint: .*linux.ftrace.*perfetto.md" err &&
	rewrite phone >phone.pftrace && refuses 3 "sched_switch (80)" phone.pftrace &&
	grep "^hint: .*--report=frames" err && grep "^hint: .*linux.ftrace" err
'

test_expect_success 'no output replaces a Perfetto trace' '
	cp whole.pftrace kept.pftrace && refuses 2 kept.pftrace --perfetto=kept.pftrace whole.pftrace &&
	cmp whole.pftrace kept.pftrace
'

test_done
