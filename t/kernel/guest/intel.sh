# shellcheck shell=sh disable=SC2016,SC2086 # for inner shells; lists of words
# shellcheck source=t/kernel/guest/lib.sh
. /lab/lib.sh
gpu pmu_name=i915 xe_pmu_name=xe_0000_03_00.0 vblank_hz=60
MIX='workload game:40 compositor:40'
PROBES=$TRACEFS/dynamic_events

try marks trace2stats --json --from 'mark:^frame 5$' --to 'mark:^frame 9$' --trace workload frames:12
try dat trace2stats --json --keep /out/kept.dat --trace workload threaded:20 pipeline:20
try instances trace-cmd record -o /out/instances.dat -e dma_fence -B jobs -e gpu_scheduler $MIX pipeline:20
uname -r >/out/release

# The pushes of the pretend GPU's jobs stand in for the adds of a distribution's i915.
printf '%s\n' 'p:i915/i915_request_add drm_sched_entity_push_job class=\0:u16 instance=\0:u16 ctx=sched_job->s_fence->finished.context seqno=sched_job->s_fence->finished.seqno' >>$PROBES
try counted trace2stats --json --keep /out/counted.data --trace $MIX
try events trace2stats --events
sed -n 's/^ *\(perf record .*\) -- .*/\1/p' /out/events.out >record.sh
try pipe sh -c "$(cat record.sh) -o - -- sh -c '$MIX; sleep 0.1' | trace2stats --json"
try failing trace2stats --json --trace sh -c 'workload game:2; exit 7'
try ctrl-c interrupt_when '[ -e /tmp/finished ]' \
	"exec trace2stats --json --trace sh -c '$MIX; touch /tmp/finished; exec sleep infinity'"
echo '-:i915/i915_request_add' >>$PROBES

# The real i915 loads without its hardware, so its functions can be probed but never run.
load i915
echo 'p:others/probe vfs_mkdir' >>$PROBES
cat $PROBES >/out/probes-before
try probes trace2stats --json --trace sh -c "cat $PROBES >/out/probes-during; workload game:2"
cat $PROBES >/out/probes-after
try probes-dat trace2stats --json --keep /out/probes.dat --trace workload game:2
cat $PROBES >/out/probes-after-dat
try terminated trace2stats --trace sh -c 'kill $PPID; exec sleep infinity'
cat $PROBES >/out/probes-after-signal
try killed trace2stats --trace sh -c 'kill -KILL $PPID'
await '! pidof trace2stats'
cat $PROBES >/out/probes-after-kill
try all-killed trace2stats --trace sh -c '. /lab/lib.sh; kill_together trace2stats'
await '! pidof perf'
cat $PROBES >/out/probes-left
try no-probes trace2stats --no-probes --trace sh -c "cat $PROBES >/out/probes-with-none; workload game:2"
try bounded trace2stats --baseline /out/counted.out --trace sh -c "cat $PROBES >/out/probes-with-baseline; workload game:2"
try by-hand sh -ec "trace2stats --events | grep \"^  echo\" >commands; grep p: commands | sh -e; cat $PROBES; grep -e -: commands | sh -e"
cat $PROBES >/out/probes-after-hand
mount -t securityfs none /sys/kernel/security
echo confidentiality >/sys/kernel/security/lockdown
try locked trace2stats --trace true
