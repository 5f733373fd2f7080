# shellcheck shell=sh disable=SC2016 # for inner shells
# shellcheck source=t/kernel/guest/lib.sh
. /lab/lib.sh
gpu vblank_hz=60

# Nothing is written to /out while a run is timed, as the clock leaps during a wait for the host.
try marks sh -c 'trace2stats --json --live --frames "mark:^frame " --catch marks --trace workload frames:200 >marks.out 2>marks.err
	status=$? && cat marks.out && cat marks.err >&2 && exit $status'
cp -R marks /out
cat $TRACEFS/set_event >/out/events-after

try interval sh -c 'trace2stats --json --interval 1s --trace sh -c "workload game:500; wc -l <lines >seen" >lines && cat lines'
cp seen /out

# cpu_ns PROGRAM...: the time that all their threads have run.
cpu_ns() {
	for pid in $(pidof "$@"); do
		find "/proc/$pid/task" -name schedstat -exec cat {} +
	done | awk '{ sum += $1 } END { printf "%.0f\n", sum }'
}

# cost NAME: the time of the game and of the tracing, in ten seconds of frames.
cost() {
	echo "$(cpu_ns egl) $(cpu_ns trace2stats perf)" >"$1.cost"
	sleep 10
	echo "$(cpu_ns egl) $(cpu_ns trace2stats perf)" >>"$1.cost"
	cp "$1.cost" /out
}

left_behind() {
	await '! pidof trace2stats perf'
	cat $TRACEFS/dynamic_events >"/out/$1.left" && pidof trace2stats perf >>"/out/$1.left"
}

workload egl:1000000 &
await 'grep -q libEGL /proc/$(pidof egl)/maps' && sleep 3
cost untraced
cd /home/user || exit
as user trace2stats --live --catch caught --keep all.data </dev/null >desktop.out 2>desktop.err &
await 'grep -q "until Ctrl-C" desktop.err' && sleep 3
cost traced
ls >files-before
killall -USR1 trace2stats
await 'grep -q kept desktop.out'
killall -INT trace2stats
wait $!
echo $? >desktop.status
left_behind desktop
stat -c %u caught >owner
cp -R desktop.out desktop.err desktop.status files-before owner caught all.data /out
cd /tmp || exit

for signal in TERM KILL; do
	trace2stats --live </dev/null >$signal.out 2>$signal.err &
	await "grep -q 'until Ctrl-C' $signal.err" && sleep 1
	kill -$signal $!
	left_behind $signal
	cp $signal.out /out
done
killall egl

perf record -a -c 1 -m 32K --overwrite -o /tmp/flight.data \
	-e 'gpu_scheduler:*,dma_fence:dma_fence_signaled,dma_fence:dma_fence_init,sched:sched_switch' \
	-- workload game:300 compositor:300 2>/dev/null
perf record -a -c 1 -m 32K --overwrite --switch-output=signal -o /tmp/dump.data \
	-e 'gpu_scheduler:*,dma_fence:dma_fence_signaled,dma_fence:dma_fence_init,sched:sched_switch' \
	-- sh -c 'workload game:600 compositor:600 & for _ in 1 2; do sleep 2; kill -USR2 $PPID; done; wait' 2>/dev/null
cp flight.data /out
find . -maxdepth 1 -name 'dump.data.*' -exec cp {} /out \;
