#!/bin/sh
test_description='with --comm or --pid, no output tells of other processes, unless as culprits'
. "$(dirname "$0")/lib.sh"

# A game with two threads and a rival. Every other process has "secret" in its name and its marks.
cat >script <<-'EOF'
100 push 9/1 comm=rival tid=44
110 run 9/1 comm=secret-worker tid=88
150 mark secret-first comm=secret-web tid=50
160 mark level-one comm=loader tid=43
200 push 7/1 comm=game tid=42
210 run 7/1 comm=secret-worker tid=88
300 push 8/1 comm=secret-copy tid=60 ring=sdma0
310 run 8/1 comm=secret-worker tid=88 ring=sdma0
400 waitstart 7/1 comm=secret-shell tid=70
500 mark B|50|secret-tab comm=secret-web tid=50
600 done 8/1 comm=secret-web tid=50
5000 done 9/1 comm=secret-web tid=50
6000 done 7/1 comm=secret-web tid=50
6100 waitend 7/1 comm=secret-shell tid=70
6200 mark E|50 comm=secret-web tid=50
6300 push 6/1 comm=secret-stuck tid=61
6400 push 5/1 comm=secret-hung tid=62 ring=sdma0
6500 run 5/1 comm=secret-worker tid=88 ring=sdma0
7000 add 3/1 comm=game tid=42
7100 submit 3/1 comm=secret-web tid=50
7100 in 3/1 comm=secret-web tid=50
7500 out 3/1 comm=secret-web tid=50
9000000 push 7/2 comm=game tid=42
9000010 run 7/2 comm=secret-worker tid=88
9000020 done 7/2 comm=secret-web tid=50
EOF
trace <script | sed -E 's| +43 \[| 42/43 [|; s| +([0-9]+) \[| \1/\1 [|' >all.txt
echo '      secret-web 50/50 [000] 10.000030: i915:i915_request_add: secret' >>all.txt

sed s/secret/hidden/g all.txt >other.txt

# write_all FOLDER TRACE OPTION...
write_all() {
	rm -rf "$1" && mkdir "$1" && (
		cd "$1" && cp "../$2" trace && shift 2 &&
			trace2stats --request 7/1 --json=request "$@" trace >table 2>err &&
			trace2stats --report=all --json=json --csv=csv --html=page --perfetto=perfetto \
				--json-timeline=timeline --rocpd=rocpd --markdown=markdown --junit=junit "$@" trace >>table 2>>err &&
			sqlite3 rocpd .dump | sed "s/[0-9a-f]\{32\}//g" >database && rm trace rocpd
	)
}

test_expect_success 'without a filter, the outputs tell of everything' '
	write_all open all.txt && write_all renamed other.txt && ! cmp open/page renamed/page &&
	for word in first tab copy shell stuck hung; do
		grep -ra "secret-$word" open >/dev/null || return 1
	done &&
	grep "request_add: secret" open/json
'

# The page is packed, so the proof is that no byte changes with the secrets.
for filter in '--comm ^game' '--pid 42'; do
	test_expect_success "$filter keeps its own marks and the culprit, and nothing else" '
		write_all private all.txt $filter && write_all renamed other.txt $filter && diff -r private renamed &&
		grep level-one private/perfetto && grep hung_request private/json &&
		grep "\"rival\"" private/page >/dev/null && grep rival private/table
	'
done

test_expect_success 'the mark of another process still sets the window' '
	trace2stats --comm ^game --to mark:secret-tab --json all.txt >cut.json 2>err &&
	figure_is cut.json .window.end_ns 1000500000
'

test_expect_success 'a filter that matches nothing lists the clients on standard error alone' '
	refuses 3 secret-copy --comm nobody --json=none.json --junit=none.xml --markdown=none.md all.txt &&
	grep "matches no client" none.json && ! grep secret none.json none.xml none.md
'

test_done
