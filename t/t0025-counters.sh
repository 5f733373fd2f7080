#!/bin/sh
test_description='the hardware counters of i915 and Xe, and the sources of the frequency'
. "$(dirname "$0")/lib.sh"

# A distribution's kernel: from 10 to 1010 ms a request is in flight, and the engine is 30% busy.
bounded() {
	echo "0 event cpu-clock/period=10000000/"
	for ms in $(seq 10 10 1000); do
		echo "${ms}001 add 7/$ms" && echo "$((ms + 10))000 signal 7/$ms" &&
			for reading in "i915/rcs0-busy/ 3000000" "$@"; do echo "$((ms + 10))000 count $reading"; done
	done
}

# sampled AWAKE_US MHZ: at 60 frames a second, the driver samples every 5 ms from each waking.
sampled() {
	awk -v awake="$1" -v mhz="$2" 'BEGIN {
		for (us = 100; us <= 3000000; us += 100) {
			phase = us % 16700
			if (phase == 100) print us, "add 7/" ++seqno
			if (phase == awake) print us, "signal 7/" seqno
			if (phase && phase <= awake) { awake_ns += 100000; if (phase % 5000 == 0) cycles += mhz / 200 }
			if (us % 9700) continue
			if (int(cycles)) print us, "count i915/actual-frequency/", int(cycles)
			if (awake_ns) print us, "count i915/software-gt-awake-time/", awake_ns
			cycles -= int(cycles); awake_ns = 0
		}
	}'
}

XE=xe_0000_00_02.0

# On Xe, a copy job takes the first 4 ms of each 10, and the counter says $1 ticks of 192000.
on_xe() {
	terms=gt=0,engine_class=1,engine_instance=0
	for ms in $(seq 0 10 990); do
		job="9/$((ms + 1)) ring=bcs3 device=0000:00:02.0"
		printf '%s\n' "${ms}000 push $job" "${ms}000 run $job" "${ms}000 place 3:0x1 guc=3" \
			"$((ms + 4))000 done $job" "$((ms + 10))000 count $XE/engine-active-ticks,$terms/ $1" \
			"$((ms + 10))000 count $XE/engine-total-ticks,$terms/ 192000" \
			"$((ms + 10))000 count $XE/gt-actual-frequency,gt=0/ $((ms < 500 ? 800 : 1600))"
	done
}

test_expect_success 'a counter gives the true busy time beside the bound, and changes nothing else' '
	bounded | json_of counted && bounded | grep -v count | json_of plain &&
	figure_is counted.json ".engines.rcs0 | [.counted.busy_ns, (.busy_pct | round)]" "[300000000,100]" &&
	figure_is counted.json "[.gpu, (.engines.rcs0 | del(.counted))]" "$(jq -c "[.gpu, .engines.rcs0]" plain.json)" &&
	trace2stats counted.txt >out && grep "^rcs0 *100 *30.0% *70.0% .* counted$" out
'

test_expect_success 'it is clipped to the window' '
	trace2stats --json --from 1.105 --to 1.3025 counted.txt >part.json &&
	figure_is part.json ".engines.rcs0.counted | [.busy_ns, .busy_pct]" "[59250000,30]" &&
	figure_is part.json .engines.rcs0.certainty.counted "\"estimate\"" &&
	{ echo "5000 count i915/rcs0-busy/ 900000" && bounded && echo "1020000 count i915/rcs0-busy/ 9000000"; } |
	json_of outside && figure_is outside.json .engines.rcs0.counted.busy_ns 300000000
'

test_expect_success 'a short recording that stops between two readings gives a lower bound' '
	bounded | awk "\$1 < 50000 || (\$1 == 50000 && \$2 == \"signal\")" | json_of short &&
	figure_is short.json ".engines.rcs0 | [.counted.busy_ns, .certainty.counted]" "[9000000,\"at-least\"]"
'

# without_readings FROM_MS TO_MS
without_readings() {
	awk -v from="$1" -v to="$2" '$2 != "count" || $1 <= from * 1000 || $1 > to * 1000'
}

test_expect_success 'readings with a gap, a late start or an early end give a lower bound' '
	for span in "100 900" "20 820" "0 810" "210 1010"; do
		bounded | without_readings $span | json_of gap &&
		figure_is gap.json "[.engines.rcs0, .classes.rcs | .counted.busy_ns, .certainty.counted]" \
			"[60000000,\"at-least\",60000000,\"at-least\"]" || return 1
	done
'

test_expect_success 'a counter that is silent while its engine is idle, or beside another counter, is exact' '
	bounded | awk "\$1 <= 100000 || \$1 > 900000" | awk "\$2 != \"count\" { sub(/\/.*/, \"/\" (n += \$2 == \"add\")) } 1" |
	json_of idle && figure_is idle.json ".engines.rcs0 | [.counted.busy_ns, .certainty.counted]" "[60000000,null]" &&
	bounded "i915/software-gt-awake-time/ 10000000" | awk "!/busy/ || \$1 <= 210000" | json_of awake &&
	figure_is awake.json ".engines.rcs0 | [.counted.busy_ns, .certainty.counted]" "[60000000,null]"
