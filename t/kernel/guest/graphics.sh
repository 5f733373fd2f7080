# shellcheck shell=sh
# shellcheck source=t/kernel/guest/lib.sh
. /lab/lib.sh

# No GPU's driver is loaded yet.
cat >steps <<'END'
for step in 1 2 3 4 5; do
	echo "B|$$|step" >/sys/kernel/tracing/trace_marker
	sleep 0.02
	echo "E|$$" >/sys/kernel/tracing/trace_marker
done
END
# Or trace-cmd takes long to store the kernel's symbols.
mount --bind /dev/null /proc/kallsyms
try phases trace2stats --json --report=phases --trace sh steps
umount /proc/kallsyms
try bare trace2stats --json --frames event:sched_process_fork --trace sh -c 'for _ in 1 2 3 4 5; do sleep 0.02; done'

# Makes what Mesa, SDL, Xorg and weston expect to find.
load virtio_gpu && load evdev || exit
mkdir -p /dev/shm /run/udev /run/user /var/lib/xkb /var/log /var/tmp /tmp/.X11-unix
mount -t tmpfs shm /dev/shm
chmod 700 /run/user
export XDG_RUNTIME_DIR=/run/user SDL_VIDEODRIVER=kmsdrm LP_NUM_THREADS=0 MESA_SHADER_CACHE_DISABLE=true
export VK_ICD_FILENAMES=/usr/share/vulkan/icd.d/lvp_icd.x86_64.json
# Every read of /dev/nullb0 takes 0.8 s.
load null_blk nr_devices=1 irqmode=2 completion_nsec=800000000 || exit

# frames NAME ARGUMENT...: the recording is copied afterwards, so that it holds no traffic to the host.
frames() {
	recording=$1.data
	name=$1 && shift
	try "$name" trace2stats --json --report=frames --keep "$recording" "$@"
	cp "$recording" /out
}

frames stutter --top 30 --frames-csv=/out/frames.csv --trace sh -c "stutter $(cat /out/seed) >stutter.csv"
cp stutter.csv /out

# The game is running already. What has been printed by its end is saved.
stutter "$(cat /out/seed)" attached >live.csv 2>game.err &
game=$!
await 'grep -q drawing game.err'
trace2stats --json --live --catch caught </dev/null >live.out 2>live.err &
await 'grep -q "until Ctrl-C" live.err' && touch attached
wait $game
cp live.out in-time
kill -INT $!
wait $!
echo $? >live.status
rm -rf /out/caught
cp -R live.csv live.out live.err live.status in-time caught /out

printf '%s\n' 'Section "Device"' 'Identifier "virtio"' 'Driver "modesetting"' EndSection >xorg.conf
/usr/lib/xorg/Xorg :0 vt1 -config /tmp/xorg.conf -logfile /out/Xorg.log -noreset -nolisten tcp \
	-displayfd 3 3>display >/dev/null 2>&1 &
xorg=$!
await 'test -s display'
frames vkcube --trace env DISPLAY=:0 vkcube --c 30 --width 64 --height 64
kill $xorg
wait $xorg

printf '%s\n' '[core]' require-input=false idle-time=0 '[shell]' panel-position=none \
	startup-animation=none background-image= '[input-method]' path= >weston.ini
weston --backend=drm-backend.so --tty=1 --config=/tmp/weston.ini --socket=/tmp/wayland \
	--continue-without-input >/out/weston.log 2>&1 &
weston=$!
await 'test -S wayland'
export WAYLAND_DISPLAY=/tmp/wayland

# libwayland's own log of the requests is the truth.
cat >simple-egl <<'END'
. /lab/lib.sh
WAYLAND_DEBUG=client weston-simple-egl 2>requests &
await '[ "$(grep -c "wl_surface@.*\.attach(" requests)" -ge 60 ]'
kill -INT $!
wait
END
frames wayland --trace /busybox/sh simple-egl
cp requests /out

# This client is another user's, and its copy of the library is in no folder that we can see.
chmod 666 wayland /dev/dri/card0 /dev/dri/renderD128
mkdir sandbox
# shellcheck disable=SC2016 # the inner shell expands it
/usr/bin/unshare -m /busybox/sh -c '. /lab/lib.sh && mount -t tmpfs sandbox sandbox &&
	cp /usr/lib/x86_64-linux-gnu/libwayland-client.so.0 sandbox &&
	as user LD_LIBRARY_PATH=$PWD/sandbox WAYLAND_DEBUG=client weston-simple-egl' 2>sandboxed &
await 'grep "wl_surface@.*\.attach(" sandboxed'
try others trace2stats --events --report=frames
export SUDO_UID=1000 SUDO_GID=1000
try own trace2stats --events --report=frames
frames sandbox --trace sleep 3
mount --bind /dev/null /proc/kallsyms
try sandbox-dat trace2stats --json --report=frames --keep sandbox.dat --trace sleep 3
cp sandbox.dat /out
kill "$(pidof weston-simple-egl)" $weston
cat $TRACEFS/dynamic_events >/out/probes-after
