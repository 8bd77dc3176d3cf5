"""A vertex prolog gives what a model computes from random bytes, for every format at every alignment."""

# RUN: %python %s gfx6,gfx7,gfx8,stoney,gfx9
# RUN: %python %s gfx10,gfx10.3,gfx11,gfx11.5,gfx12

import math
import random
import re
import struct
import subprocess
import sys

FIXED = ["unorm", "snorm", "uscaled", "sscaled", "uint", "sint"]
FAMILIES = [
    ("r8 r8g8 r8g8b8 b8g8r8 r8g8b8a8 b8g8r8a8 r10g10b10a2 b10g10r10a2", FIXED),
    ("r16 r16g16 r16g16b16 r16g16b16a16", [*FIXED, "float"]),
    ("r32 r32g32 r32g32b32 r32g32b32a32 r64 r64g64 r64g64b64 r64g64b64a64", ["uint", "sint", "float"]),
    ("r11g11b10", ["float"]),
    ("a8", ["unorm"]),
]
FORMATS = [(layout, kind) for layouts, kinds in FAMILIES for layout in layouts.split() for kind in kinds]
DATA = random.Random(1).randbytes(48)


def convert(field, bits, kind):
    """An int stands for exact bits."""
    if kind in ("snorm", "sscaled", "sint") and field >> (bits - 1):
        field -= 1 << bits
    if kind in ("uint", "sint") or bits == 32:
        return field & 0xFFFFFFFF
    if kind == "float":
        return struct.unpack("<e", struct.pack("<H", field << max(15 - bits, 0)))[0]
    if kind == "unorm":
        return field / (2**bits - 1)
    return max(field / (2 ** (bits - 1) - 1), -1.0) if kind == "snorm" else float(field)


def model(layout, kind, offset):
    element = int.from_bytes(DATA[offset:], "little")
    channels = re.findall(r"(\D)(\d+)", layout)
    if channels[0][1] == "64":
        return [element >> 32 * i & 0xFFFFFFFF for i in range(2 * len(channels))]
    components = [0, 0, 0, 1 if kind in ("uint", "sint") else 1.0]
    for letter, bits in channels:
        element, field = divmod(element, 1 << int(bits))
        components["rgba".index(letter)] = convert(field, int(bits), kind)
    return components


def agrees(dword, wanted):
    if isinstance(wanted, int):
        return dword == wanted
    value = struct.unpack("<f", struct.pack("<I", dword))[0]
    return math.isnan(value) if math.isnan(wanted) else math.isclose(value, wanted, rel_tol=2**-22)


def program(cases):
    """The offset is the alignment, so that the address has no more than it claims."""
    attributes, arguments = [], []
    for i, (layout, kind, offset) in enumerate(cases):
        registers = f"v[{8 * i}-{8 * i + len(model(layout, kind, offset)) - 1}]"
        attributes.append(f"attribute {registers} format:{layout}_{kind} offset:{offset} alignment:{offset}\n")
        arguments.append(f"%a{i}:{registers}")
    return f""".version 1
.part vertex_prolog
vertex_buffers s[0]
merged_wave_info s[1]
vertex_id v[0]
{"".join(attributes)}
.version 1
.stage VS
.workgroup 1
.buffer const data u8 = {", ".join(map(str, DATA))}
.buffer const table u32 = descriptor(data, {len(DATA)})
.arg s[0-1] = address(table), 1
.arg v[0] = 0
.print u32
{", ".join(arguments)} = p_startpgm
p_unit_test {", ".join(f"%a{i}" for i in range(len(cases)))}
"""


gpus = sys.argv[1]
all_cases = [(layout, kind, offset) for layout, kind in FORMATS for offset in (1, 2, 4)]
for first in range(0, len(all_cases), 16):
    cases = all_cases[first : first + 16]
    command = ["aco-run", "--verify-each", "--join", "--exec", f"--gfx={gpus}", "-"]
    output = subprocess.run(command, input=program(cases), text=True, stdout=subprocess.PIPE, check=True).stdout
    results = re.findall(r"%a(\d+) = \((.*)\)", output)
    assert len(results) == len(cases) * len(gpus.split(",")), output
    for number, text in results:
        case = cases[int(number)]
        pairs = zip(map(int, text.split(", ")), model(*case), strict=True)
        assert all(agrees(*pair) for pair in pairs), f"{case}: {text}, not {model(*case)}"
