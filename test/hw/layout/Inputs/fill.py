"""Copies a test to standard output, with each `FILL N` line replaced by N one-dword instructions.

`FILL N: A | B` repeats the instructions A and B instead, and `MARK N` becomes the marker that trace.py looks for.
"""

import re
import sys
from pathlib import Path

FILLER = "v[0] = v_mov_b32 v[1]"


def expand(line: str) -> str:
    if mark := re.fullmatch(r"\s*MARK (\d+)", line):
        return f"s[0] = s_movk_i32 imm:{mark[1]}\n"
    if fill := re.fullmatch(r"\s*FILL (\d+)(?:: (.*))?", line):
        return "".join(f"{each.strip()}\n" for each in (fill[2] or FILLER).split("|")) * int(fill[1])
    return line + "\n"


if __name__ == "__main__":
    sys.stdout.writelines(expand(line) for line in Path(sys.argv[1]).read_text().splitlines())
