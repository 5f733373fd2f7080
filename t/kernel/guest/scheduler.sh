# shellcheck shell=sh disable=SC2016,SC2086 # for inner shells; lists of words
# shellcheck source=t/kernel/guest/lib.sh
. /lab/lib.sh
gpu vblank_hz=0
MIX='workload game:30 compositor:30 pipeline:30'

# The README's and the manual's commands, as a user runs them.
printf '#!/bin/sh\nexec %s\n' "$MIX" >/home/user/workload
chmod +x /home/user/workload
try readme as user sh -ec 'cd; . /lab/readme.sh'
cp -R /home/user /out/readme
try one-command as user sh -ec 'cd; . /lab/one-command.sh'
try manual as user sh -ec 'cd; . /lab/manual.sh'

trace() {
	name=$1 && shift
	try "$name" trace2stats --json --keep "/out/$name.data" --trace "$@"
}

trace desktop workload game:30 compositor:30 pipeline:30 relay:30 threaded:20
trace crowd workload batch:60 flood:600 pipeline:10 game:10
trace starved workload starved:60 hog:150 relay:10
trace killed sh -c 'workload killed:300; workload game:100'

# The line that --events prints, and each way to read what it records.
try events trace2stats --events
record=$(sed -n 's/^ *\(perf record .*\) -- COMMAND$/\1/p' /out/events.out)
events=$(echo "$record" | sed 's/.* -e //; s/,/ /g')
try by-hand $record -B -N -o by-hand.data -- $MIX
try script sh -c 'perf script -i by-hand.data | trace2stats --json'
try pipe sh -c "$record -o - -- $MIX | trace2stats --json"
try zstd $record -z -B -N -o /out/zstd.data -- $MIX
try only-jobs perf record -a -c 1 -B -N -e 'gpu_scheduler:*' -o /out/only-jobs.data -- $MIX relay:30
try trace-cmd trace-cmd record -o trace.dat -e gpu_scheduler -e dma_fence $MIX
trace-cmd report -t >/out/trace-cmd.txt
trace-cmd reset

# perf is stopped for a while, so that its buffers really overflow. In text, a single loss may touch
# too few requests to count as damage, so there are four.
try lost perf record -a -c 1 -m 2 -B -N -e 'gpu_scheduler:*' -o /out/lost.data -- sh -c '
	workload game:120 pipeline:120 &
	for _ in 1 2 3 4; do sleep 0.05; kill -STOP $PPID; sleep 0.25; kill -CONT $PPID; done; wait'

# lose NAME START LENGTH CLIENTS: a recording with one long loss.
lose() {
	name=$1 && shift
	try "$name" $record -m 8 -B -N -o "/out/$name.data" -- sh -c "
		workload $3 & sleep $1; kill -STOP \$PPID; sleep $2; kill -CONT \$PPID; wait"
}

lose gap-game 0.3 0.9 game:120
# This one is so long that the requests which the loss cuts in two are too few to count as damage.
lose gap-desktop 1 4 'game:700 compositor:600'
lose gap-pipeline 0.1 0.8 'pipeline:120 relay:60'

# Live inputs, which Ctrl-C ends.
WORK="sh -c '$MIX; touch /tmp/finished; exec sleep infinity'"
try ctrl-c interrupt_when '[ -e /tmp/finished ]' "exec trace2stats --json --trace $WORK"
try live-pipe interrupt_when '[ -e /tmp/finished ]' "$record -o - -- $WORK | trace2stats --json"
try live-intervals interrupt_when '[ -e /tmp/finished ] && [ -s /out/live-intervals.out ]' \
	"$record --no-buffering -o - -- $WORK | trace2stats --json --interval 100ms"
echo 1408 >$TRACEFS/buffer_size_kb
echo 1 >$TRACEFS/tracing_on
switch_events 1 $events
try trace-pipe interrupt_when '[ -e /tmp/finished ] && [ -s /out/trace-pipe.out ]' \
	"{ $MIX; touch /tmp/finished; } & exec trace2stats --json --interval 100ms $TRACEFS/trace_pipe"
switch_events 0 $events

# Without root or sudo: first refused, and then allowed by the commands of the hint.
try refused as guest trace2stats --json --trace $MIX
sed -n 's/^hint:   sudo //p' /out/refused.err | sed 's/$(id -g)/1002/' >allow.sh
sh allow.sh
try allowed as guest trace2stats --json --trace $MIX

# A process opens KFD while the command runs.
mount -t tmpfs none /sys/class
mkdir -p /sys/class/kfd/kfd/proc
try no-rocm trace2stats --json --trace workload game:2
try rocm trace2stats --json --trace sh -c 'mkdir /sys/class/kfd/kfd/proc/7; workload game:30; rmdir /sys/class/kfd/kfd/proc/7'
umount /sys/class

# The real drivers load without their hardware, and perf must take the events that are chosen.
load -a i915 xe amdgpu
try driver-events trace2stats --events
trace drivers $MIX
