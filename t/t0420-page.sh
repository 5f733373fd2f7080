#!/bin/sh
test_description='--html, in headless browsers'
# shellcheck source=t/lib.sh
. "$(dirname "$0")/lib.sh"

test_expect_success 'the page is one file, with the licence of vis-timeline' '
	trace2stats --html "$ROOT/t/browser/preempted.txt" >page.html &&
	grep -q "Permission is hereby granted" page.html &&
	test "$(tail -n 1 page.html)" = "</html>"
'

test_expect_success 'the page is in ASCII, whatever the names in the trace' '
	sed "s/game/grüß/" "$ROOT/t/browser/preempted.txt" | trace2stats --html >page.html &&
	grep -qF "gr\u00FC\u00DF" page.html &&
	iconv -f ASCII page.html >/dev/null
'

test_expect_success 'the page holds the true figures of every request' '
	node "$ROOT/t/browser/figures.test.mjs"
'

test_expect_success 'the page answers the pointer and the keyboard' '
	node "$ROOT/t/browser/use.test.mjs"
'

test_expect_success 'the page says who, which frame and why' '
	node "$ROOT/t/browser/answers.test.mjs"
'

test_expect_success 'the page tells the story of a late frame' '
	node "$ROOT/t/browser/path.test.mjs"
'

test_expect_success 'the page does what a new reader expects' '
	node "$ROOT/t/browser/expected.test.mjs"
'

test_expect_success 'the page works in Firefox' '
	generate --kernel sched-6.17 --game 4 --duration 2s | trace2stats --html >game.html &&
	node "$ROOT/t/browser/firefox.test.mjs" game.html
'

test_done
