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

test_expect_success 'a ring with 100,000 jobs in flight, and seqnos in no order' '
	seq 1 500000 | awk "{ print \$1, \"run 7/\" \$1; if (\$1 > 100000) print \$1, \"done 7/\" \$1 - 100000 }" | trace |
		ends 0 "400000" --report=all &&
	seq 1 200000 | awk "{ printf \"%d submit 7/%d\\n\", \$1, rand() * 1e9 }" | trace | ends 0 GPU
'

test_expect_success 'a million contexts' '
	repeat 1000000 "app 1%.0s %s: $add, ctx=%d, seqno=1\napp 1%.0s %s: $retire, ctx=%d, seqno=1" | ends 3 "contexts"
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
