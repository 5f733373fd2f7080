"""Usage: add-samples.py PATH BUILD-ID OFFSET [wine]

Adds samples to a simulated pipe-mode perf.data, on its way from standard input to standard output.
Each process maps the file, and each thread is sampled at that offset in it once a millisecond.
"""
import struct
import sys

COMM, SAMPLE, MMAP2, ATTRIBUTE, TRACING_DATA, ROUND = 3, 9, 10, 64, 66, 68
HAS_BUILD_ID, CALLCHAIN, RAW, USER_CONTEXT = 1 << 14, 1 << 5, 1 << 10, 2**64 - 512
BASE, ID, PAGE = 0x7f0000000000, 1 << 20, 4096
PATH, BUILD_ID, OFFSET = sys.argv[1].encode(), bytes.fromhex(sys.argv[2]), int(sys.argv[3], 16)


def record(kind, body, misc=0):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def clock_attribute(other):
    size, _, _, parts = struct.unpack_from("<IQQQ", other, 12)
    head = struct.pack("<IIQQQ", 1, size, 0, 10**6, parts & ~RAW | CALLCHAIN)
    return record(ATTRIBUTE, head + other[8 + len(head):8 + size] + struct.pack("<Q", ID))


def mapping(pid, start, length, path, build_id=b""):
    body = struct.pack("<IIQQQI20sII", pid, pid, start, length, 0, len(build_id), build_id, 5, 2)
    trailer = struct.pack("<IIQQQ", pid, pid, 0, 0, ID)
    return record(MMAP2, body + path + bytes(8 - len(path) % 8) + trailer,
                  HAS_BUILD_ID if build_id else 0)


def mappings(pid):
    if sys.argv[4:] == ["wine"]:
        return mapping(pid, BASE, PAGE, PATH) + mapping(pid, BASE + PAGE, 1 << 24, b"//anon")
    return mapping(pid, BASE, 1 << 24, PATH, BUILD_ID)


def sample(thread, time):
    """Without frame pointers, what follows the first address is garbage."""
    chain = struct.pack("<4Q", 3, USER_CONTEXT, BASE + OFFSET, BASE + 77)
    return record(SAMPLE, struct.pack("<QQIIQQQ", ID, BASE + OFFSET, *thread, time, 0, 1) + chain)


def add_samples(data):
    offset, threads, sampled_ns, newest_ns = 16, [], None, 0
    while offset < len(data):
        kind, _, size = struct.unpack_from("<IHH", data, offset)
        size += struct.unpack_from("<I", data, offset + 8)[0] if kind == TRACING_DATA else 0
        this = data[offset:offset + size]
        if offset == 16:
            yield clock_attribute(this)
        if kind == COMM:
            threads.append(struct.unpack_from("<II", this, 8))
            yield mappings(threads[-1][0])
        elif kind == SAMPLE:
            newest_ns = max(newest_ns, struct.unpack_from("<Q", this, 32)[0])
            sampled_ns = sampled_ns or newest_ns
        while kind == ROUND and sampled_ns and sampled_ns < newest_ns - 10**6:
            sampled_ns += 10**6
            yield from (sample(thread, sampled_ns) for thread in threads)
        yield this
        offset += size


recording = sys.stdin.buffer.read()
sys.stdout.buffer.write(recording[:16] + b"".join(add_samples(recording)))
