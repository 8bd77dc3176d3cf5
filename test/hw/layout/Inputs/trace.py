"""Reads machine code from standard input, and prints where execution goes from each marker.

The argument is the GPU's generation. All instructions must be one dword long. A line such as

    mark 1: 500 fillers, branch to mark 3, mark 2

is the same however many `s_branch` hops and nops lie on the way. The last line counts branches with offset 0x3f.
"""

import struct
import sys

FILLER = 0x7E000301  # v_mov_b32 v0, v1
MARKER = 0xB000  # The high half of s_movk_i32 s0
SOPP = 0xBF80


class Code:
    def __init__(self, data: bytes, generation: str) -> None:
        self.words: tuple[int, ...] = struct.unpack(f"<{len(data) // 4}I", data)
        renumbered = generation.startswith(("gfx11", "gfx12"))
        self.end = SOPP | (0x30 if renumbered else 1)
        self.jump = SOPP | (0x20 if renumbered else 2)
        self.conditional = range(SOPP | 0x21, SOPP | 0x27) if renumbered else range(SOPP | 4, SOPP | 10)

    def target(self, address: int) -> int:
        return address + 1 + ((self.words[address] & 0xFFFF) ^ 0x8000) - 0x8000

    def walk(self, address: int) -> str:
        """What happens from here to the next marker."""
        fillers = 0
        events: list[str] = []
        for _ in self.words:
            word = self.words[address]
            kind = word >> 16
            if kind in (MARKER, self.end):
                events.append(f"mark {word & 0xFFFF}" if kind == MARKER else "end")
                return ", ".join(([f"{fillers} fillers"] if fillers else []) + events)
            if kind in self.conditional:
                events.append(f"branch to {self.walk(self.target(address))}")
            fillers += word == FILLER
            address = self.target(address) if kind == self.jump else address + 1
        return "endless"


def main() -> None:
    code = Code(sys.stdin.buffer.read(), sys.argv[1])
    faulty = 0
    for address, word in enumerate(code.words):
        if word >> 16 == MARKER:
            print(f"mark {word & 0xFFFF}: {code.walk(address + 1)}")
        faulty += (word >> 16 == code.jump or word >> 16 in code.conditional) and word & 0xFFFF == 0x3F
    print(f"offset 0x3f: {faulty}")


if __name__ == "__main__":
    main()
