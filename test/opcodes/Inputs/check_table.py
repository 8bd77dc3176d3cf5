"""Holds the opcode and chip tables against llvm-mc. docs/opcodes.md says what each check demands."""

import argparse
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bench import Bench
from llvm_mc import Elf, all_mnemonics, mnemonic_of
from opcode_space import probes
from samples import SHORT_FORMATS, Sample, Target, other_forms, plain_sample

from opcode_table import Row, read_table

# Mnemonics that LLVM keeps, on chips that lack their row, as another name for a different row.
BORROWED_MNEMONICS = {
    "v_mul_lo_i32": "v_mul_lo_u32",
    "v_dot4_i32_i8": "v_dot4_i32_iu8",
    "v_dot8_i32_i4": "v_dot8_i32_iu4",
    "ds_bvh_stack_rtn_b32": "ds_bvh_stack_push4_pop1_rtn_b32",
}

# Forms that LLVM assembles on some generations, though the hardware gives them no meaning.
LAX_FORMS = {
    "Clamp": r"v_align(bit|byte)_b32|v_(mul_lo|lshlrev|lshrrev|ashrrev|min|max)_.16_e64",
    "Dpp": r"v_cvt_f64_.32|v_nop",
}


@dataclass
class Setting:
    aco_run: str
    llvm_mc: str
    rows: list[Row]

    def bench(self, target: Target) -> Bench:
        return Bench(self.aco_run, self.llvm_mc, target)

    def chips(self) -> list[Target]:
        listing = subprocess.run([self.aco_run, "--list-gpus"], capture_output=True, text=True, check=True).stdout
        found = re.findall(r"^(\w+) +(gfx\w+) +gfx([\d.]+)", listing, re.MULTILINE)
        return [Target(*columns) for columns in found]

    def levels(self) -> list[Target]:
        """The chip of each generation that has the most rows."""
        richest = {"9": "vega20", "10": "navi14"}
        return list(
            {chip.level: chip for chip in self.chips() if richest.get(chip.level, chip.chip) == chip.chip}.values()
        )

    def plain_samples(self, target: Target) -> list[Sample]:
        return [plain_sample(row, target) for row in self.rows if target.level in row.numbers]


def mnemonics_of(row: Row) -> set[str]:
    return {row.name.removesuffix("_e64"), *row.mnemonics.values()}


def labelled(target: Target, faults: Iterator[str]) -> Iterator[str]:
    return (f"{target.chip} wave{target.wave}: {fault}" for fault in faults)


def row_faults(bench: Bench, rows: list[Row], with_jumps: bool) -> Iterator[str]:
    level = bench.target.level
    samples = [plain_sample(row, bench.target) for row in rows]
    refusals = bench.refusals(samples)
    for index, sample in enumerate(samples):
        if index not in refusals:
            if level not in sample.row.numbers:
                yield f"we accept '{sample}', which the generation lacks"
        elif level in sample.row.numbers and level not in sample.row.restricted:
            yield f"we refuse '{sample}': {refusals[index]}"
    lacked = [rows[index].name for index in refusals if level in rows[index].restricted]
    yield from (f"the chip has {name}, says llvm-mc" for name in bench.llvm.supported(lacked))
    yield from bench.compare([sample for index, sample in enumerate(samples) if index not in refusals], with_jumps)
    # LLVM can spell v_interp_p2_hi_f16 on gfx9 only.
    yield from (f"we have no assembly for '{s}'" for s in bench.unspelled if s.row.name != "v_interp_p2_hi_f16")


def check_rows(setting: Setting) -> Iterator[str]:
    levels_seen = set()
    for target in {chip.llvm_name: chip for chip in setting.chips()}.values():
        bench = setting.bench(target.with_every_row())
        yield from labelled(bench.target, row_faults(bench, setting.rows, target.level not in levels_seen))
        levels_seen.add(target.level)


def unlisted_forms(row: Row, line: str) -> Iterator[tuple[str, str]]:
    """Each trait that a VALU row lacks, with assembly that would need it."""
    mnemonic, operands = mnemonic_of(line), line.partition(" ")[2]
    long = f"{mnemonic}_e64" if row.format != "Vop3p" else mnemonic
    attempts = {
        "Clamp": f"{long} {operands} clamp",
        "Omod": f"{long} {operands} mul:2",
        "InputModifiers": f"{long} {operands.replace(', v', ', -v', 1) if re.search(r', v[^c]', operands) else '?'}",
        "Sdwa": f"{mnemonic}_sdwa {operands} src0_sel:BYTE_1",
        "Dpp": f"{mnemonic}{'_e64' if row.format == 'Vop3' else ''}_dpp {operands} row_shl:1",
    }
    for trait, text in attempts.items():
        if trait not in row.traits and not re.fullmatch(LAX_FORMS.get(trait, ""), row.name):
            yield trait, text
    if "NoVop3" in row.traits:
        yield "VOP3", f"{long} {operands}"


def unlisted_form_faults(bench: Bench, samples: list[Sample]) -> Iterator[str]:
    valu = [sample for sample in samples if sample.row.format in (*SHORT_FORMATS, "Vop3", "Vop3p")]
    attempts = [(s.row, *form) for s, line in bench.spellings(valu) for form in unlisted_forms(s.row, line)]
    errors = bench.llvm.errors([text for _, _, text in attempts])
    for index, (row, trait, text) in enumerate(attempts):
        if index not in errors:
            yield f"{row.name} does not allow {trait}, but llvm-mc accepts '{text}'"


