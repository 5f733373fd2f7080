# shellcheck shell=sh disable=SC2016,SC2086 # for inner shells; lists of words
# shellcheck source=t/kernel/guest/lib.sh
. /lab/lib.sh
gpu vblank_hz=60
cd /home/user || exit
MARKS='--json --frames mark:frame'

script_named() {
	{ echo '#!/bin/sh' && cat; } >"/tmp/$1" && chmod +x "/tmp/$1"
}

# Who runs the command, and who owns the files.
mkdir bin
script_named who <<'END'
{ id; env | grep -v '^_=\|^SHLVL=\|^OLDPWD=\|^SHELL=' | sort; } >"$1"
exec workload game:2
END
mv /tmp/who bin/only-on-my-path
desktop() {
	as user env PATH="/home/user/bin:$PATH" DISPLAY=:7 WAYLAND_DISPLAY=wayland-7 \
		XDG_RUNTIME_DIR=/run/user/1000 MESA_DEBUG='a b' "$@"
}

try untraced desktop only-on-my-path untraced.who
try plain desktop trace2stats --json=plain.json --keep plain.data --trace only-on-my-path plain.who
try under desktop sudo GIVEN=1 trace2stats --json=under.json --keep under.data --trace only-on-my-path under.who
try root as user trace2stats --trace sudo sh -c 'id -u >root.who; workload game:2'
stat -c '%n %u:%g' plain.json plain.data under.json under.data >/out/owners
cp untraced.who plain.who under.who root.who /out

# What sudo allows.
try no-terminal as asked trace2stats --trace touch /tmp/has-run
ls /tmp >/out/tmp-after-refusal
try runner as runner trace2stats --json --trace workload game:2
try options as runner sudo -n /lab/trace2stats --recording-service x --junit=/tmp/by-root
try joined as runner sudo -n /lab/trace2stats '--recording-service x' --junit=/tmp/by-root
mkdir /tmp/own
printf '#!/bin/sh\ntouch /tmp/by-root\n' >/tmp/own/perf && chmod +x /tmp/own/perf
script_named look <<'END'
workload game:2 && touch /tmp/started && until [ -e /tmp/seen ]; do sleep 0.2; done
END
{
	await '[ -e /tmp/started ]'
	{ tr '\0' '\n' <"/proc/$(pidof perf)/environ" && readlink "/proc/$(pidof perf)/cwd"; } >/out/recorder
	touch /tmp/seen
} &
try own-path as runner env PATH="/tmp/own:$PATH" PERF_CONFIG=/tmp/own/config trace2stats --trace /tmp/look
wait
ls /tmp >/out/tmp-after-runner
cp /lab/trace2stats /tmp/own/copy && chown 1001 /tmp/own/copy
try own-copy as asked /tmp/own/copy --trace true
try events as user trace2stats --events --report=phases

# on_terminal NAME COMMAND: gives the password, a line for the command, and then Ctrl-C.
script_named listen <<'END'
echo listening && read -r line && workload game:3 && echo "heard $line" && exec sleep infinity
END
on_terminal() {
	{
		await "grep -q 'password for' /out/$1.out" && echo guest-only
		await "grep -q listening /out/$1.out" && echo hello
		await "grep -q heard /out/$1.out" && printf '\003'
		await "grep -q ^GPU /out/$1.out"
	} | as asked env --default-signal=INT /usr/bin/script -qefc "exec $2" /dev/null
}

try terminal on_terminal terminal 'trace2stats --trace /tmp/listen'
try terminal-under on_terminal terminal-under 'sudo trace2stats --trace /tmp/listen'

# A CI job that times out signals its whole process group.
try timeout as runner /usr/bin/setsid -w trace2stats --gate 'gpu.busy_pct <= 100' --junit=/tmp/cut.xml \
	--keep /tmp/cut.data --trace sh -c 'workload game:2; kill 0'
cp /tmp/cut.xml /tmp/cut.data /out
try no-command interrupt_when 'grep -q Ctrl-C /out/no-command.err && workload game:2' \
	"exec setpriv --reuid runner --regid runner --init-groups trace2stats --json --gate 'gpu.busy_pct <= 100' --trace"

