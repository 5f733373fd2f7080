#!/bin/sh
test_description='--rocpd'
# shellcheck source=t/lib.sh
. "$(dirname "$0")/lib.sh"

cp "$ROOT/t/browser/preempted.txt" trace

# rows_are SQL ROW...: what the query gives in out/t.db.
rows_are() {
	sqlite3 -bail out/t.db "$1" >actual &&
		shift &&
		for row; do printf '%s\n' "$row"; done >expect &&
		test_cmp expect actual
}

test_expect_success 'the database is one sound file of 20 tables, each with a view' '
	mkdir out &&
	trace2stats --rocpd=out/t.db trace >table &&
	test "$(ls -A out)" = t.db &&
	rows_are "PRAGMA integrity_check; PRAGMA foreign_key_check" ok &&
	rows_are "SELECT type, count(*) FROM sqlite_master WHERE name NOT LIKE \"sqlite%\" GROUP BY 1" \
		"table|20" "view|20"
'

test_expect_success 'its GUID names the tables, fills the rows and is its own' '
	guid=$(sqlite3 out/t.db "SELECT DISTINCT guid FROM rocpd_region") &&
	echo "$guid" | grep -x "[0-9a-f]\{32\}" &&
	rows_are "SELECT tag, value FROM rocpd_metadata_$guid LIMIT 3" \
		"uuid|_$guid" "guid|$guid" "schema_version|3.0.0" &&
	trace2stats --rocpd=second.db trace >table &&
	! grep -q "$guid" second.db
'

test_expect_success 'a slice lies on the tracks of its engine and of its thread' '
	rows_are "SELECT count(*), min(start), max(end) FROM rocpd_kernel_dispatch" "4|1000200000|1010000000" &&
	rows_are "SELECT name.string, count(*), sum(slice.end - slice.start)
		FROM rocpd_kernel_dispatch slice JOIN rocpd_sample sample USING (event_id)
		JOIN rocpd_track track ON track.id = sample.track_id OR
			(track.nid, track.pid, track.tid) = (slice.nid, slice.pid, slice.tid)
		JOIN rocpd_string name ON name.id = track.name_id GROUP BY track.id ORDER BY 1" \
		"</script><img>|1|2000000" "game|3|3000000" "rcs0|4|5000000" &&
	rows_are "SELECT extdata FROM rocpd_track WHERE length(extdata) > 2" "{\"accuracy\": \"measured\"}" &&
	rows_are "SELECT name FROM rocpd_info_stream" "game ctx 7" "</script><img> ctx 9"
'

test_expect_success 'a submit holds the name and the times of its request' '
	rows_are "SELECT position, name, value FROM rocpd_region JOIN rocpd_arg USING (event_id)
		WHERE start = 1000300000 AND end = start ORDER BY 1" \
		"0|ctx|9" "1|seqno|1" "2|add_ns|1000300000" "3|submit_ns|1000400000" \
		"4|start_ns|1001200000" "5|done_ns|1003200000"
'

test_expect_success 'stack_id leads from a submit to its slices and its wait' '
	rows_are "SELECT category.string, start - 1000000000, end - start FROM (
			SELECT start, end, event_id FROM rocpd_region UNION ALL
			SELECT start, end, event_id FROM rocpd_kernel_dispatch)
		JOIN rocpd_event event ON event.id = event_id
		JOIN rocpd_string category ON category.id = category_id WHERE stack_id = 1 ORDER BY 2" \
		"submit|0|0" "execute|200000|1000000" "GPU_WAIT|500000|3850000" "execute|3300000|1000000"
'

test_expect_success 'frequencies are samples of a counter of the GPU' '
	rows_are "SELECT timestamp, value, units, type FROM rocpd_sample
		JOIN rocpd_pmc_event USING (event_id) JOIN rocpd_info_pmc pmc ON pmc.id = pmc_id
		JOIN rocpd_info_agent agent ON agent.id = agent_id" \
		"1000000000|300.0|MHz|GPU" "1005000000|900.0|MHz|GPU"
