"""Usage: compare.py CLANG FOLDER CHIP... -- COMMAND...

Compiles kernels.cl for the host and for each chip into FOLDER, runs the chip's code with COMMAND, which is aco-run,
and compares every word of the results.
"""

import ctypes
import itertools
import random
import re
import struct
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

SOURCES = Path(__file__).resolve().parent
COMMON_FLAGS = ["-Werror", "-ffp-contract=off", "-fno-strict-aliasing"]
HOST_FLAGS = ["-shared", "-fPIC", "-Xclang", "-ffloat16-excess-precision=none", "-lm"]
GPU_FLAGS = ["-target", "amdgcn-mesa-mesa3d", "-nogpulib", "-O2", "-c", "-cl-std=CL2.0"]
GPU_FLAGS += ["-cl-fp32-correctly-rounded-divide-sqrt", "-Xclang", "-fdenormal-fp-math-f32=ieee"]
GPU_FLAGS += ["-mllvm", "-amdgpu-internalize-symbols"]  # Drops the copy of each kernel that others could call.

# As in prelude.h.
GROUP_SIZE, GROUP_COUNT, SLOTS = 96, 2, 8
INVOCATIONS = GROUP_SIZE * GROUP_COUNT
INPUT = struct.Struct("<6Q6I4H")

# The SGPRs that a kernel may ask for, in the order of their bits in its header and of their places.
SCRATCH_DESCRIPTOR = f"0, 0, -1, {1 << 23}"
USER_SGPRS = [(4, SCRATCH_DESCRIPTOR), (2, "?"), (2, "?"), (2, "address(arguments)"), (2, "?"), (2, "0"), (1, "?")]
SYSTEM_SGPRS = [(7, "group_x"), (8, "group_y"), (9, "group_z"), (10, "?"), (0, "0")]


def some_integer(rng: random.Random, bits: int) -> int:
    edge = (1 << rng.choice([0, 7, 15, 16, 23, 31, bits - 1, bits])) + rng.choice([-1, 0, 1])
    short = rng.getrandbits(rng.randrange(1, bits))
    return rng.choice([edge, short, -short, rng.randrange(-3, 4), rng.getrandbits(bits)]) % (1 << bits)


