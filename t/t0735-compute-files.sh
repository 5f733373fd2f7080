#!/bin/sh
test_description='odd and broken files of compute profiles, and the way back from --rocpd'
. "$(dirname "$0")/lib.sh"
. "$ROOT/t/compute-lib.sh"

test_expect_success 'write the profiles' '
	for form in kineto nsys rocpd; do training | profile $form $form || return 1; done
'

# gives FILE FIGURES: its requests, its events that were left out, and whether it is damaged.
gives() {
	trace2stats --json "$1" >run 2>err &&
		figure_is run "[.engines.stream7.requests, .input.malformed_lines, .input.damaged]" "$2"
}

for bad in 'a "quoted" word' 'one " quote' 'two\nlines' 'C:\x5cUsers\x5c' 'bell\x07' 'caf\xe9' \
	'[{"name": 1}, {"name": 2}]}, {"y": [{}]} z'; do
	test_expect_success "a name that is $bad is left out, and damages only GPU work" '
		for lines in cat "tr -d \\\\n"; do
			eval "$lines" <kineto >flat &&
			LC_ALL=C sed "s/aten::stack/$bad/" flat >host && gives host "[4,1,false]" && grep "no GPU work is missing" err &&
			LC_ALL=C sed "s/python/$bad/" flat >last && gives last "[4,1,false]" &&
			LC_ALL=C sed "s/forward/$bad/; s/DataLoader/$bad/" flat >first && gives first "[4,2,false]" &&
			LC_ALL=C sed "s/relu/$bad/" flat >work && gives work "[3,1,true]" || return 1
		done
	'
done

test_expect_success 'the warning shows the event, and damage keeps a gate from passing' '
	sed "s/relu/re\"lu/" kineto >work && refuses 3 "line 11: {\"ph\": \"X\", \"cat\": \"kernel\"" --gate "gpu.busy_ns < 1s" work
'

test_expect_success 'bad names all through a large profile lose nothing else' '
	"$ROOT/bench/profile" --steps 12 >large && gives large "[2400,0,false]" &&
	sed "s/aten::view/at\"en/" large >bad && gives bad "[2400,2400,false]" && gzip bad && gives bad.gz "[2400,2400,false]"
'

test_expect_success 'what is bad outside the events, or only a comma, is no damage' '
	sed "s/\"schemaVersion\": 1/\"host\": \"a\"b\"/" kineto >head && gives head "[4,1,false]" &&
	sed "s/^]}/], \"traceName\": \"C:\\\\Users\"}/" kineto >tail && gives tail "[4,1,false]" &&
	sed "3s/,$//; s/^]}/,]}/" kineto >commas && gives commas "[4,0,false]" &&
	{ printf "\357\273\277" && cat kineto; } >marked && gives marked "[4,0,false]"
'

test_expect_success 'a profile that is cut short, or has zeros in it, is damaged' '
	head -n 8 kineto >cut && gives cut "[2,0,true]" && grep "cut short" err &&
	head -n 4 kineto >early && refuses 3 "copy or export it again" early &&
	sed "4s/stack.*/\x00\x00\x00},/" kineto >zeros && gives zeros "[4,1,true]" &&
	cat kineto kineto >both && refuses 3 "several profiles" both
'

test_expect_success 'work whose times cannot be is damage' '
	sed "/relu/s/\"dur\": /&-/" kineto >negative && gives negative "[3,1,true]" &&
	printf "%s\n" "kernel 0 5 untimed" "kernel 90000000 90000005 k" | profile rocpd untimed && gives untimed "[1,1,true]"
'

test_expect_success 'times keep their nanoseconds, from a base that follows the events' '
	kernel="{\"traceEvents\": [{\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"k\", \"pid\": 0, \"tid\": 7, \"dur\": 1e-3, \"ts\":" &&
	echo "$kernel 1712867402348667.123}]}" >whole && trace2stats --csv whole >out && grep ",1712867402348667123,1712867402348667124," out &&
	echo "$kernel 2.5}], \"baseTimeNanoseconds\": 1751410836000000000}" >based && trace2stats --csv based >out && grep ",1751410836000002500," out
'

test_expect_success 'full buffers keep a gate from passing' '
	sed "s/^]}/], \"WARNING\": [\"Exceeded max GPU buffer count (33 >= 33) - terminating tracing\"]}/" kineto >full &&
	refuses 3 "buffers were full" --gate "gpu.busy_ns < 1s" full
'

test_expect_success 'too many streams pass a limit' '
	seq 300 | sed "s/.*/kernel 1 2 k stream=&/" | profile kineto many && refuses 3 "limit of 256 streams" many
'

