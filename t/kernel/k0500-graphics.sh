#!/bin/sh
test_description='real Mesa on virtio-gpu, in real time, so only causes and counts are judged'
. "$(dirname "$0")/lib.sh"

seed=${SEED:-$(date +%s)}
echo "$seed" >seed
export KERNEL_GL=1 KERNEL_TIMEOUT="${KERNEL_TIMEOUT:-300}"

test_expect_success "the guest records, with SEED=$seed" '
	boot graphics.sh "${STUTTER:-$ROOT/build/stutter}"
'

test_expect_success 'phases and frames are recorded before any GPU has a driver' '
	ended_with 0 phases && figure_is phases.out "[.reports.phases[].count]" "[5]" &&
	ended_with 0 bare && jq -e "[.frames[].count] | add >= 3" bare.out
'

# judged COLUMN: each stall's kind, and that column of its frame. Frame N is the stream's Nth row.
judged() {
	awk -F, -v name="$1" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) column = i }
		NR == FNR { if ($1 == "render") found[++count] = $column; next }
		FNR > 1 { print $4, found[$1] }' frames.csv stutter.csv
}

test_expect_success 'one command names the cause of all twelve stalls' '
	ended_with 0 stutter &&
	awk -F, "NR > 1 { print \$4, \$5 }" stutter.csv >expect && line_count_is -eq 12 expect &&
	judged cause >actual && test_cmp expect actual
'

# The sender of SIGSTOP is not on the path, and the GPU's work goes by the name of its process.
test_expect_success 'it names their culprits too' '
	awk -F, "NR > 1 { print \$4, \$7 ~ /stop_game/ ? \"render\" : \$5 == \"gpu\" ? \"stutter\" : \$6 }" stutter.csv >expect &&
	judged culprit >actual && test_cmp expect actual
'

# Mesa is stripped, so a shader compile has only its library.
test_expect_success 'it names the function of each stall that computes, and the library of the compiler' '
	awk -F, "NR > 1 && \$5 ~ /^cpu/ && \$4 != \"shader_compile\" { print \$4, \$7 }" stutter.csv >expect &&
	line_count_is -eq 6 expect && judged function >all && grep -Fxf expect all >actual &&
	test_cmp expect actual &&
	judged library | grep -x "shader_compile virtio_gpu_dri.so" &&
	jq -e "[.frames.render.late_frames[].culprit | select(.function == \"cull_scene\").source_line] |
		length == 1 and all(test(\"^stutter.c:[0-9]+$\"))" stutter.out
'

test_expect_success 'it names the kind of each wait in the kernel' '
	jq -r ".frames.render.late_frames[] | select(.duration_ns > 7e8 and (.cause | test(\"kernel_wait|sleep\"))) |
		\"\(.culprit.comm): \(.detail)\"" stutter.out | sort >actual &&
	printf "%s\n" "loader: it waited for a disk read" "render: it waited for a page fault" \
		"render: it waited for a timer" >expect &&
	test_cmp expect actual && judged function | grep -x "major_fault touch_mapped_mesh"
'

# The guest had the program in a folder of its own.
test_expect_success 'perf report agrees on those functions' '
	mkdir -p root/lab && cp "${STUTTER:-$ROOT/build/stutter}" root/lab/stutter &&
	jq -r ".frames.render.late_frames[] | select(.duration_ns > 7e8 and (.cause | test(\"^cpu\")) and .culprit.function) |
		[.start_ns / 1e9, (.start_ns + .duration_ns) / 1e9, .culprit.tid, .culprit.function] | @tsv" stutter.out >stalls &&
	line_count_is -eq 6 stalls &&
	while read -r from to tid function; do
		perf report -i stutter.data --symfs root --stdio --no-children -g none --sort symbol \
			--time "$from,$to" --tid "$tid" 2>/dev/null |
			awk "/^# Samples.*cpu-clock/ { on = 1 } on && /^ +[0-9]/ { print \$3; exit }" >top &&
			echo "$function" | test_cmp - top || return 1
	done <stalls
'

test_expect_success 'attached to the running game, it prints each stall before the game ends' '
	ended_with 0 live && awk -F, "NR > 1 { print \$5 }" live.csv >expect && line_count_is -eq 12 expect &&
	jq -r "select(.stream == \"render\") | [.start_ns / 1e9, .duration_ns / 1e9, .cause] | @tsv" in-time >told &&
	awk "NR == FNR { middle[NR] = \$1 + \$2 / 2; cause[NR] = \$3; next }
		FNR > 1 { for (i in cause) if (middle[i] > \$2 && middle[i] < \$3) print cause[i] }" told FS=, live.csv >actual &&
	test_cmp expect actual
'

# The host has neither the game's path nor its build, so the function is not compared.
test_expect_success 'each caught recording gives the same culprits again' '
	stalls="select(.duration_ns > 7e8 and .cause != \"gpu\") | [.start_ns, .cause, .culprit.comm, .culprit.library, .detail]" &&
	jq -c "select(.stream == \"render\") | $stalls" live.out | sort >expect && line_count_is -ge 11 expect &&
	for recording in caught/*.data; do
		test -s "${recording%.data}.html" && trace2stats --json --top 30 --report=frames "$recording" |
			jq -c ".frames.render.late_frames[] | $stalls" || return 1
	done >all && sort -u all >actual && test_cmp expect actual
'

test_expect_success 'vkcube on X11 has a frame between each two of its 30 presents' '
	ended_with 0 vkcube && figure_is vkcube.out ".frames.vkcube | [.source, .count]" "[\"present\",29]"
'

test_expect_success 'weston-simple-egl has a frame between each two buffers that it attaches' '
	ended_with 0 wayland && buffers=$(grep -c "wl_surface@.*\.attach(" requests) &&
	figure_is wayland.out .input.event_counts.wl_surface_attach "$buffers" &&
	figure_is wayland.out ".frames[\"weston-simple-e\"].count" $((buffers - 1))
'

test_expect_success 'the copy of a library in a sandbox is probed, with perf and with trace-cmd' '
	for name in sandbox sandbox-dat; do
		ended_with 0 $name &&
		jq -e ".frames[\"weston-simple-e\"] as \$frames | .input.event_counts.wl_surface_attach - 1 ==
			\$frames.count - (\$frames.late_frames | map(select(.certainty.duration_ns == \"at-least\")) | length)" $name.out &&
		jq -e ".frames[\"weston-simple-e\"].count <= .frames.weston.count + 5" $name.out || return 1
	done &&
	test_must_be_empty probes-after
'

test_expect_success 'only the programs of the user who asks are looked into' '
	ended_with 0 own && grep map_files own.out >copies && line_count_is -eq 1 copies &&
	ended_with 0 others && ! grep map_files others.out
'

test_done
