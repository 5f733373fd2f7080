#!/bin/sh
test_description='recording through a real sudo, and beside somebody else who is tracing'
. "$(dirname "$0")/lib.sh"

# has_frames NAME: the run saw the four marks of its workload.
has_frames() {
	figure_is "$1.out" .frames.frames.count 3
}

test_expect_success 'the guest records' '
	boot sudo.sh
'

test_expect_success 'without root, the command has the ids and the environment of the user' '
	grep "44(video)" untraced.who && ended_with 0 plain && test_cmp untraced.who plain.who
'

test_expect_success 'under sudo it has them too, with the variables that sudo was given' '
	ended_with 0 under && grep -x GIVEN=1 under.who &&
	grep -v GIVEN under.who >actual && test_cmp untraced.who actual
'

test_expect_success 'the files belong to the user' '
	test "$(grep -c " 1000:1000$" owners)" = 4
'

test_expect_success '--trace sudo COMMAND runs it as root' '
	ended_with 0 root && test "$(cat root.who)" = 0
'

test_expect_success 'without a terminal, a sudo that wants a password fails before anything runs' '
	ended_with 2 no-terminal && grep "no terminal" no-terminal.err && ! grep has-run tmp-after-refusal
'

test_expect_success 'the line for the sudoers that it advises is enough' '
	rule=$(sed -n "s/^hint:   USER/runner/p" no-terminal.err) &&
	grep -Fx "$rule" "$ROOT/t/kernel/guest/etc/sudoers" &&
	ended_with 0 runner && figure_is runner.out "[.engines[].requests]" "[6]"
'

test_expect_success 'that line gives root to no other option, and to no program or setting of the user' '
	ended_with 2 options && ended_with 2 joined && grep "takes one argument" joined.err &&
	ended_with 0 own-path && ! grep by-root tmp-after-runner &&
	printf "%s\n" PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin / >expect && test_cmp expect recorder
'

test_expect_success 'it is not advised for a copy that the user can change' '
	ended_with 2 own-copy && grep "only root can change" own-copy.err && ! grep NOPASSWD own-copy.err
'

test_expect_success 'SIGTERM to the whole job leaves the recording, and no pass' '
	ended_with 143 timeout && grep "<error.*interrupted" cut.xml &&
	trace2stats --json cut.data >cut.json && figure_is cut.json "[.engines[].requests]" "[6]"
'

test_expect_success 'without a command, Ctrl-C ends a good run' '
	ended_with 0 no-command && figure_is no-command.out "[.gates[0].status, .engines[].requests]" "[\"pass\",6]"
'

test_expect_success '--events goes through sudo too' '
	ended_with 0 events && grep "trace-cmd record .*drm_run_job" events.out
'

for name in terminal terminal-under; do
	test_expect_success "sudo asks for the password, and then the command has the keys and Ctrl-C: $name" '
		ended_with 0 $name && grep "heard hello" $name.out && grep ^GPU $name.out
	'
done

test_expect_success 'the command may write marks, and may reach nothing else' '
	echo "write /sys/kernel/tracing/trace_marker" >expect &&
	ended_with 0 marks && has_frames marks && test_cmp expect marks.reach &&
	ended_with 0 marks-under && has_frames marks-under && test_cmp expect marks-under.reach
'

test_expect_success 'it may not when no marks are needed' '
	ended_with 0 no-marks && test_must_be_empty no-marks.reach
'

test_expect_success 'the permissions and the settings are put back, also after SIGKILL' '
	grep nobody before.state && test_cmp before.state marks.state && test_cmp before.state no-marks.state &&
	ended_with 137 killed && test_cmp before.state killed.state
'

test_expect_success 'the next run cleans up after a service that was killed with its recorder' '
	grep "^set_event:.*drm_run_job" all-killed.state && has_frames next && test_cmp before.state next.state
'

test_expect_success 'two runs do not share the marks' '
	grep "another trace2stats is recording" next.err
'

test_expect_success 'the trace of somebody else stays whole' '
	ended_with 2 busy && grep "somebody else is tracing.*events are enabled" busy.err &&
	ended_with 0 beside && figure_is beside.out "[.processes[].requests]" "[20]" &&
	grep precious theirs.state && test_cmp theirs.state beside.state
'

test_expect_success 'so does one that waits to be read, until the user follows the hint' '
	ended_with 2 unread && grep "holds a trace" unread.err && ended_with 0 cured && has_frames cured
'

test_expect_success 'so does one that was made after a service was killed, whose grant is still taken back' '
	ended_with 137 killed-again && ended_with 0 recovers && grep precious since && test_cmp since recovered &&
	test "$(cat marker-owner)" = 0
'

test_expect_success 'a trace in another instance keeps the names of its threads' '
	ended_with 0 instance && grep " sh-.*precious" instance-before && test_cmp instance-before instance-after
'

test_done