# Marks. An older kernel lets anybody who reaches `trace` read it, and this one is made to as well.
state() {
	(
		set +f
		cd $TRACEFS && stat -c '%n %a %u:%g' . ./* && ls instances &&
			grep -H '' current_tracer trace_clock buffer_size_kb saved_cmdlines_size tracing_on \
				options/record-tgid set_event set_event_pid dynamic_events \
				events/sched/sched_process_exit/filter trace
		ls -d /tmp/trace2stats*
	) >"/out/$1.state" 2>&1
}

script_named reach <<END
while read -r file; do
	[ ! -r "\$file" ] || echo "read \$file"
	[ ! -w "\$file" ] || echo "write \$file"
done </tmp/files >"\$1"
exec workload frames:4
END
find $TRACEFS -maxdepth 3 ! -path '*/events/*/*' >/tmp/files
chmod 644 $TRACEFS/trace
chmod 755 $TRACEFS/per_cpu
echo 1408 >$TRACEFS/buffer_size_kb
echo 'comm == "nobody"' >$TRACEFS/events/sched/sched_process_exit/filter
echo 1 >$TRACEFS/set_event_pid
state before
try marks as user trace2stats $MARKS --trace /tmp/reach marks.reach
state marks
try marks-under as user sudo trace2stats $MARKS --trace /tmp/reach marks-under.reach
try no-marks as user trace2stats --keep own.dat --trace /tmp/reach no-marks.reach
state no-marks
cp marks.reach marks-under.reach no-marks.reach /out
try killed as user trace2stats $MARKS --trace sh -c 'kill -KILL $PPID; exec sleep infinity'
await '! pidof trace2stats'
state killed
try all-killed trace2stats $MARKS --trace sh -c 'workload frames:2; . /lab/lib.sh; kill_together trace2stats trace-cmd'
await '! pidof trace-cmd'
find /tmp -name 'trace2stats-*' -prune -exec rm -r {} +
state all-killed
try next as user trace2stats $MARKS --trace sh -c "workload frames:4; trace2stats $MARKS --trace true"
state next

# Somebody else is tracing.
echo >$TRACEFS/set_event_pid
switch_events 1 sched:sched_process_exit
echo precious >$TRACEFS/trace_marker
state theirs
try busy as user trace2stats $MARKS --trace true
try beside as user trace2stats --json --keep own.dat --trace workload threaded:10
state beside
switch_events 0 sched:sched_process_exit
try unread as user trace2stats $MARKS --trace true
sed -n 's/^hint: if nobody.*: //p' /out/unread.err >/tmp/cure
as user sh /tmp/cure
try cured as user trace2stats $MARKS --trace workload frames:4

# Somebody else has made a trace since a service was killed, and it waits to be read.
try killed-again env SUDO_UID=1000 SUDO_GID=1000 trace2stats $MARKS --trace sudo sh -c '. /lab/lib.sh; PATH=$PATH:/busybox; kill_together trace2stats trace-cmd'
await '! pidof trace-cmd'
echo >$TRACEFS/set_event
echo >$TRACEFS/trace
echo precious >$TRACEFS/trace_marker
cat $TRACEFS/trace $TRACEFS/trace_clock $TRACEFS/buffer_size_kb >/out/since
try recovers as user trace2stats --trace workload game:2
cat $TRACEFS/trace $TRACEFS/trace_clock $TRACEFS/buffer_size_kb >/out/recovered
stat -c %u $TRACEFS/trace_marker >/out/marker-owner

# Their trace is in an instance, and needs the names of its threads.
echo >$TRACEFS/trace
echo 128 >$TRACEFS/saved_cmdlines_size
mkdir $TRACEFS/instances/theirs
echo sched:sched_process_exit >$TRACEFS/instances/theirs/set_event
/bin/sh -c "echo precious >$TRACEFS/instances/theirs/trace_marker; sleep 0.2; true"
echo >$TRACEFS/instances/theirs/set_event
grep precious $TRACEFS/instances/theirs/trace >/out/instance-before
try instance as user trace2stats --keep own.dat --trace workload game:2
grep precious $TRACEFS/instances/theirs/trace >/out/instance-after
