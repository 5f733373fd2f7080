#!/usr/bin/env python3
"""Changes the generator's trace.dat, from standard input to standard output.

Damage is reported by its offset, on standard error.
"""
import struct
import sys
import zlib

PAGE = 4096
CPUS = 4
MISSED, MISSED_COUNT_FOLLOWS = 1 << 31, 1 << 30


def option(number, body):
    return struct.pack("<HI", number, len(body)) + body


def padded(data):
    return data + bytes(-len(data) % PAGE)


def flyrecord(start, cpus, after=b""):
    """The list of the CPUs and their pages, for the offset `start` of a file."""
    table, offset = b"flyrecord\0", len(padded(bytes(start + 10 + 16 * CPUS + len(after))))
    for pages in cpus:
        table += struct.pack("<QQ", offset, len(pages))
        offset += len(pages)
    return padded(bytes(start) + table + after)[start:] + b"".join(cpus)


def build(head, cpus, options=b"", after=b""):
    head += b"options  \0" + options + b"\0\0"
    return head + flyrecord(len(head), cpus, after)


def instance(head, cpus):
    """Every other CPU is recorded in an instance."""
    def top(offset):
        return build(head, [pages * (cpu % 2) for cpu, pages in enumerate(cpus)],
                     option(3, struct.pack("<Q", offset) + b"gpu\0"))
    size = len(top(0))
    return top(size) + flyrecord(size, [pages * (1 - cpu % 2) for cpu, pages in enumerate(cpus)])


def block(data):
    packed = zlib.compress(data)
    return struct.pack("<II", len(packed), len(data)) + packed


def with_zlib(head, cpus):
    """Version 7. Debian's trace-cmd can write it only with zstd."""
    def section(number, body, flags=1):
        return struct.pack("<HHIQ", number, flags, 0, len(body)) + body

    names_at = head.rindex(b"\n" + bytes(8)) + 9
    formats_at = head.index(b"# compressed entry header\n") + 26 + 4
    data = head[:10] + b"7\0" + head[12:18] + b"zlib\0" + b"1\0"
    body, options = bytes(8), b""
    for number, part in ((16, head[18:formats_at - 4]), (18, head[formats_at:names_at - 8]),
                         (21, head[names_at:-4])):
        options += option(number, struct.pack("<Q", len(data + body)))
        body += section(number, block(part))
    buffer = struct.pack("<Q", len(data + body)) + b"\0mono\0" + struct.pack("<II", PAGE, CPUS)
    body += section(3, b"")
    for cpu, pages in enumerate(cpus):
        chunks = [block(pages[at:at + 3 * PAGE]) for at in range(0, len(pages), 3 * PAGE)]
        buffer += struct.pack("<IQQ", cpu, len(data + body), sum(map(len, chunks)))
        body += struct.pack("<I", len(chunks)) + b"".join(chunks)
    options += option(3, buffer) + option(0, bytes(8))
    return data + struct.pack("<Q", len(data + body)) + body[8:] + section(0, options, flags=0)


def lose(head, cpus, page):
    """Takes a page out of the first CPU's, and has the next say that 42 events were missed."""
    del cpus[0][page * PAGE:(page + 1) * PAGE]
    length, = struct.unpack_from("<Q", cpus[0], page * PAGE + 8)
    struct.pack_into("<Q", cpus[0], page * PAGE + 8, length | MISSED | MISSED_COUNT_FOLLOWS)
    struct.pack_into("<Q", cpus[0], page * PAGE + 16 + length, 42)
    return build(head, cpus)


def spoil(head, cpus, at, data):
    """In the second page of the first CPU."""
    cpus[0][PAGE + at:PAGE + at + len(data)] = data
    spoilt = build(head, cpus)
    print(len(spoilt) - sum(map(len, cpus)) + PAGE, file=sys.stderr)
    return spoilt


def clock(head, cpus, name, options=b""):
    text = f"local [{name}] mono\n".encode()
    return build(head, cpus, option(4, b"") + options, struct.pack("<Q", len(text)) + text)


def tai(head, cpus):
    """Adds 3 << 59 to the times, and starts each page that has room with an absolute time stamp."""
    for pages in cpus:
        for at in range(0, len(pages), PAGE):
            time, length = struct.unpack_from("<QQ", pages, at)
            stamp = struct.pack("<II", 31 | time % (1 << 27) << 5, time >> 27)
            stamp *= length + 24 <= PAGE
            header = struct.pack("<QQ", time + (3 << 59), length + len(stamp))
            pages[at:at + PAGE] = (header + stamp + pages[at + 16:at + PAGE])[:PAGE]
    return clock(head, cpus, "tai")


CHANGES = {
    "tai": tai,
    "instance": instance,
    "zlib": with_zlib,
    "lose": lambda *parts: lose(*parts, 2),
    "overrun": lambda *parts: lose(*parts, 0),
    "long-page": lambda *parts: spoil(*parts, 8, struct.pack("<Q", PAGE)),
    "long-record": lambda *parts: spoil(*parts, 16, struct.pack("<II", 0, 5000)),
    "endless-padding": lambda *parts: spoil(*parts, 16, struct.pack("<Ii", 29 | 32, -4)),
    "early-page": lambda *parts: spoil(*parts, 0, bytes(8)),
    "counter": lambda *parts: clock(*parts, "counter"),
    "tsc": lambda *parts: clock(*parts, "x86-tsc", option(14, struct.pack("<IIQ", 8, 2, 0))),
    "offset": lambda *parts: build(*parts, option(7, b"-1000\0")),
    "uname": lambda *parts: build(*parts, option(5, b"Linux host 6.18.0 x86_64\0")),
    "tgids": lambda *parts: build(*parts, option(32, sys.argv[2].encode())),
}


def main():
    data = sys.stdin.buffer.read()
    head = data[:data.index(b"options  \0")]
    extents = struct.iter_unpack("<QQ", data[data.index(b"flyrecord\0") + 10:][:16 * CPUS])
    cpus = [bytearray(data[offset:offset + size]) for offset, size in extents]
    sys.stdout.buffer.write(CHANGES[sys.argv[1]](head, cpus))


main()
