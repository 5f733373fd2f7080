#!/usr/bin/env python3
"""Gives the later half of the graphics ring's fences to amdgpu's user queues, in a binary trace."""
import re
import struct
import sys

OLD, NEW = b"drm_sched\0gfx_0.0.0\0", b"amdgpu_userq_fence\0"

# The places of the two names come first, and then the context and the seqno.
FIELDS_BYTES = 16

data = bytearray(sys.stdin.buffer.read())
places = [match.start() for match in re.finditer(re.escape(OLD), data)]
for at in places[len(places) // 2:]:
    data[at:at + len(NEW)] = NEW
    struct.pack_into("<H", data, at - FIELDS_BYTES + 2, len(NEW))
sys.stdout.buffer.write(data)