'

test_expect_success 'each sample has a process and a thread, as ROCm asks of it' '
	rows_are "SELECT thread.name, process.pid, thread.tid, count(*) FROM rocpd_sample
		JOIN rocpd_track track ON track.id = track_id
		JOIN rocpd_info_process process ON process.id = track.pid
		JOIN rocpd_info_thread thread ON thread.id = track.tid GROUP BY 1" \
		"freq|0|5000000|2" "rcs0|0|5000001|4"
'

test_expect_success 'a process lasts from its first row to its last, and the GPU for the window' '
	rows_are "SELECT command, init, start, end, fini FROM rocpd_info_process" \
		"unknown|1000000000|1000000000|1010000000|1010000000" \
		"game|1000000000|1000000000|1010000000|1010000000" \
		"</script><img>|1000300000|1000300000|1003200000|1003200000"
'

test_expect_success 'a process is called after its main thread, also if another comes first' '
	generate --kernel sched-6.17 --game 1 --format perf-pipe | trace2stats --from +5ms --rocpd=game.db >table &&
	sqlite3 game.db "SELECT process.command FROM rocpd_info_process process
		JOIN rocpd_info_thread thread ON thread.pid = process.id WHERE name = \"game:cs0\"" | grep -x game
'

test_expect_success 'a context too large for an integer of SQLite keeps its digits' '
	sed "s/ctx=9/ctx=18446744073709551615/" trace | trace2stats --rocpd=large.db >table &&
	sqlite3 large.db "SELECT value FROM rocpd_arg" | grep -x 18446744073709551615
'

test_expect_success 'the queries of the manual give rows' '
	awk "/^.../ && !/[a-zA-Z -]/ && file { file = \"\" } file { print >file }
		/^...sql\$/ { file = \"query\" ++n \".sql\" }" "$ROOT/docs/rocpd.md" &&
	for n in 1 2 3 4 5; do
		sqlite3 -bail out/t.db <query$n.sql >rows && test -s rows || return 1
	done
'

test_expect_success 'the window and --comm choose the slices' '
	trace2stats --rocpd=out/t.db --from +1ms --to +4ms --comm game trace >table &&
	rows_are "SELECT start, end FROM rocpd_kernel_dispatch" "1001000000|1001200000" "1003300000|1004000000"
'

test_expect_success 'a request without an add belongs to the unknown thread' '
	grep -v "request_add.*ctx=9" trace >cut &&
	trace2stats --rocpd=out/t.db cut >table &&
	rows_are "SELECT thread.tid, name FROM rocpd_kernel_dispatch slice
		JOIN rocpd_info_thread thread ON thread.id = slice.tid WHERE slice.start = 1001200000" "0|unknown"
'

test_expect_success 'without an answer the old file stays, and a device is refused' '
	cp out/t.db before &&
	test_expect_code 3 trace2stats --rocpd=out/t.db </dev/null &&
	cmp before out/t.db &&
	test "$(ls -A out)" = t.db &&
	test_expect_code 2 trace2stats --rocpd=/dev/null trace 2>err &&
	grep "regular file" err
'

for kernel in 'i915-6.1 --timeslice 1ms' i915-stock sched-6.12; do
	test_expect_success "dispatches add up to the execute time: $kernel" '
		generate --ns --kernel $kernel >generated &&
		trace2stats --rocpd=out/t.db --json generated >figures.json &&
		rows_are "PRAGMA foreign_key_check" &&
		rows_are "SELECT name, sum(end - start) FROM rocpd_kernel_dispatch
			JOIN rocpd_info_queue queue ON queue.id = queue_id GROUP BY 1" \
			$(jq -r ".engines | keys[] as \$name | \"\(\$name)|\(.[\$name].execute.total_ns)\"" figures.json)
	'
done

test_done
