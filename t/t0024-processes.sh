#!/bin/sh
test_description='processes, in the JSON, the table and gates'
. "$(dirname "$0")/lib.sh"

cat >script <<-EOF
	0 job 7/2 us=300 comm=game:cs0 tid=500/501
	300 job 9/2 us=100 comm=game tid=500/500
	400 job 11/2 us=200 comm=desktop tid=600/600
	600 job 13/2 us=150 comm=game:cs0 tid=500/501 engine=1:0
	950 job 15/2 us=50 comm=a#b<c tid=700/701
EOF

test_expect_success 'a process is the sum of its threads, under the name of its main one' '
	json_of pids <script &&
	figure_is pids.json ".processes | map([.comm, .pid, .engine, .requests, .busy_pct])" \
		"[[\"game\",500,\"rcs0\",2,40],[\"desktop\",600,\"rcs0\",1,20],[\"game\",500,\"bcs0\",1,15],[\"a#b<c\",700,\"rcs0\",1,5]]" &&
	sed "s|tid=[0-9]*/|tid=|" script | json_of tids && figure_is tids.json .processes "[]"
'

test_expect_success 'the table shows processes where there are pids, and sums what --top cuts' '
	trace2stats --top 2 pids.txt >out && grep "^top processes  *pid" out &&
	grep "^game  *500  rcs0  *2  *400 us  40.0%" out && grep "^(2 more)  *2  *200 us  20.0%" out &&
	trace2stats --markdown --top 2 pids.txt | grep "2 more" &&
	trace2stats tids.txt >out && grep "^top clients  *tid" out && ! grep more out
'

test_expect_success 'gates name a process, on all engines or on some' '
	echo "process[a#b<c].requests == 1  # a comment" >gates &&
	trace2stats --gates gates --gate "process[game].busy_pct == 55" --gate "process[game].rcs*.busy_ns == 400us" pids.txt &&
	test_expect_code 3 trace2stats --gate "process[game].busy_pct > 1" tids.txt >out && grep -e "+pid" out &&
	refuses 2 "process[ lacks its ]" --gate "process[game.busy_pct > 1" pids.txt
'

test_expect_success 'a baseline that was stored without processes gets them from its clients' '
	jq "del(.processes)" pids.json >stored.json &&
	trace2stats --baseline stored.json --gate "process[game].busy_ns == base" pids.txt
'

test_expect_success 'a thread is not behind another client while its own process holds the engine' '
	for seqno in $(seq 20); do
		us=$((seqno * 20000))
		printf "%s\n" "$us add 7/$seqno tid=43" "$us submit 7/$seqno" "$us in 7/$seqno" "$((us + 1)) add 8/$seqno" \
			"$((us + 1)) submit 8/$seqno" "$((us + 9000)) out 7/$seqno" "$((us + 9000)) in 8/$seqno" "$((us + 9900)) out 8/$seqno"
	done | json_of apart && figure_is apart.json "[.findings[].code]" "[\"behind_others\"]" &&
	sed "s, \(4[23]\) \[, 42/\1 [," apart.txt | trace2stats --json >one.json && figure_is one.json .findings "[]"
'

test_done