'

test_expect_success 'on Xe, a gap or a late start gives an estimate, and an early end a lower bound' '
	counted_without() {
		on_xe 76800 | without_readings "$1" "$2" | json_of ticks &&
		figure_is ticks.json ".engines.bcs0 | [(.counted.busy_pct | round), .certainty.counted]" "$3"
	} &&
	counted_without 0 0 "[40,null]" && counted_without 100 900 "[40,\"estimate\"]" &&
	counted_without 0 800 "[40,\"estimate\"]" && counted_without 200 1000 "[8,\"at-least\"]"
'

test_expect_success 'gates can name it, and an unproven one points to it' '
	trace2stats --strict --gate "rcs0.counted.busy_pct <= 31" --gate "classes.rcs.counted.busy_ns > 0.2s" counted.txt &&
	refuses 1 "gate on rcs0.counted.busy_pct" --gate "rcs0.busy_pct <= 50" counted.txt &&
	refuses 3 "no busy counter" --gate "rcs0.counted.busy_pct <= 50" plain.txt &&
	refuses 2 "counted.busy_pct" --gate "rcs0.counted.busy_pc <= 50" plain.txt
'

test_expect_success 'the engines behind a virtual one are counted in their class' '
	bounded "i915/vcs0-busy/ 5000000" "i915/vcs1-busy/ 1000000" | sed "/add/s/$/ engine=2:65534/" | json_of virtual &&
	figure_is virtual.json "[(.engines | keys), .classes.vcs.counted.busy_ns]" "[[\"vcs-any\"],600000000]" &&
	trace2stats virtual.txt | tr "\n" " " | grep "the vcs engines were ≤30.0% busy"
'

test_expect_success 'with the PMUs of two i915 cards, neither is taken for that of the trace' '
	bounded "i915_0000_03_00.0/rcs0-busy/ 1000000" | json_of two && figure_is two.json .engines.rcs0.counted null
'

test_expect_success 'the frequency of i915 holds however long the GPU stays awake, and is an estimate' '
	for awake_us in 6000 9000 11000 14000 16600; do
		sampled $awake_us 1200 | json_of cycles --report=freq &&
		figure_is cycles.json "[(.gpu.mean_busy_mhz - 1200 | fabs < 60), .gpu.certainty.mean_busy_mhz]" \
			"[true,\"estimate\"]" || return 1
	done &&
	sampled 9000 600 | sed "s,\(frequency\|time\)/,\1-gt0/," | json_of slower --baseline cycles.json &&
	grep -E "went from 1[12].. to [56].. MHz" slower.err
'

test_expect_success 'it is said to be sampled even if frequency events came long before the first reading' '
	{ echo 0 gap | with_gaps && sampled 9000 1200; } | json_of mixed &&
	figure_is mixed.json .engines.rcs0.doubts "[\"no_dispatches\",\"sampled_frequency\"]"
'

test_expect_success 'on Xe, busy time is a ratio of ticks, and each reading is a frequency' '
	on_xe 76800 | json_of xe --report=freq &&
	figure_is xe.json "[(.engines.bcs0 | .busy_pct, .counted.busy_pct | round), .warnings]" "[40,40,[]]" &&
	figure_is xe.json "[.reports.freq.residency[] | [.mhz, .ns]]" "[[1600,484000000],[800,500000000]]"
'

test_expect_success 'a traced figure that is over three points from the counter asks for a bug report' '
	on_xe 81000 | json_of near && figure_is near.json .warnings "[]" &&
	on_xe 96000 | json_of far && figure_is far.json "[.warnings[].code]" "[\"counters_disagree\"]" &&
	grep "bcs0 (40.2% traced, 50.0% counted).*report" far.err &&
	on_xe 76800 | json_of cut --from 1.1 --to 1.104 && figure_is cut.json .warnings "[]"
'

test_expect_success 'devfreq gives the frequency of a GPU, and not that of a memory bus' '
	json_of devfreq --report=freq <<-\EOF &&
	0 event devfreq:devfreq_frequency dev_name=fb000000.gpu                   freq=800000000    prev_freq=300000000    load=91
	0 push 5/1
	0 run 5/1
	100 event devfreq:devfreq_frequency dev_name=dmc                            freq=2112000000   prev_freq=528000000    load=40
	300 event devfreq:devfreq_monitor dev_name=fb000000.gpu                   freq=400000000    polling_ms=50  load=9
	400 done 5/1
	EOF
	figure_is devfreq.json "[.gpu.mean_busy_mhz, .gpu.certainty]" "[700,{}]"
'

test_done
