"""Changes a pipe-mode perf.data on its way from standard input to standard output."""
import pathlib
import re
import struct
import subprocess
import sys

LOST, COMM, FORK, SAMPLE, LOST_SAMPLES = 2, 3, 7, 9, 13
ATTRIBUTE, TRACING_DATA, ROUND, COMPRESSED, COMPRESSED_PADDED = 64, 66, 68, 81, 83


def record(kind, body, misc=0):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def kind_of(data):
    return struct.unpack_from("<I", data)[0]


def split(data):
    records, offset = [], 16
    while offset < len(data):
        kind, _, size = struct.unpack_from("<IHH", data, offset)
        if kind == TRACING_DATA:
            size += struct.unpack_from("<I", data, offset + 8)[0]
        records.append(data[offset:offset + size])
        offset += size
    return records


def compress(records, padded=False):
    """One zstd stream runs through the records, so inner records straddle them."""
    head = [r for r in records if kind_of(r) in (ATTRIBUTE, TRACING_DATA)]
    body = b"".join(r for r in records if r not in head)
    packed = subprocess.run(["zstd", "-c"], input=body, capture_output=True, check=True).stdout
    for part in (packed[i:i + 1001] for i in range(0, len(packed), 1001)):
        sized = struct.pack("<Q", len(part)) + part + bytes(-len(part) % 8)
        head.append(record(COMPRESSED_PADDED, sized) if padded else record(COMPRESSED, part))
    return head


def widen(data):
    if kind_of(data) != ATTRIBUTE:
        return data
    size = struct.unpack_from("<I", data, 12)[0]
    attribute = data[8:12] + struct.pack("<I", size + 64) + data[16:8 + size] + b"\1" * 64
    return record(ATTRIBUTE, attribute + data[8 + size:])


def trailer_of(comm):
    return comm[16 + (comm.index(0, 16) - 16) // 8 * 8 + 8:]


def fork(data):
    """Names a made-up parent instead, which then forks the thread."""
    if kind_of(data) != COMM:
        return data
    pid, tid = struct.unpack_from("<II", data, 8)
    parent = data[:12] + struct.pack("<I", tid + 1000000) + data[16:]
    ids = struct.pack("<IIIIQ", pid, pid, tid, tid + 1000000, 0)
    return parent + record(FORK, ids + trailer_of(data))


def lose(records):
    trailer = trailer_of(next(r for r in records if kind_of(r) == COMM))
    middle = len(records) // 2
    return (records[:middle] + [record(LOST, struct.pack("<QQ", 0, 42) + trailer)]
            + records[middle:] + [record(LOST_SAMPLES, struct.pack("<Q", 42) + trailer)])


def drop_by_filter(records):
    trailer = trailer_of(next(r for r in records if kind_of(r) == COMM))
    return records + [record(LOST_SAMPLES, struct.pack("<Q", 42) + trailer, misc=1 << 15)]


def cut_in_round(records):
    return records[:max(i for i, r in enumerate(records) if kind_of(r) == SAMPLE)]


def damage(records, change):
    """Changes the hundredth sample, and prints its offset on standard error."""
    index = [i for i, r in enumerate(records) if kind_of(r) == SAMPLE][100]
    print(16 + sum(map(len, records[:index])), file=sys.stderr)
    return records[:index] + [change(records[index])] + records[index + 1:]


def enlarge_raw(sample):
    at = next(i for i in range(8, len(sample), 8)
              if struct.unpack_from("<I", sample, i)[0] == len(sample) - i - 4)
    return sample[:at] + b"\xff" * 4 + sample[at + 4:]


def extract_tracefs(records):
    data = next(r for r in records if kind_of(r) == TRACING_DATA)
    for text in re.finditer(rb"name: (\w+)\nID: .*?\nprint fmt: [^\n]*\n", data, re.S):
        name = text[1].decode()
        system = "dma_fence" if "fence" in name else name.partition("_")[0]
        folder = pathlib.Path("tracefs/events", system, name)
        folder.mkdir(parents=True)
        (folder / "format").write_bytes(text[0])
    return records


def name_kernel(records):
    return [struct.pack("<IHHQI12s", 80, 0, 32, 4, 12, b"6.18.0")] + records


CHANGES = {
    "compress": compress,
    "compress-padded": lambda records: compress(records, padded=True),
    "widen-attributes": lambda records: map(widen, records),
    "no-rounds": lambda records: [r for r in records if kind_of(r) != ROUND],
    "fork": lambda records: map(fork, records),
    "lose": lose,
    "name-kernel": name_kernel,
    "filter": drop_by_filter,
    "cut-in-round": cut_in_round,
    "zero-size": lambda records: damage(records, lambda r: r[:6] + bytes(2) + r[8:]),
    "huge-raw": lambda records: damage(records, enlarge_raw),
    "unknown-id": lambda records: damage(records, lambda r: r[:8] + b"\xee" * 48 + r[56:]),
    "extract-tracefs": extract_tracefs,
}

if __name__ == "__main__":
    recording = sys.stdin.buffer.read()
    sys.stdout.buffer.write(recording[:16] + b"".join(CHANGES[sys.argv[1]](split(recording))))
