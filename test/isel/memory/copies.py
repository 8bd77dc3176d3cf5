"""Bytes arrive where they should, whatever the memory, size, alignment, write mask and form of address.

Each seeded shader copies values from one kind of memory to another. A model in bytes says what `out` must then hold.
"""

# RUN: %python %s 0 10 aco-run --gfx=all
# RUN: %python %s 10 13 aco-run --gfx=all -O0

import random
import re
import subprocess
import sys

COPIES = 12
# What the arguments add to an address in each of the two lanes.
OFFSETS = {"0": (0, 0), "%same": (256, 256), "%apart": (0, 256)}
SLOT = 512
CONSTANT_BYTES = 640


def source_byte(place: int) -> int:
    return (place * 7 + place // 251) % 256


def header() -> str:
    data = bytes(map(source_byte, range(CONSTANT_BYTES)))
    words = [data[i : i + 4][::-1].hex() for i in range(0, len(data), 4)]
    rows = "\n".join(f"[{4 * i:06}] {' '.join(words[i : i + 8])}" for i in range(0, len(words), 8))
    return f"""
.workgroup 2
.lds 32768
.scratch {COPIES * SLOT}
.buffer const source u8[9216] = index * 7 + index / 251
.buffer out u8[{COPIES * SLOT}] = 0
.arg s[0-1] = 0
.arg s[2-3] = address(source)
.arg s[4-7] = descriptor(source)
.arg s[8-11] = descriptor(out)
.arg s[12-13] = address(out)
.arg s[14] = address(source)
.arg s[15] = 256
.arg s[16] = 0
.arg v[0] = 256 * lane
decl_arg s[0-1] ring_offsets
decl_arg s2 64 %source_pointer
decl_arg s4 %source
decl_arg s4 %out
decl_arg s2 64 %out_pointer
decl_arg s1 push_constants %short_pointer
decl_arg s1 %same
decl_arg s1 scratch_offset
decl_arg v1 %apart
BODY
{rows}
"""


class Shader:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.expected = [0] * (COPIES * SLOT)
        for slot in range(COPIES):
            self.copy(slot * SLOT)

    def value(self, text: str, size: str = "") -> str:
        self.lines.append(f"{size} %v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def sum(self, offset: str, constant: int) -> str:
        return str(constant) if offset == "0" else self.value(f"iadd {offset}, {constant}")

    def with_base(self, offset: str, constant: int) -> tuple[str, int]:
        base = self.random.choice([0, constant, constant // 2])
        return self.sum(offset, constant - base), base

    def alignment(self, place: int) -> str:
        multiple = self.random.choice([1, 2, 4, 4, 8, 16, 16, 64])
        return f"align_mul={multiple}, align_offset={place % multiple}"

    def address(self, kind: str, buffer: str, offset: str, place: int) -> tuple[str, str]:
        """The sources and indices that reach `place` bytes past `offset`."""
        alignment = self.alignment(place)
        if kind in ("ubo", "ssbo"):
            return f"%{buffer}, {self.sum(offset, place)}", alignment
        if kind == "scratch":
            return self.sum(offset, place), alignment
        if kind == "smem_amd":
            pointer = self.random.choice(["%source_pointer", "%short_pointer"])
            return f"{pointer}, {self.sum(offset, place)}", alignment
        if kind == "global_amd":
            far = self.random.choice([0, 0, 3000, -3000, 1 << 24, -(1 << 24)])
            pointer = self.value(f"iadd %{buffer}_pointer, {-far}")
            if offset != "0" and self.random.random() < 0.5:
                pointer = self.value(f"iadd {pointer}, {self.value(f'u2u64 {offset}')}")
                offset = self.random.choice(["0", self.value(f"ushr {offset}, 9")])
            rest, base = self.with_base(offset, place)
            return f"{pointer}, {rest}", f"base={base + far}, {alignment}"
        rest, base = self.with_base(offset, place)
        if kind == "buffer_amd":
            offsets = f"0, {rest}" if offset != "%apart" and self.random.random() < 0.5 else f"{rest}, 0"
            return f"%{buffer}, {offsets}, 0", f"base={base}"
        return rest, f"base={base}, {alignment}"

    def place_in(self, kind: str, start: int, bits: int) -> int:
        """`*_buffer_amd` has no index for alignment, and needs that of a component."""
        unit = self.random.choice([bits // 8, 16] if kind in ("buffer_amd", "smem_amd") else [1, bits // 8, 4, 16])
        return start + self.random.randrange(0, 96, unit)

    def load(self, kind: str, size: str, offset: str, place: int) -> str:
        sources, indices = self.address(kind, "source", offset, place)
        if kind in ("ubo", "ssbo", "global_amd"):
            indices += ", access=" + self.random.choice(["none", "coherent", "readonly|smem-amd"])
        return self.value(f"@load_{kind} ({sources}) ({indices})", size)

    def store(self, kind: str, value: str, mask: int, offset: str, place: int) -> None:
        sources, indices = self.address(kind, "out", offset, place)
        self.lines.append(f"@store_{kind} ({value}, {sources}) (wrmask={mask}, {indices})")

    def copy(self, slot: int) -> None:
        choice = self.random.choice
        origin = choice(["ubo", "ssbo", "buffer_amd", "global_amd", "smem_amd", "push_constant", "constant"])
        bits = 32 if origin == "smem_amd" else choice([8, 16, 32, 64])
        components = choice([1, 2, 3, 4, 5, 8, 16])
        size = f"{bits}x{components}"
        read_offset = choice(["0", "%same"] if origin == "smem_amd" else list(OFFSETS))
        read_place = self.place_in(origin, 0 if origin == "constant" else choice([0, 960, 4032, 8192]), bits)
        value = self.load(origin, size, read_offset, read_place)

        mask = choice([2**components - 1, self.random.randrange(1, 2**components)])
        offsets = ["%apart"] if read_offset == "%apart" else list(OFFSETS)
        if stop := choice(["shared", "scratch", ""]):
            offset = choice(offsets)
            place = self.place_in(stop, slot + (choice([0, 20480]) if stop == "shared" else 0), bits)
            self.store(stop, value, mask, offset, place)
            value = self.load(stop, size, offset, place)
        destination = choice(["ssbo", "buffer_amd", "global_amd"])
        offset = choice(offsets)
        place = self.place_in(destination, slot, bits)
        self.store(destination, value, mask, offset, place)

        for read, written in zip(OFFSETS[read_offset], OFFSETS[offset], strict=True):
            for byte in range(components * bits // 8):
                if mask >> byte // (bits // 8) & 1:
                    self.expected[written + place + byte] = source_byte(read + read_place + byte)


def elements(text: str) -> list[int | None]:
    """Undoes the runs and ranges of a printed buffer."""
    found: list[int | None] = []
    for item in text.split(","):
        value, _, count = item.strip().partition(" x")
        first, _, last = value.partition("..")
        found += ([None] if "?" in value else list(range(int(first), int(last or first) + 1))) * int(count or 1)
    return found


def main() -> None:
    frame = header()
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        shader = Shader(seed)
        text = frame.replace("BODY", "\n".join(shader.lines))
        run = subprocess.run([*sys.argv[3:], "--exec", "-"], input=text, capture_output=True, text=True, check=False)
        results = re.findall(r"^out = (.*)", run.stdout, re.MULTILINE)
        if run.returncode or run.stderr or not results:
            sys.exit(f"{text}\nseed {seed} does not run:\n{run.stderr}")
        for number, result in enumerate(results):
            for place, (found, expected) in enumerate(zip(elements(result), shader.expected, strict=True)):
                if found != expected:
                    sys.exit(f"{text}\nseed {seed}, GPU {number}: byte {place} is {found}, not {expected}")


main()