def some_float(rng: random.Random, exponent_bits: int, fraction_bits: int) -> int:
    """Ordinary numbers, but often ties, denormals, the largest, infinities and NaNs."""
    top = (1 << exponent_bits) - 1
    near_one = top // 2 + rng.randrange(-3, 6)
    integral = min(top // 2 + rng.randrange(66), top - 1)
    exponent = rng.choice(
        [near_one, near_one, near_one, integral, rng.randrange(top), rng.choice([0, 1, top - 1, top])]
    )
    dropped = rng.choice([0, 0, 0, fraction_bits, rng.randrange(fraction_bits), fraction_bits - 3])
    fraction = rng.getrandbits(fraction_bits) >> dropped << dropped
    if exponent == top and fraction:  # C libraries disagree on signalling NaNs.
        fraction |= 1 << fraction_bits - 1
    return (rng.getrandbits(1) << exponent_bits | exponent) << fraction_bits | fraction


def some_floats(rng: random.Random, count: int, exponent_bits: int, fraction_bits: int) -> list[int]:
    values = [some_float(rng, exponent_bits, fraction_bits) for _ in range(count)]
    kind = rng.randrange(12)
    if kind == 0:
        values[1] = values[0]
    if kind == 1:  # A quotient that is barely a denormal, where rounding twice would show.
        values[0] = (2 << fraction_bits) + rng.getrandbits(fraction_bits)
        values[1] = ((1 << exponent_bits - 1) + 1 << fraction_bits) + rng.getrandbits(fraction_bits)
    return values


def make_inputs() -> bytes:
    rng = random.Random(1)
    return b"".join(
        INPUT.pack(
            *(some_integer(rng, 64) for _ in range(3)),
            *some_floats(rng, 3, 11, 52),
            *(some_integer(rng, 32) for _ in range(3)),
            *some_floats(rng, 3, 8, 23),
            *some_floats(rng, 4, 5, 10),
        )
        for _ in range(INVOCATIONS)
    )


def run_on_host(library: ctypes.CDLL, kernel: str, inputs: bytes) -> list[int]:
    results = (ctypes.c_uint64 * (INVOCATIONS * SLOTS))()
    library.dispatch(library[kernel], results, ctypes.create_string_buffer(inputs))
    return list(results)


def kernel_headers(elf: bytes) -> Iterator[tuple[str, bytes]]:
    """Each kernel's name, and the amd_kernel_code_t before its code."""
    symbol_table, kernel_symbol = 2, 10
    (start,), (count,) = struct.unpack_from("<Q", elf, 40), struct.unpack_from("<H", elf, 60)
    sections = [struct.unpack_from("<4xI16xQQI", elf, start + 64 * index) for index in range(count)]
    _, offset, size, strings = next(section for section in sections if section[0] == symbol_table)
    for name, info, section, place in struct.iter_unpack("<IBxHQ8x", elf[offset : offset + size]):
        if info % 16 == kernel_symbol:
            name += sections[strings][1]
            place += sections[section][1]
            yield elf[name : elf.index(0, name)].decode(), elf[place : place + 256]


def argument_directives(header: bytes, chip: str) -> str:
    resources, properties = struct.unpack_from("<II", header, 52)
    lines = [".arg v[0] = local_x"]
    number = 0
    for bit, (size, value) in enumerate(USER_SGPRS):
        if properties >> bit & 1:
            lines.append(f".arg s[{number}-{number + size - 1}] = {value}")
            number += size
    system = [value for bit, value in SYSTEM_SGPRS if resources >> bit & 1]
    lines += [f".arg s[{place}] = {value}" for place, value in enumerate(system, resources >> 1 & 31)]
    if chip.startswith("gfx12"):  # There the workgroup's id is in ttmp9.
        lines.append(".arg s[117] = group_x")
    return "\n".join(lines)


def memory_directives(inputs: bytes) -> str:
    words = ", ".join(hex(word) for (word,) in struct.iter_unpack("<Q", inputs))
    return f""".workgroup {GROUP_SIZE}
.dispatch {GROUP_COUNT}
.buffer const in b64 = {words}
.buffer out b64[{INVOCATIONS * SLOTS}] = 0
.buffer const arguments b64 = address(out), address(in)
"""


def read_results(line: str) -> Iterator[str]:
    for item in line.removeprefix("out = ").split(", "):
        value, _, count = item.partition(" x")
        yield from [value] * int(count or 1)


def run_in_emulator(command: list[str], code: Path, chip: str, inputs: bytes) -> Iterator[tuple[str, list[str]]]:
    """Runs all kernels that take their arguments alike at once."""
    batches = defaultdict(list)
    for kernel, header in kernel_headers(code.read_bytes()):
        batches[argument_directives(header, chip)].append(kernel)
    listing = subprocess.check_output([*command, "--list-shaders", str(code)], text=True)
    numbers = {name: number for number, name in re.findall(r"^(\d+) .*name=(\w+)", listing, re.M)}
    for arguments, kernels in batches.items():
        directives = code.with_suffix(".inputs")
        directives.write_text(memory_directives(inputs) + arguments)
        run = [*command, f"--exec-inputs={directives}", f"--shader=name=({'|'.join(kernels)}) ", str(code)]
        output = subprocess.run(run, stdout=subprocess.PIPE, text=True, check=False).stdout
        results = dict(re.findall(r"^; gfx=.* shader=(\d+)\n(out = .*)", output, re.M))
        for kernel in kernels:
            yield kernel, list(read_results(results.get(numbers[kernel], "") if len(kernels) > 1 else output.strip()))


def describe_difference(wanted: list[int], found: list[str], inputs: bytes) -> str | None:
    if len(found) != len(wanted):
        return "it did not run to its end"
    wrong = [place for place, word in enumerate(wanted) if f"{word:#018x}" != found[place]]
    if not wrong:
        return None
    row, slot = divmod(wrong[0], SLOTS)
    fields = zip("ABCXYZabcxyzpqrs", INPUT.unpack_from(inputs, row * INPUT.size), strict=True)
    return (
        f"{len(wrong)} words differ; slot {slot} of row {row} is {found[wrong[0]]}, not {wanted[wrong[0]]:#018x}\n  "
        + " ".join(f"{name}={value:#x}" for name, value in fields)
    )


def main() -> int:
    clang, folder_name, *chips = itertools.takewhile(lambda argument: argument != "--", sys.argv[1:])
    command = sys.argv[sys.argv.index("--") + 1 :]
    folder = Path(folder_name).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run([clang, *COMMON_FLAGS, SOURCES / "host.c", *HOST_FLAGS, "-o", folder / "host.so"], check=True)
    library = ctypes.CDLL(str(folder / "host.so"))
    inputs = make_inputs()

    wanted: dict[str, list[int]] = {}
    failures = 0
    for chip in chips:
        code = folder / f"{chip}.o"
        subprocess.run(
            [clang, *COMMON_FLAGS, *GPU_FLAGS, f"-mcpu={chip}", SOURCES / "kernels.cl", "-o", code], check=True
        )
        agreeing = 0
        for kernel, found in run_in_emulator(command, code, chip, inputs):
            if kernel not in wanted:
                wanted[kernel] = run_on_host(library, kernel, inputs)
            difference = describe_difference(wanted[kernel], found, inputs)
            if difference:
                print(f"{chip}: {kernel}: {difference}")
            failures += bool(difference)
            agreeing += not difference
        print(f"{chip}: {agreeing} kernels agree")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
