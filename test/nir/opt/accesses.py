"""Joining, shrinking and moving accesses changes no byte, however loads and stores overlap.

Each seeded shader loads and stores around a few places. It runs as it is, and again after the passes.
"""

# RUN: %python %s 0 12 aco-run

import collections
import random
import re
import subprocess
import sys
from collections.abc import Callable

PASSES = "nir-shrink-loads,nir-vectorize,nir-sink,nir-move"
HEADER = """
.workgroup 1
.lds 4096
.scratch 256
.buffer data u8[192] = index * 7 + 3
.buffer const fixed u8[4096] = index * 5 + index / 251
.arg s[0-1] = 0
.arg s[4-7] = descriptor(data)
.arg s[8-11] = descriptor(data)
.arg s[12-15] = descriptor(fixed)
.arg s[16] = address(fixed)
.arg s[17] = 0
.arg s[18] = 1
.arg v[0] = 1
decl_arg s[0-1] ring_offsets
decl_arg s4 %data
decl_arg s4 %alias
decl_arg s4 %fixed
decl_arg s1 push_constants
decl_arg s1 scratch_offset
decl_arg s1 %same
decl_arg v1 %apart
"""
# A load, a store, and the descriptor.
SPACES = [
    ("load_ssbo", "store_ssbo", "%data, "),
    ("load_ssbo", "store_ssbo", "%alias, "),
    ("load_shared", "store_shared", ""),
    ("load_shared", "store_shared", ""),
    ("load_scratch", "store_scratch", ""),
    ("load_ubo", None, "%fixed, "),
    ("load_push_constant", None, ""),
]


class Shader:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.each_private_place(lambda space, at: f"@store_{space} (({at}, {at + 1}, {at + 2}, {at + 3}), {at})")
        for _ in range(14):
            self.burst()
        self.each_private_place(lambda space, at: f"32x4 %{space}{at} = @load_{space} ({at})")
        self.each_private_place(lambda space, at: f"@unit_test_amd (%{space}{at})")

    def each_private_place(self, line: Callable[[str, int], str]) -> None:
        self.lines += [line(space, at) for space in ("shared", "scratch") for at in range(0, 160, 16)]

    def value(self, text: str, size: str = "") -> str:
        self.lines.append(f"{size} %v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def offset(self, index: str, place: int) -> str:
        """Each index is 1, and so every form gives 32 more than the place."""
        if index == "none":
            return str(32 + place)
        if self.random.random() < 0.3:
            index, place = self.value(f"iadd {index}, 2"), place - 64
            return self.value(f"iadd {self.value(f'imul {index}, 32')}, {place}")
        return self.value(f"iadd {self.value(f'ishl {index}, 5')}, {place}")

    def burst(self) -> None:
        pick = self.random.choice
        spaces = [(pick(SPACES), pick(["none", "%same", "%apart"])) for _ in range(2)]
        sizes = pick([[8], [16], [32], [32], [32, 64], [8, 16, 32]])
        store_share = pick([0, 0.4, 0.4, 1])
        place = 0
        for _ in range(10):
            (load, store, descriptor), index = spaces[self.random.random() < 0.15]
            bits, count = pick(sizes), pick([1, 1, 1, 2, 3, 4])
            if place > 64 or self.random.random() < 0.4:
                place = self.random.randrange(40)
            place -= place % (bits // 8)
            where = f"{descriptor}{self.offset(index, place)}) (align_mul=8, align_offset={place % 8})"
            if store and self.random.random() < store_share:
                parts = ", ".join(f"{self.random.getrandbits(bits - 1)}:{bits}" for _ in range(count))
                self.lines.append(f"@{store} ({f'({parts})' if count > 1 else parts}, {where}")
            else:
                self.show(self.value(f"@{load} ({where}", f"{bits}x{count}"), count)
            place += bits // 8 * count

    def show(self, loaded: str, count: int) -> None:
        for component in "xyzw"[:count]:
            if self.random.random() < 0.8:
                self.lines.append(f"@unit_test_amd ({self.value(f'u2u64 {loaded}.{component}')})")


def run(command: list[str], text: str) -> subprocess.CompletedProcess:
    result = subprocess.run([*command, "-"], input=text, capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(f"{text}\n{result.stderr}")
    return result


def values(command: list[str], text: str) -> list[str]:
    return [
        line.partition(" = ")[2] for line in run([*command, "--stop-after=isel", "--exec"], text).stdout.splitlines()
    ]


def main() -> None:
    applied: collections.Counter[str] = collections.Counter()
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        command = [*sys.argv[3:], f"--gfx={['gfx6', 'gfx9', 'gfx11'][seed % 3]}"]
        lines = Shader(seed).lines
        # A sink is a fence, so all of them go last.
        text = HEADER + "\n".join(sorted(lines, key=lambda line: line.startswith("@unit_test")))
        changed = run([*command, f"--run-pass={PASSES}", "--remarks"], text)
        applied.update(re.findall(r"applied (\S+)", changed.stderr))
        wanted = values(command, text)
        assert wanted and "?" not in "".join(wanted), f"seed {seed} shows undefined values"
        assert values(command, changed.stdout) == wanted, f"seed {seed} differs"
    for rule in ("loads", "stores", "shared-pair", "share-offset"):
        assert applied[f"vectorize/{rule}"], f"no shader reaches {rule}"
    assert applied["shrink-loads/load"]


main()
