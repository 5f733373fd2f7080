"""Changes a simulated Perfetto trace on its way from standard input to standard output.

A message is a list of (number, value). A value is an integer, bytes or another message.
"""
import subprocess
import sys
import zlib

BUNDLE, SEQUENCE, INTERNED, FLAGS, FTRACE_STATS, TRACE_STATS = 1, 10, 12, 13, 34, 35
TREE, CONFIG, DROPPED, DEFLATED, RENDER_STAGE, MACHINE, ZSTD = 2, 33, 42, 50, 53, 98, 133
CPU, EVENT, LOST, COMPACT, ERROR, PREVIOUS_END = 1, 2, 3, 4, 8, 10
PRINT, SWITCH, BLOCKED_REASON, WAKING, NEW_TASK, GPU_FREQUENCY = 3, 4, 18, 20, 235, 332
WRITE_INTO_FILE, CLONE_THREAD = 8, 0x10000
HUGE_LENGTH = b"\xff\xff\xff\x7f"


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def encode(message):
    parts = []
    for number, value in message:
        if isinstance(value, int):
            parts += varint(number << 3), varint(value)
        else:
            body = value if isinstance(value, bytes) else encode(value)
            parts += varint(number << 3 | 2), varint(len(body)), body
    return b"".join(parts)


def take_varint(data, at):
    end = next(i for i in range(at, len(data)) if data[i] < 128) + 1
    return sum((byte & 127) << 7 * i for i, byte in enumerate(data[at:end])), end


def decode(data):
    message, at = [], 0
    while at < len(data):
        tag, at = take_varint(data, at)
        value, at = take_varint(data, at)
        if tag & 7:
            value, at = data[at:at + value], at + value
        message.append((tag >> 3, value))
    return message


def split(data):
    """Bundles are decoded too, so that they can be changed in place."""
    return [[(number, decode(value) if number == BUNDLE else value)
             for number, value in decode(packet)] for _, packet in decode(data)]


def join(packets):
    return encode((1, packet) for packet in packets)


def bundles_of(packets):
    return [packet for packet in packets if BUNDLE in dict(packet)]