def depends_on_wave_size(row: Row, target: Target) -> bool:
    return row.format == "Vopd" or plain_sample(row, target) != plain_sample(row, replace(target, wave=64))


def check_forms(setting: Setting) -> Iterator[str]:
    # A generation may refuse a form, but then another must accept it.
    refused: dict[tuple[str, str], str] = {}
    accepted: set[tuple[str, str]] = set()
    levels = setting.levels()
    for target in levels + [replace(target, wave=32) for target in levels if target.since("10")]:
        bench = setting.bench(target)
        plain = setting.plain_samples(target)
        if target.wave == 64:
            yield from labelled(target, unlisted_form_faults(bench, bench.accepted(plain)))
        else:
            plain = [sample for sample in plain if depends_on_wave_size(sample.row, target)]
        samples = plain + [form for sample in plain for form in other_forms(sample.row, target)]
        refusals = bench.refusals(samples)
        refused |= {(samples[i].row.name, samples[i].form): f"'{samples[i]}': {why}" for i, why in refusals.items()}
        samples = [sample for index, sample in enumerate(samples) if index not in refusals]
        yield from labelled(target, bench.compare(samples, with_jumps=False))
        unspelled = {(sample.row.name, sample.form): f"to spell '{sample}'" for sample in bench.unspelled}
        refused |= unspelled
        accepted |= {(sample.row.name, sample.form) for sample in samples} - unspelled.keys()
    yield from (f"every generation refuses {why}" for key, why in refused.items() if key not in accepted)


def alias_faults(bench: Bench, spellings: list[tuple[Sample, str]], aliases: set[str]) -> Iterator[str]:
    """An alias must be a row's name on another generation, and must assemble to that row."""
    lenders = {name: {alias} for alias, name in BORROWED_MNEMONICS.items()}
    attempts = [
        (alias, form, form.replace(mnemonic_of(line), alias))
        for sample, line in spellings
        for alias in aliases & (mnemonics_of(sample.row) | lenders.get(sample.row.name, set()))
        for form in {line, line.replace("_e32", "_e64")}  # Some aliases have only the long form.
    ]
    meant = bench.llvm.encodings([line for _, line, _ in attempts])
    found = bench.llvm.encodings([line for _, _, line in attempts])
    explained = {alias for (alias, _, _), one, other in zip(attempts, meant, found, strict=True) if one == other != ""}
    yield from (f"no row stands for {alias}, which llvm-mc accepts" for alias in sorted(aliases - explained))


def opcode_space_faults(bench: Bench, spellings: list[tuple[Sample, str]]) -> Iterator[str]:
    """Whatever disassembles must be a row's mnemonic at that row's number, or the long form of a short row."""
    places = defaultdict(set)
    for sample, line in spellings:
        places[mnemonic_of(line)].add((sample.row.format, sample.row.numbers[bench.target.level]))
    space = probes(bench.target.major)
    for probe, line in zip(space, bench.llvm.disassemble([probe.words for probe in space]), strict=True):
        known = places[mnemonic_of(line)] if line else {probe[:2]}
        is_long_form = probe.format == "Vop3" and any(name in (*SHORT_FORMATS, "Vintrp") for name, _ in known)
        if probe[:2] not in known and not is_long_form:
            yield f"no row stands for {probe.format} {probe.number:#x}, which is '{line}'"


def check_complete(setting: Setting) -> Iterator[str]:
    mnemonics = sorted(all_mnemonics(setting.llvm_mc).union(*map(mnemonics_of, setting.rows)))
    sets_seen = set()
    for target in setting.chips():
        bench = setting.bench(target.with_every_row())
        samples = bench.accepted(setting.plain_samples(bench.target))
        instruction_set = (target.level, *(sample.row.name for sample in samples))
        if instruction_set in sets_seen:
            continue
        sets_seen.add(instruction_set)
        spellings = bench.spellings(samples)
        aliases = bench.llvm.supported(mnemonics) - {mnemonic_of(line) for _, line in spellings}
        yield from labelled(target, alias_faults(bench, spellings, aliases))
        if target.since("8"):
            yield from labelled(target, opcode_space_faults(bench, spellings))


def check_chips(setting: Setting) -> Iterator[str]:
    for target in setting.chips():
        bench = setting.bench(target)
        ours = Elf(bench.emit("s_endpgm\n", "elf")).machine
        theirs = bench.llvm.assemble(["s_endpgm"]).machine
        if ours != theirs:
            yield f"{target.chip}: the ELF machine is {ours:#x}, but {target.llvm_name}'s is {theirs:#x}"
        if not target.llvm_name.startswith(f"gfx{target.major}"):
            yield f"{target.chip}: {target.llvm_name} is not of gfx{target.level}"


CHECKS = {"rows": check_rows, "forms": check_forms, "complete": check_complete, "chips": check_chips}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=CHECKS)
    parser.add_argument("--aco-run", default="aco-run")
    parser.add_argument("--llvm-mc", default="llvm-mc")
    arguments = parser.parse_args()
    table = read_table(Path(__file__).resolve().parents[3] / "compiler/ir/opcodes")
    setting = Setting(arguments.aco_run, arguments.llvm_mc, [row for row in table if not row.name.startswith("p_")])
    if not setting.rows or not setting.chips():
        sys.exit("there are no rows or no chips to check")
    faults = list(CHECKS[arguments.check](setting))
    print(*faults, f"{len(faults)} faults", sep="\n")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
