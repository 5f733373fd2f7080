#!/bin/sh
test_description='probes on the real i915, counters of a stand-in PMU, and recording with trace-cmd'
. "$(dirname "$0")/lib.sh"

# counts_truly NAME: the counted time of rcs0 is within 2% of what the pretend GPU did.
counts_truly() {
	ended_with 0 "$1" &&
		truth=$(awk -F, 'NR > 1 { sum += $13 - $12 } END { print sum }' "$1.truth") &&
		figure_is "$1.out" ".engines[\"card0/rcs0\"].counted.busy_ns / $truth - 1 | fabs < 0.02" true
}

test_expect_success 'the guest records' '
	boot intel.sh
'

test_expect_success 'an option that needs marks records them' '
	ended_with 0 marks && figure_is marks.out "[.engines[].requests, (.window.duration_ns / 1e6 | round)]" "[4,67]"
'

test_expect_success '--keep NAME.dat has the true figures and the pids, and trace-cmd reads it' '
	ended_with 0 dat && is_true dat.truth dat.out && figure_is dat.out "[.engines[].certainty | keys[]]" "[]" &&
	figure_is dat.out "first(.clients[] | select(.comm == \"threaded:cs0\")).pid as \$pid | [.processes[] | select(.pid == \$pid).requests]" "[40]" &&
	trace2stats --json kept.dat >kept.json && test_cmp dat.out kept.json &&
	trace-cmd report -t kept.dat 2>err | trace2stats --json >printed.json && test_must_be_empty err &&
	figure_is printed.json .engines "$(jq -c .engines dat.out)"
'

test_expect_success 'a real recording with an instance gives the truth, as its report does' '
	trace2stats --json instances.dat >instances.json && is_true instances.truth instances.json &&
	trace-cmd report -t instances.dat | trace2stats --json >printed.json &&
	figure_is printed.json . "$(jq -c ".machine.kernel = null" instances.json)"
'

test_expect_success 'the recording names the kernel that made it' '
	figure_is instances.json .machine.kernel "\"$(cat release)\""
'

test_expect_success 'the counted time is true, in each form of recording' '
	counts_truly counted && counts_truly pipe && counts_truly ctrl-c &&
	perf script --force --header --ns -F +pid -i counted.data | trace2stats --json >script.json 2>err &&
	figure_is script.json "[.engines, .input]" "$(jq -c "[.engines, .input]" counted.out)"
'

test_expect_success 'the counters that Xe has are found and recorded' '
	figure_is counted.out "[.input.event_counts | keys[] | select(startswith(\"xe_\")) | split(\"/\")[1]]" \
		"[\"engine-active-ticks,gt=0,engine_class=0,engine_instance=0\",\"engine-total-ticks,gt=0,engine_class=0,engine_instance=0\",\"gt-actual-frequency,gt=0\"]"
'

test_expect_success 'with counters too, a failed command gives its figures and exit 2' '
	ended_with 2 failing && grep "failed with status 7" failing.err && figure_is failing.out "[.engines[].requests]" "[6,6]"
'

test_expect_success 'the probes are accepted, and only ours are gone afterwards' '
	ended_with 0 probes && ! grep "no probes" probes.err && test "$(grep -c "^p:trace2stats_" probes-during)" = 6 &&
	grep others/probe probes-before && test_cmp probes-before probes-after &&
	ended_with 0 probes-dat && trace-cmd dump --events -i probes.dat | grep i915_request_execute &&
	test_cmp probes-before probes-after-dat
'

test_expect_success 'they are gone after any signal, and the next run removes those of a killed service' '
	ended_with 143 terminated && test_cmp probes-before probes-after-signal &&
	ended_with 137 killed && test_cmp probes-before probes-after-kill &&
	grep trace2stats_ probes-left && test_cmp probes-before probes-with-none
'

test_expect_success 'a baseline that is an upper bound keeps them off' '
	grep "sets no probes" bounded.err && test_cmp probes-before probes-with-baseline
'

test_expect_success 'the commands of --events set and remove them' '
	ended_with 0 by-hand && test "$(grep -c "^p:gpu_probes/" by-hand.out)" = 6 && test_cmp probes-before probes-after-hand
'

test_expect_success 'a refusal costs one line that says why' '
	test "$(grep -c "no probes on i915.*execlists_submit_request" counted.err)" = 1 &&
	grep "no probes on i915.*locked down" locked.err
'

test_done