test_expect_success 'a graph that Nsight Systems keeps in one row is work' '
	cp nsys graph && sqlite3 graph "CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE AS SELECT start, end, deviceId, streamId,
		correlationId, globalPid, 5 AS graphId FROM CUPTI_ACTIVITY_KIND_KERNEL WHERE id = 2; DROP TABLE CUPTI_ACTIVITY_KIND_KERNEL" &&
	gives graph "[2,0,false]" && figure_is run ".kernels[0] | [.name, .total_ns]" "[\"Graph 5\",300000]"
'

test_expect_success 'files that cannot be read get their cure' '
	echo "NVIDIA Tegra Profiler Report 2026" >a.nsys-rep && refuses 3 "nsys export --type sqlite" a.nsys-rep &&
	sqlite3 other "CREATE TABLE t (a)" && refuses 3 "no profile" other &&
	head -c 9000 nsys >cut && refuses 3 "export the profile again" cut && head -c 20 nsys >cut && refuses 3 "cut short" cut &&
	cp rocpd newer && sqlite3 newer "UPDATE rocpd_metadata_0198_7c3e_40 SET value = 4" && refuses 3 "rocpd of version 4" newer
'

test_expect_success 'JSON that is no plain profile gets its cause, and a cure that works' '
	jq .traceEvents kineto >bare.json && refuses 3 "bare array" bare.json && grep "jq .{traceEvents: .}" err &&
	jq "{traceEvents: .}" bare.json >whole.json && gives whole.json "[4,0,false]" &&
	for line in "\`\`\`json" "// rank 0" "# rank 0"; do
		{ echo "$line" && cat kineto; } >marked.json && refuses 3 "Markdown fence, a comment" marked.json || return 1
	done &&
	jq -c "[range(2000) as \$i | .[]]" bare.json >long.json && refuses 3 "bare array" long.json &&
	gzip <bare.json >bare.gz && refuses 3 "bare array" bare.gz &&
	trace2stats --perfetto=bare.json kineto >out 2>err && jq -e .traceEvents bare.json >out &&
	generate --duration 50ms --format tracefs | sed "1a # {\"ph\": \"B\"}" >marks.json && trace2stats marks.json >out &&
	: >empty.json && refuses 3 "was to write it has failed" empty.json
'

test_expect_success 'a database is only read, also one with a write-ahead log' '
	mkdir kept && cp nsys kept/db && sqlite3 kept/db "PRAGMA journal_mode = WAL" && cp kept/db copy &&
	gives kept/db "[4,0,false]" && cmp copy kept/db && test "$(ls kept)" = db &&
	echo pages >kept/db-wal && refuses 3 wal_checkpoint kept/db &&
	ln -s kept/db link && refuses 3 wal_checkpoint link
'

numbers="WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n"
test_expect_success 'a database cannot make a query endless' '
	cp nsys endless && sqlite3 endless "DROP TABLE NVTX_EVENTS; CREATE VIEW NVTX_EVENTS AS $numbers) SELECT i AS start FROM n" &&
	gives endless "[4,0,false]" &&
	cp nsys dear && sqlite3 dear "DROP TABLE StringIds; CREATE TABLE StringIds AS $numbers LIMIT 20000) SELECT -i AS id, 0 AS value FROM n;
		INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME (nameId) SELECT 1 FROM StringIds" &&
	refuses 3 "passes the limit on what a database" dear
'

test_expect_success 'no output replaces a profile' '
	refuses 2 "is a trace" --json=kineto nsys && refuses 2 "is a trace" --rocpd=rocpd nsys && refuses 2 "is a trace" --csv=nsys kineto
'

# comes_back FILE FILTER: --rocpd keeps those figures.
comes_back() {
	trace2stats --json --rocpd=out.db "$1" >written 2>err && trace2stats --json out.db >read-back &&
		figure_is read-back "$2" "$(jq -c "$2" written)"
}

for kernel in i915-4.12 xe i915-stock-4.18 amdgpu sched-6.17; do
	test_expect_success "$kernel comes back from --rocpd with its counts and execute times" '
		generate --kernel $kernel --requests 300 >trace.txt &&
		comes_back trace.txt ".engines | map_values([.accuracy, .execute.count, .execute.total_ns])" &&
		figure_is written "[.engines[].requests] | add >= 300" true
	'
done

test_expect_success 'a profile comes back from --rocpd with its names, also of kernels that overlap or take no time' '
	{ training && printf "%s\n" "kernel 2950 3050 \"it\\\"s; DROP\"" "kernel 2000 2000 instant gpu=1"; } | profile kineto odd &&
	comes_back odd "[.gpu.busy_ns, .kernels, (.engines | map_values([.requests, .latency.total_ns]))]" &&
	figure_is read-back ".kernels | length" 5
'

test_done
