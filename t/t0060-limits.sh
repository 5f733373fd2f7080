#!/bin/sh
test_description='hostile input ends with a result or a refusal, in 256 MB of address space'
. "$(dirname "$0")/lib.sh"

if [ -n "${SANITIZED-}" ]; then
	skip_all='sanitizers need far more address space'
	test_done
fi

# confined KILOBYTES STATUS WORDS [ARGUMENT...]. The time limit only stops a hang.
confined() {
	kilobytes=$1 status=$2 words=$3 && shift 3
	# shellcheck disable=SC3045 # dash, bash and busybox all have it
	(ulimit -v "$kilobytes" && test_expect_code "$status" timeout 120 trace2stats "$@" >out 2>err) &&
		{ grep -qF -e "$words" out err || { cat err && false; }; }
}

ends() {
	confined 262144 "$@"
}

# repeat COUNT FORMAT: each %d but the time's is the line's number.
repeat() {
	awk -v count="$1" -v format="$2" 'BEGIN { for (i = 1; i <= count; i++) {
		time = sprintf("%d.%06d", 1 + i / 1000000, i % 1000000)
		printf format "\n", i, time, i, i, time, i } }'
}

add='i915:i915_request_add: dev=0, engine=0:0'
retire='i915:i915_request_retire: dev=0, engine=0:0'

test_expect_success 'a line without end' '
	ends 3 "limit of 1 MiB" </dev/zero
'

test_expect_success 'random bytes without end' '
	{ echo start && cat /dev/urandom; } | ends 3 "no trace event in"
'

test_expect_success 'millions of requests that never finish' '
	repeat 3000000 "app 1%.0s %s: $add, ctx=1, seqno=%d" | ends 3 "requests in flight" --json &&
	figure_is out ".warnings[0].code" "\"limit\""
'

test_expect_success '50,000 clients fit, with every report and a page' '
	awk "BEGIN { for (i = 1; i <= 50000; i++) print i * 100, \"job \" i \"/1 us=50 comm=app\" i, \"tid=\" i }" | trace |
		sed -E "s| ([0-9]+) \[| \1/\1 [|" | ends 0 "(49990 more)" --report=all --html=page.html --json=run.json
'

test_expect_success 'a ring with 100,000 jobs in flight, and seqnos in no order' '
	seq 1 500000 | awk "{ print \$1, \"run 7/\" \$1; if (\$1 > 100000) print \$1, \"done 7/\" \$1 - 100000 }" | trace |
		ends 0 "400000" --report=all &&
	seq 1 200000 | awk "{ printf \"%d submit 7/%d\\n\", \$1, rand() * 1e9 }" | trace | ends 0 GPU
'

# come_and_go COUNT STEP...: each context has one request, with a microsecond between its steps.
come_and_go() {
	count=$1 && shift &&
		printf '%s\n' "$@" | sed 's|^[^ ]*|0 & @/1|' | trace |
		awk -v count="$count" '{ sub(/.* 1\.000000/, ""); split($0, part, "@"); head[NR] = part[1]; tail[NR] = part[2] }
			END { for (i = 1; i <= count; i++) for (step = 1; step <= NR; step++) {
				us++; printf "app 42 %d.%06d%s%s%s\n", 1 + us / 1000000, us % 1000000, head[step],
					tail[step] == "" ? "" : i, tail[step] } }'
}

# stay_small COUNT STEP...: each of those requests must hold its engine for one microsecond.
stay_small() {
	come_and_go "$@" | confined 32768 0 engines --json &&
		figure_is out "[(.engines[] | .requests, .busy_ns / 1000, .partial), .input.damaged]" "[$1,$1,0,false]"
}

test_expect_success 'a million contexts that come and go take no more memory than a few' '
	stay_small 1000000 add retire
'

test_expect_success 'nor do contexts with ports, or with GuC' '
	stay_small 300000 add in out &&
	stay_small 300000 add in signal
'

test_expect_success 'nor do entities of the scheduler, by name or by address' '
	stay_small 300000 push run done &&
	stay_small 300000 "oldpush fence=f0" "oldrun fence=f0" "olddone fence=f0"
'

test_expect_success 'a context whose ins alternate between two engines, with all its requests in flight' '
	seq 1 200000 | awk "{ print \$1, \"in 7/\" \$1, \"engine=2:\" \$1 % 2 }" | trace >ins.txt &&
	for end in signal out; do
		printf "%s\n" "0 in 6/1 engine=2:0" "1 $end 6/1 engine=2:0" | trace >first.txt &&
		echo "200001 $end 7/200000 engine=2:0" | trace | cat first.txt ins.txt - | ends 0 engines --json &&
		figure_is out "[.engines[].requests] | add" 200001 || return 1
	done
'

test_expect_success 'a million process names' '
	repeat 1000000 "p%d 1 %s: $add, ctx=1, seqno=%d\napp 1%.0s %s: $retire, ctx=1, seqno=%d" | ends 3 "process names"
'

test_expect_success 'a million engines, or names of events' '
	repeat 1000000 "app 1%.0s %s: i915:i915_request_add: ring=%d, ctx=1, seqno=1" | ends 3 "engines" &&
	repeat 100000 "app 1%.0s %s: other:event%d: a=1" | ends 3 "no GPU request events"
'

test_expect_success 'a clock that jumps years ahead, idle or busy, with --interval' '
	printf "%s\n" "0 job 7/1 us=100" "200 job 7/2 us=100" | trace >short.txt &&
	sed "5,\$s/ 1\./ 99999999./" short.txt | ends 0 window --json --interval 1ms && line_count_is -le 4 out &&
	sed "\$s/ 1\./ 99999999./" short.txt | ends 0 window --json --interval 1ms --report=all && line_count_is -le 4 out
'

test_expect_success 'a clock that runs backwards' '
	generate --seed 1 --requests 20000 | tac | ends 0 "out of order" --interval 10ms
'

test_expect_success 'compression bombs' '
	head -c 300000000 /dev/zero | gzip -1 >zeros.gz && ends 3 limit zeros.gz &&
	yes "app 1 1.000000: sched:sched_waking: comm=ui pid=7 prio=120 target_cpu=001" | head -c 400000000 | zstd -q >lines.zst &&
	ends 3 "swelling" lines.zst
'

test_expect_success 'running out of memory gives a message, and JSON that says so' '
	repeat 290000 "app 1%.0s %s: $add, ctx=%d, seqno=1" >hungry.txt &&
	for kilobytes in 40000 60000 90000; do
		confined $kilobytes 3 "out of memory" --json hungry.txt &&
		figure_is out ".warnings[0].code" "\"memory\"" || return 1
	done
'

test_done
