#!/bin/sh
test_description='the outputs for CI systems, and the schema of the JSON'
. "$(dirname "$0")/lib.sh"

trace >trace.txt <<'EOF'
0 job 7/1 us=100 comm==1+1
200 job 8/1 us=200 comm=<b>|*x*&"y", tid=43
500 job 9/1 us=500 comm=@cmd tid=44
EOF

xpath_is() {
	test "$(xmllint --xpath "$2" "$1")" = "$3"
}

test_expect_success '--junit has a case for each result; unknown is an error and --warn no failure' '
	test_expect_code 1 trace2stats --junit trace.txt --gate "client[<b>|*x*&\"y\",].requests > 1" \
		--gate "gpu.busy_pct < 99" --gate "ccs0.requests > 0" --warn "gpu.busy_pct > 99" >junit.xml 2>err &&
	xpath_is junit.xml "concat(count(//testcase), count(//failure), count(//error))" 411 &&
	xpath_is junit.xml "concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)" 411 &&
	xpath_is junit.xml "string(//testcase[1]/@name)" "client[<b>|*x*&\"y\",].requests > 1"
'

test_expect_success '--markdown keeps names as text, and its tables whole' '
	trace2stats --markdown --gate "gpu.busy_pct < 99" trace.txt >summary.md &&
	grep -F "| PASS | gpu.busy_pct &#60; 99 |" summary.md &&
	grep -F "| &#60;b&#62;&#124;&#42;x&#42;&#38;\"y\", | 43 | rcs0 |" summary.md &&
	grep "| rcs0 | 3 | 80.0% .* measured |" summary.md
'

test_expect_success '--csv keeps a formula as text' '
	trace2stats --csv trace.txt >rows.csv &&
	python3 -c "import csv; print(*[r[\"comm\"] for r in csv.DictReader(open(\"rows.csv\"))])" >actual &&
	echo "'\''=1+1 <b>|*x*&\"y\", '\''@cmd" >expect &&
	test_cmp expect actual
'

test_expect_success '--benchstat gives Go benchmark lines, once for each run' '
	trace2stats --json=run.json --benchstat trace.txt >one.txt &&
	printf "BenchmarkEngine/rcs0/execute/accuracy=measured\t3\t266667 ns/op\t500000 p99-ns\t80 busy-pct\n" >expect &&
	grep /execute/ one.txt >actual && test_cmp expect actual &&
	trace2stats --benchstat --current run.json --current run.json | grep /execute/ >both && line_count_is = 2 both
'

validate() {
	/usr/bin/python3 -m jsonschema -i "$1" "$ROOT/docs/trace2stats.schema.json"
}

test_expect_success 'real output of every kind is valid by the schema' '
	generate --seed 1 --duration 100ms >full.txt &&
	trace2stats --json --report=all full.txt >reports.json && validate reports.json &&
	trace2stats --json --baseline run.json --request 7/1 trace.txt >story.json && validate story.json &&
	for kernel in i915-stock xe; do
		generate --seed 1 --duration 50ms --kernel $kernel >other.txt &&
		{ trace2stats --json --report=all --baseline reports.json --gate "*.busy_ns < base-50%" other.txt >other.json 2>err || true; } &&
		validate other.json || return 1
	done &&
	trace2stats --json --interval 50ms full.txt | head -1 >interval.json && validate interval.json &&
	refuses 3 empty --json /dev/null && validate out &&
	validate "$ROOT/t/fixtures/version-1.json"
'

test_expect_success 'the schema names every key' '
	jq "walk(if type == \"object\" and .type and .properties then .additionalProperties = false else . end)" \
		"$ROOT/docs/trace2stats.schema.json" >closed.json &&
	/usr/bin/python3 -m jsonschema -i reports.json -i story.json -i other.json -i interval.json closed.json
'

test_expect_success 'the schema rejects a wrong document' '
	jq ".engines.rcs0.busy_pct = 101" run.json >over.json && test_must_fail validate over.json 2>err &&
	jq "del(.engines.rcs0.latency.p99_ns)" run.json >short.json && test_must_fail validate short.json 2>err
'

test_done