def middle_pair(packets):
    """Two packets whose bundles are of CPU 0, and follow each other."""
    own = [packet for packet in bundles_of(packets) if not dict(dict(packet)[BUNDLE])[CPU]]
    return own[len(own) // 2:][:2]


def compress(packets, number, pack):
    return [[(number, pack(join(packets[i:i + 9])))] for i in range(0, len(packets), 9)]


def deflate(packets):
    return compress(packets, DEFLATED, zlib.compress)


def zstd(packets):
    return compress(packets, ZSTD, lambda data: subprocess.run(
        ["zstd", "-c"], input=data, capture_output=True, check=True).stdout)


def inflate(packets):
    return split(b"".join(zlib.decompress(dict(packet)[DEFLATED]) for packet in packets))


def add_unknown(packets):
    """Adds what a reader must pass over, of which one packet is longer than its buffer."""
    remote = [packet + [(MACHINE, 7)] for packet in bundles_of(packets)]
    return [packet + [(1500, b"new")] for packet in packets[:5]] + [
        [(RENDER_STAGE, bytes(3 << 20))], [(1600, b"\xff")], [], *remote, *packets[5:]]


def without_ends(packets):
    """Before version 44, a bundle did not say where the one before it ended."""
    for packet in bundles_of(packets):
        bundle = dict(packet)[BUNDLE]
        bundle[:] = [field for field in bundle if field[0] != PREVIOUS_END]
    return packets


def remove_bundle(packets):
    packets.remove(middle_pair(packets)[0])
    return packets


def count_overrun(packets):
    return packets + [[(FTRACE_STATS, [(1, phase), (2, [(3, overrun)])]), (SEQUENCE, 2)]
                      for phase, overrun in ((1, 100), (2, 142))]


def flag_loss(packets):
    dict(middle_pair(packets)[1])[BUNDLE].append((LOST, 1))
    return packets


def flag_drop(packets):
    middle_pair(packets)[1].append((DROPPED, 1))
    return packets


def flag_error(packets):
    dict(middle_pair(packets)[1])[BUNDLE].append((ERROR, [(2, 4)]))
    return packets


def count_discarded(packets):
    return packets + [[(TRACE_STATS, [(1, [(18, 3)])])]]


def wrap(packets):
    """A ring buffer overwrites the first passes, and the first CPUs of the next."""
    bundles = bundles_of(packets)
    kept = next(i for i in range(len(bundles) // 3, len(bundles))
                if dict(dict(bundles[i])[BUNDLE])[CPU] == 2)
    bundles[kept].append((DROPPED, 1))
    return [packet for packet in packets if packet not in bundles[:kept]] + [
        [(TRACE_STATS, [(1, [(3, kept)])])]]


def refuse_waits(packets):
    return [[(number, value + encode([(6, b"dma_fence/dma_fence_wait_end")])
              if number == FTRACE_STATS else value) for number, value in packet]
            for packet in packets]


def event(time_us, tid, number, payload):
    return EVENT, [(1, 10**9 + time_us * 1000), (2, tid), (number, payload)]


def add_frequency(packets):
    """The second clock is not the GPU's main one."""
    first = dict(bundles_of(packets)[0])[BUNDLE]
    time = decode(dict(reversed(first))[EVENT])[0]
    first[:0] = [(EVENT, [time, (GPU_FREQUENCY, [(1, clock), (2, khz)])])
                 for clock, khz in ((0, 434000), (1, 251000))]
    return packets


def phone_frame(start_us, function, asleep_us):
    """The thread marks a frame, and sleeps until an interrupt wakes it."""
    def switch(time_us, previous, state, following):
        names = {0: b"swapper/0", 7: b"app"}
        return event(time_us, previous, SWITCH, [(1, names[previous]), (2, previous), (4, state),
                                                 (5, names[following]), (6, following)])

    woken_us = start_us + 1000 + asleep_us
    events = [event(start_us, 7, PRINT, [(2, b"frame\n")]), switch(start_us + 1000, 7, 2, 0),
              event(woken_us, 0, WAKING, [(1, b"app"), (2, 7), (5, 0)]),
              event(woken_us + 1, 0, BLOCKED_REASON, [(1, 7), (2, 1), (3, 0)]),
              switch(woken_us + 2, 0, 0, 7)]
    symbols = [(26, [(1, 1), (2, function)])] if function else []
    return [(BUNDLE, [(CPU, 0), *events]), (FLAGS, 1), (INTERNED, symbols), (SEQUENCE, 2)]


def phone(_):
    """Each pass gives the number 1 to another function, or to none. Two frames are late."""
    packets, start_us = [], 0
    for frame in range(40):
        function, asleep_us = {20: (b"folio_wait_bit", 60000), 30: (None, 40000)}.get(
            frame, (b"msleep", 10000))
        packets.append(phone_frame(start_us, function, asleep_us))
        start_us += asleep_us + 6000
    return packets


def one_period(packets):
    """Perfetto writes periodically, but the whole trace fits in its first period."""
    config = [(number, 1 if number == WRITE_INTO_FILE else value)
              for number, value in decode(dict(packets[0])[CONFIG])]
    return [[(CONFIG, config)], *packets[1:]]


def clone_thread(packets):
    """The phone's thread is started by one of process 5, and is itself in no process tree."""
    birth = event(-1, 6, NEW_TASK, [(1, 7), (2, b"app"), (3, CLONE_THREAD)])
    return [[(BUNDLE, [(CPU, 0), birth])], *packets, [(TREE, [(2, [(1, 6), (3, 5)])])]]


def only_stages(_):
    return [[(RENDER_STAGE, [(1, stage)]), (SEQUENCE, 2)] for stage in range(12)]


def bundle_with(*fields):
    return join([[(BUNDLE, [(CPU, 0), *fields])]])


DAMAGE = {
    "endless-packet": b"\n" + b"\xff" * 9 + b"\1",
    "wrong-tag": b"\x12\0",
    "long-bundle": join([b"\n" + HUGE_LENGTH]),
    "long-event": join([[(BUNDLE, b"\x12" + HUGE_LENGTH)]]),
    "long-payload": bundle_with((EVENT, b"\x08\1\x22" + HUGE_LENGTH)),
    "cut-number": bundle_with(event(0, 1, 413, b"\x08\xff")),
    "late-time": bundle_with((EVENT, [(1, 1 << 63)])),
    "huge-cpu": bundle_with((CPU, 1 << 31)),
    "short-column": bundle_with((COMPACT, [(5, b"app"), (1, b"\1\1"), (3, b"\7"), (6, b"\0")])),
    "unknown-name": bundle_with((COMPACT, [(1, b"\1"), (2, b"\0"), (3, b"\7"), (6, b"\5")])),
    "not-deflated": join([[(DEFLATED, b"nonsense")]]),
    "long-deflated": join([[(DEFLATED, zlib.compress(b"\n" + HUGE_LENGTH))]]),
}
CHANGES = (deflate, zstd, inflate, add_unknown, without_ends, remove_bundle, count_overrun,
           flag_loss, flag_drop, flag_error, count_discarded, wrap, refuse_waits, add_frequency,
           phone, one_period, clone_thread, only_stages)


def main(names):
    """Makes each change in turn. Damage goes in the middle, and its offset to standard error."""
    packets = split(sys.stdin.buffer.read())
    if names[0] in DAMAGE:
        head, tail = join(packets[:len(packets) // 2]), join(packets[len(packets) // 2:])
        print(len(head), file=sys.stderr)
        return head + DAMAGE[names[0]] + tail
    changes = {change.__name__.replace("_", "-"): change for change in CHANGES}
    for name in names:
        packets = changes[name](packets)
    return join(packets)


sys.stdout.buffer.write(main(sys.argv[1:]))
