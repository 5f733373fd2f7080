# shellcheck shell=sh
# For guest scripts, which run under busybox sh. They only record; the tests on the host judge.
TRACEFS=/sys/kernel/tracing
set -f

load() {
	/usr/sbin/modprobe -d /kernel "$@"
}

# gpu [vblank_hz=60] [pmu_name=i915] [xe_pmu_name=xe_0000_03_00.0]
gpu() {
	load gpu-sched && insmod /lab/pretend_gpu.ko "$@"
}

# Saves what the GPU has done since the last call as /out/NAME.truth, once all its jobs are freed.
truth() {
	until cat /proc/pretend_gpu_truth >/tmp/truth && echo 2>/dev/null >/proc/pretend_gpu_truth; do
		sleep 0.2
	done
	cp /tmp/truth "/out/$1.truth"
}

# try NAME COMMAND...: leaves the command's NAME.out, NAME.err and NAME.status, and NAME.truth.
try() {
	name=$1 && shift
	echo "$name"
	"$@" >"/out/$name.out" 2>"/out/$name.err"
	echo $? >"/out/$name.status"
	[ ! -e /proc/pretend_gpu_truth ] || truth "$name"
}

# as USER COMMAND...: runs the command as if that user had logged in, but without a terminal.
as() {
	account=$1 && shift
	/usr/bin/setpriv --reuid "$account" --regid "$account" --init-groups \
		/usr/bin/env HOME="/home/$account" USER="$account" LOGNAME="$account" "$@"
}

# await CONDITION: gives up after a while, so that a fault fails only its own test.
await() {
	for _ in $(seq 600); do
		eval "$1" >/dev/null && return
		sleep 0.2
	done
	return 1
}

# kill_together PROGRAM...: kills them in the guest, and none gets to react to the end of another.
kill_together() {
	trap '' TERM
	for signal in STOP KILL; do
		for pid in $(pidof "$@"); do kill -$signal "$pid"; done
	done
}

# interrupt_when CONDITION COMMAND: runs the command as a terminal would, and then presses Ctrl-C.
interrupt_when() {
	rm -f /tmp/finished
	/usr/bin/env --default-signal=INT /usr/bin/setsid /usr/bin/bash -c "set -f; $2" &
	until eval "$1"; do sleep 0.2; done
	kill -INT "-$!"
	wait "$!"
}

# switch_events 1|0 SYSTEM:EVENT...
switch_events() {
	value=$1 && shift
	for event in "$@"; do
		echo "$value" >"$TRACEFS/events/${event%:*}/${event#*:}/enable"
	done
}
