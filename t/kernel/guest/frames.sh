# shellcheck shell=sh
# shellcheck source=t/kernel/guest/lib.sh
. /lab/lib.sh
gpu vblank_hz=60

try marks trace2stats --json --frames 'mark:^frame ' --trace workload frames:80
try starved trace2stats --json --frames event:dma_fence_wait_end --trace workload starved:80 hog:150
try present trace2stats --json --report=frames --keep /out/present.data --trace workload egl:30
cat $TRACEFS/dynamic_events >/out/probes-after
try events trace2stats --events --report=frames
try by-hand sh -ec "grep \"echo 'p:\" /out/events.out | sh -e; cat $TRACEFS/dynamic_events; grep -e -: /out/events.out | sh -e"
cat $TRACEFS/dynamic_events >/out/probes-after-hand
try page trace2stats --html=/out/page.html --keep /out/page.data --trace workload frames:5
