"""Print standard input as little-endian dwords, one to a line."""

import struct
import sys

for (word,) in struct.iter_unpack("<I", sys.stdin.buffer.read()):
    print(f"{word:08x}")
