"""Runs samples through aco-run, and our assembly for them through llvm-mc."""

import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from llvm_mc import MARKER_WORD, LlvmMc, to_bytes
from samples import Sample, Target

MARKER_IR = "s[93] = s_movk_i32 imm:0x5a5a"
SEPARATOR = "; -----\n"

# Bits that these instructions ignore. We fill them as Mesa does, and LLVM with zeros.
IGNORED_BITS = {
    r"s_(gl1_inv|dcache_inv|dcache_wb|memtime|memrealtime|get_waveid_in_workgroup)": 0xFE << 56,
    r"buffer_store_lds_dword|global_\w+_addtid": 0xFF << 32,
    r"v_pk_(?!fma|mad).*": 1 << 14,  # The opsel_hi of a third source.
}


def are_equivalent(name: str, ours: bytes, theirs: bytes) -> bool:
    ignored = next((bits for pattern, bits in IGNORED_BITS.items() if re.fullmatch(pattern, name)), 0)
    difference = int.from_bytes(ours, "little") ^ int.from_bytes(theirs, "little")
    return len(ours) == len(theirs) and difference & ~ignored == 0


def is_raw_data(line: str) -> bool:
    """What LLVM has no syntax for, we print as words. Those would compare equal and prove nothing."""
    return line.split()[0] == ".long"


def program_text(samples: Sequence[Sample]) -> str:
    """Each sample follows a marker."""
    label = "next:\ns_endpgm\n" if "Branch" in samples[-1].row.traits else ""
    return "".join(f"{MARKER_IR}\n{sample}\n" for sample in samples) + label


def ends_block(sample: Sample) -> bool:
    return "Branch" in sample.row.traits or "Terminator" in sample.row.traits


class Bench:
    """Our tools and LLVM's, set up for one target."""

    def __init__(self, aco_run: str, llvm_mc: str, target: Target) -> None:
        self.target = target
        self.aco_run = [aco_run, f"--gfx={target.chip}", f"--wave={target.wave}", "--start-before=emit"]
        self.llvm = LlvmMc(llvm_mc, target.llvm_name, target.wave)
        self.unspelled: list[Sample] = []  # Those that `compare` could not judge.

    def refusals(self, samples: Sequence[Sample]) -> dict[int, str]:
        """Why our parser, verifier or encoder refuses each sample that it does refuse."""
        programs = [program_text([sample]) + SEPARATOR for sample in samples]
        owners = [index for index, text in enumerate(programs) for _ in range(text.count("\n"))]
        command = [*self.aco_run, "--split-input-file", "--emit=none", "-"]
        text = "".join(programs).removesuffix(SEPARATOR)
        result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        errors = re.findall(r"^<stdin>:(\d+)(?::\d+)?: error: (.*)", result.stderr, re.MULTILINE)
        if result.returncode != (1 if errors else 0):
            raise RuntimeError(f"aco-run ended with {result.returncode}: {result.stderr[-1000:]}")
        return {owners[int(line) - 1]: message for line, message in reversed(errors)}

    def emit(self, text: str, kind: str) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "output")
            subprocess.run([*self.aco_run, f"--emit={kind}", "-o", output, "-"], input=text.encode(), check=True)
            return output.read_bytes()

    def assembly(self, samples: Sequence[Sample]) -> tuple[list[str], list[int]]:
        """Our assembly for the samples' program, and the index of each sample's line in it."""
        lines = self.emit(program_text(samples), "asm").decode().splitlines()
        return lines, [index + 1 for index, line in enumerate(lines) if "s_movk_i32 s93," in line]

    def decoding_faults(self, samples: Sequence[Sample], code: bytes) -> Iterator[str]:
        """The samples' code must decode to valid IR, whose text encodes to the same code."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "code.bin")
            path.write_bytes(code)
            decoded = subprocess.run([*self.aco_run, "--emit=ir", path], capture_output=True, check=False)
        encode = [*self.aco_run, "--emit=bin", "-"]
        again = subprocess.run(encode, input=decoded.stdout, capture_output=True, check=False)
        if decoded.returncode or again.returncode:
            yield "decoding fails: " + (decoded.stderr or again.stderr).decode()
            return
        marker = to_bytes([MARKER_WORD])
        for sample, before, after in zip(samples, code.split(marker)[1:], again.stdout.split(marker)[1:], strict=True):
            if before != after:
                yield f"'{sample}' is {before.hex(' ', -4)}, but {after.hex(' ', -4)} once decoded and encoded again"

    def compare_program(self, samples: Sequence[Sample]) -> Iterator[str]:
        lines, places = self.assembly(samples)
        errors = self.llvm.errors(lines)
        for index, message in errors.items():
            yield f"llvm-mc refuses '{lines[index].strip()}': {message}"
            lines[index] = ""
        marker = to_bytes([MARKER_WORD])
        code = self.emit(program_text(samples), "bin")
        yield from self.decoding_faults(samples, code)
        our_code = code.split(marker)[1:]
        their_code = self.llvm.assemble(lines).code.split(marker)[1:]
        for sample, place, ours, theirs in zip(samples, places, our_code, their_code, strict=True):
            if place in errors:
                continue
            if is_raw_data(lines[place]):
                self.unspelled.append(sample)
            elif ours != theirs and not are_equivalent(sample.row.name, ours, theirs):
                yield f"'{sample}' is {ours.hex(' ', -4)}, but '{lines[place].strip()}' is {theirs.hex(' ', -4)}"

    def compare(self, samples: Sequence[Sample], with_jumps: bool) -> Iterator[str]:
        """Where llvm-mc makes other bytes of our assembly than we do. A jump needs a run of its own."""
        yield from self.compare_program([sample for sample in samples if not ends_block(sample)])
        for sample in filter(ends_block, samples if with_jumps else ()):
            yield from self.compare_program([sample])

    def spellings(self, samples: Sequence[Sample]) -> list[tuple[Sample, str]]:
        """Each sample with its line of our assembly."""
        programs = [[sample for sample in samples if not ends_block(sample)], *([s] for s in samples if ends_block(s))]
        pairs: list[tuple[Sample, str]] = []
        for program in programs:
            lines, places = self.assembly(program)
            pairs += zip(program, (lines[place].strip() for place in places), strict=True)
        return pairs

    def accepted(self, samples: Sequence[Sample]) -> list[Sample]:
        refusals = self.refusals(samples)
        return [sample for index, sample in enumerate(samples) if index not in refusals]
