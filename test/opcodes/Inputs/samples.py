"""Builds a line of IR for a row of the opcode table, from its slots."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from opcode_table import LEVELS, SALU_FORMATS, VALU_FORMATS, Row, Slot

DWORDS = {"i64": 2, "f64": 2, "b96": 3, "b128": 4, "b256": 8, "b512": 16}
SHORT_FORMATS = ("Vop1", "Vop2", "Vopc")
FLOAT_LITERALS = {"f16": "0x4248", "f32": "0x40490fdb", "f16x2": "0x42484248"}
NO_LITERAL = r"v_readlane_b32.*|s_cbranch_g_fork"


@dataclass(frozen=True)
class Target:
    chip: str
    llvm_name: str
    level: str
    wave: int = 64

    def since(self, level: str) -> bool:
        return LEVELS.index(self.level) >= LEVELS.index(level)

    def with_every_row(self) -> "Target":
        """Dual issue needs wave32."""
        return replace(self, wave=32) if self.since("11") else self

    @property
    def major(self) -> int:
        return int(self.level.partition(".")[0])


@dataclass(frozen=True)
class Sample:
    row: Row
    results: tuple[str, ...]
    operands: tuple[str, ...]
    modifiers: str = ""
    form: str = "plain"

    def __str__(self) -> str:
        results = ", ".join(self.results) + " = " if self.results else ""
        text = f"{results}{self.row.name} {', '.join(self.operands)} {self.modifiers}".strip()
        return f"v[101] = v_dual_mov_b32 v[103] :: {text}" if self.row.format == "Vopd" else text

    def with_modifier(self, form: str, modifier: str) -> "Sample":
        return replace(self, form=form, modifiers=f"{self.modifiers} {modifier}")

    def with_operand(self, form: str, index: int, text: str) -> "Sample":
        return replace(self, form=form, operands=(*self.operands[:index], text, *self.operands[index + 1 :]))


def registers(bank: str, first: int, dwords: int) -> str:
    return f"{bank}[{first}]" if dwords == 1 else f"{bank}[{first}-{first + dwords - 1}]"


def upper_half(lower_half: str) -> str:
    return lower_half.replace("[0:16]", "[16:32]")


def matrix_dwords(name: str, target: Target) -> tuple[int, int, int]:
    """The sizes of a matrix multiplication's result, A and B."""
    match = re.fullmatch(r"v_(s?)wmmac?_\D+(\d+)_16x16x(\d+)_\D+(\d+).*", name)
    assert match
    result_bits, depth, source_bits = map(int, match.groups()[1:])
    if not target.since("12"):  # Every 16 lanes hold all of A and B, and a result's elements take a dword each.
        return 256 // target.wave, source_bits // 2, source_bits // 2
    dense = 16 * depth * source_bits // 32 // target.wave
    return 8 * result_bits // target.wave, max(dense // 2 if match[1] else dense, 1), max(dense, 1)


def data_dwords(name: str, target: Target) -> int:
    """The size of a memory instruction's data, where its slot leaves that open."""
    if match := re.search(r"_d16_(xyz?w?)$", name):
        is_unpacked = target.level == "8" and target.chip != "stoney"
        return len(match[1]) if is_unpacked else (len(match[1]) + 1) // 2
    if match := re.search(r"_tr_b(\d+)$", name):
        return int(match[1]) // target.wave
    if "msaa" in name:
        return 4 if target.since("11") else 1
    sizes = {"_block": 32, "gs_reg": 2, "bvh_dual": 10, "bvh8": 10, "bvh": 4, "gather": 4, "cmpswap": 2}
    return next((size for word, size in sizes.items() if word in name), 1)


def image_address_dwords(name: str) -> list[int]:
    """The sizes of the addresses of a one-dimensional access, or of a ray."""
    rays = {"bvh_dual": [2, 2, 3, 3, 2], "bvh8": [2, 2, 3, 3, 1], "bvh64": [2, 1, 3, 3, 3], "bvh": [1, 1, 3, 3, 3]}
    for word, sizes in rays.items():
        if word in name:
            return sizes
    extras = {"o": 1, "b": 1, "c": 1, "l": 1, "cl": 1, "mip": 1, "d": 2, "cd": 2, "msaa": 2}
    return [1 + sum(extras.get(word, 0) for word in name.split("_"))]


class Builder:
    """Gives every slot registers of its own, so that a value in the wrong field shows."""

    def __init__(self, row: Row, target: Target) -> None:
        self.row = row
        self.target = target
        self.next = {"s": 4, "v": 2}

    def fresh(self, bank: str, dwords: int) -> str:
        first = self.next[bank]
        self.next[bank] += (dwords + 3) // 4 * 4
        return registers(bank, first, dwords)

    def dwords(self, slot: Slot) -> int:
        if slot.type == "any":
            return data_dwords(self.row.name, self.target)
        return self.target.wave // 32 if slot.type == "lm" else DWORDS.get(slot.type, 1)

    def value(self, slot: Slot) -> str:
        dwords = self.dwords(slot)
        if slot.place in ("scc", "m0"):
            return slot.place
        if slot.place == "exec":
            return "exec" if dwords == 2 else "exec_lo"
        if slot.type == "lm" and (slot.place == "vcc" or self.row.format in (*SHORT_FORMATS, "Vopd")):
            return "vcc" if dwords == 2 else "vcc_lo"
        if slot.place == "literal":
            return FLOAT_LITERALS.get(slot.type, "0x12345678")
        if slot.place in ("sgpr", "scalar"):
            return self.fresh("s", dwords)
        is_half = slot.type in ("i16", "f16") and self.row.format in (*VALU_FORMATS, "Vinterp", "Vintrp")
        return self.fresh("v", dwords) + ("[0:16]" if is_half else "")

    def generic(self) -> Sample:
        results = tuple(self.value(slot) for slot in self.row.results)
        operands = tuple(results[0] if slot.place == "tied" else self.value(slot) for slot in self.row.operands)
        return Sample(self.row, results, operands)

    def matrix(self) -> Sample:
        result, a, b = (self.fresh("v", dwords) for dwords in matrix_dwords(self.row.name, self.target))
        index = (self.fresh("v", 1),) if len(self.row.operands) == 4 else ()
        return Sample(self.row, (result,), (a, b, *index, result))

    def returning(self) -> str:
        """The modifier that makes an atomic return the old value."""
        return "" if "Atomic" not in self.row.traits else "atomic_return" if self.target.since("12") else "glc"

    def image(self) -> Sample:
        row = self.row
        dwords = data_dwords(row.name, self.target)
        data = self.fresh("v", dwords)
        is_ray = "Bvh" in row.traits
        sampler = self.fresh("s", 4) if "Sample" in row.traits else "s4: undef"
        operands = [self.fresh("s", 4 if is_ray else 8), sampler, "v1: undef" if "Load" in row.traits else data]
        first = self.next["v"]
        for size in image_address_dwords(row.name):
            operands.append(registers("v", first, size))
            first += size
        mask = "xyzw" if is_ray else "xy" if dwords == 2 else "x"
        modifiers = f"dmask:{mask} {'2dmsaa' if 'msaa' in row.name else '1d'} {'unrm r128' if is_ray else ''}"
        return Sample(row, (data,) if row.results else (), tuple(operands), f"{modifiers} {self.returning()}")

    def buffer(self) -> Sample:
        sample = self.generic()
        if not sample.operands:
            return sample
        if self.row.name == "buffer_store_lds_dword":
            return replace(sample, modifiers="lds").with_operand("plain", 1, "v1: undef")
        data = () if "Load" in self.row.traits else sample.results or sample.operands[3:]
        layout = "dfmt:32 nfmt:float" if self.row.format == "Mtbuf" else ""
        operands = (sample.operands[0], self.fresh("v", 1), sample.operands[2], *data)
        return Sample(self.row, sample.results, operands, f"{layout} offset:12 offen {self.returning()}")

    def flat(self) -> Sample:
        sample = self.generic()
        if not sample.operands:
            return sample
        address = self.fresh("v", 1)
        addresses = {
            "Flat": (sample.operands[0], "s1: undef"),
            "Global": ("v1: undef" if "addtid" in self.row.name else address, self.fresh("s", 2)),
            "Scratch": (address, "s1: undef"),
        }[self.row.format]
        return Sample(self.row, sample.results, (*addresses, *sample.operands[2:]), self.returning())

    def smem(self) -> Sample:
        sample = self.generic()
        if not sample.operands:
            return sample
        base = "s2: undef" if "pc_rel" in self.row.name else sample.operands[0]
        data = tuple("7" if slot.place == "scalar" else self.value(slot) for slot in self.row.operands[2:-1])
        if data and sample.results:
            data = sample.results
        return Sample(self.row, sample.results, (base, "16", *data), self.returning())

    def ds(self) -> Sample:
        sample = self.generic()
        if self.row.operands[0].optional and len(sample.operands) > 1:
            sample = sample.with_operand("plain", 0, "v1: undef")
        if len(sample.results) == 2:  # The stack's address is updated in place.
            sample = replace(sample, results=(sample.results[0], sample.operands[0]))
        return replace(sample, modifiers="gds") if re.search("gws|ordered|gs_reg", self.row.name) else sample

    def scalar_or_vector_alu(self) -> Sample:
        row, sample = self.row, self.generic()
        if "Branch" in row.traits:
            return replace(sample, modifiers="next")
        if row.name in ("v_fma_mixhi_f16", "v_interp_p2_hi_f16"):
            sample = replace(sample, results=(upper_half(sample.results[0]),))
        if row.name.startswith("v_swap"):
            return replace(sample, operands=(sample.results[1], *sample.operands[1:]))
        if row.format == "Vopc" and len(row.results) == 2 and self.target.since("10"):
            return replace(sample, results=sample.results[1:])
        if row.format in ("Vintrp", "LdsDir") and row.name != "lds_direct_load":
            sample = replace(sample, modifiers="attr3.y")
        for pattern, index, text in FIXED_OPERANDS:
            if re.fullmatch(pattern, row.name):
                sample = sample.with_operand("plain", index, text)
        return sample


# Operands that can be less than their slots say.
FIXED_OPERANDS = (
    ("v_interp_mov_f32", 0, "2"),
    ("s_set_gpr_idx_on", 1, "3"),
    ("s_sendmsg_rtn_b..", 0, "3"),
    ("s_barrier_(signal.*|init|join)|s_get_barrier_state", 0, "m0"),
    ("s_waitcnt_.*cnt", 0, "null"),
    ("v_writelane_b32.*", 1, "5"),
    ("v_permlanex?16_b32", 2, "5"),
)


def plain_sample(row: Row, target: Target) -> Sample:
    builder = Builder(row, target)
    if "Wmma" in row.traits:
        return builder.matrix()
    match row.format:
        case "Mimg":
            return builder.image()
        case "Mubuf" | "Mtbuf":
            return builder.buffer()
        case "Flat" | "Global" | "Scratch":
            return builder.flat()
        case "Smem":
            return builder.smem()
        case "Ds":
            return builder.ds()
        case "Export":
            return Sample(row, (), builder.generic().operands[:4], "done pos0")
        case _:
            return builder.scalar_or_vector_alu()


def source_forms(sample: Sample, target: Target) -> Iterator[Sample]:
    """Each source as a scalar register and as a constant, where its slot and its encodings allow."""
    row = sample.row
    has_literal = any(slot.place == "literal" for slot in row.operands)
    has_mask = any(slot.type == "lm" for slot in row.operands)
    is_bus_full = (has_literal or has_mask) and (row.format == "Vopd" or not target.since("10"))
    for index, slot in enumerate(row.operands):
        if slot.place not in ("any", "scalar") or slot.type in ("lm", "any") or "[" not in sample.operands[index]:
            continue
        if index > 0 and slot.place == "any" and ("NoVop3" in row.traits or row.format == "Vopd"):
            continue
        if slot.place == "any" and not is_bus_full:
            yield sample.with_operand(f"scalar {index}", index, registers("s", 40, DWORDS.get(slot.type, 1)))
        if not re.fullmatch(r"v_s_\w+_f16", row.name):
            yield sample.with_operand(f"constant {index}", index, "2.0" if slot.type in ("f16", "f32", "f64") else "9")
        has_room = target.since("10") or row.format in SALU_FORMATS or (index == 0 and row.format in SHORT_FORMATS)
        if has_room and not has_literal and not is_bus_full and not re.fullmatch(NO_LITERAL, row.name):
            literal = "0x4248" if "Mix" in row.traits else FLOAT_LITERALS.get(slot.type, "0x1234")
            yield sample.with_operand(f"literal {index}", index, literal)


def half_forms(sample: Sample) -> Iterator[Sample]:
    """Each 16-bit value in the upper half of its register."""
    for index, text in enumerate(sample.operands):
        if text.endswith("[0:16]") and text not in sample.results:
            yield sample.with_operand(f"upper {index}", index, f"hi({upper_half(text)})")
    if sample.results and sample.results[0].endswith("[0:16]") and sample.results[0] not in sample.operands:
        yield replace(sample, results=(upper_half(sample.results[0]),)).with_modifier("upper result", "opsel_hi")


def valu_forms(sample: Sample, target: Target) -> Iterator[Sample]:
    row = sample.row
    is_short = row.format in SHORT_FORMATS
    if is_short and "NoVop3" not in row.traits:
        yield sample.with_modifier("VOP3", "e64")
    if "InputModifiers" in row.traits and row.operands[0].type in ("f16", "f32", "f64", "f16x2"):
        yield sample.with_operand("neg", 0, "-" + sample.operands[0])
    if "Clamp" in row.traits:
        yield sample.with_modifier("clamp", "clamp")
    if "Omod" in row.traits:
        yield sample.with_modifier("omod", "*4")
    if "Sdwa" in row.traits and target.since("8") and not target.since("11"):
        # An accumulator is written whole.
        results = (sample.results[0].removesuffix("[0:16]"),) if row.name == "v_mac_f16" else sample.results
        yield replace(sample, results=results).with_modifier("SDWA", "src0_sel:ubyte1")
    if "Dpp" in row.traits and target.since("8" if is_short else "11"):
        yield sample.with_modifier("DPP16", "row_shl:3 bank_mask:0x5")
        if target.since("10"):
            yield sample.with_modifier("DPP8", "dpp8:[1,0,3,2,7,7,5,4]")
        if target.since("11") and is_short and "NoVop3" not in row.traits:
            yield sample.with_modifier("VOP3 with DPP16", "row_shl:3 e64")
    if target.since("11") and row.format != "Vop3p":
        yield from half_forms(sample)


def other_forms(row: Row, target: Target) -> Iterator[Sample]:
    """What the row allows beyond its plain sample. The generation may still refuse some of them."""
    sample = plain_sample(row, target)
    if row.format in (*VALU_FORMATS, "Vinterp"):
        yield from valu_forms(sample, target)
    if row.format in (*VALU_FORMATS, "Sop1", "Sop2", "Sopc"):
        yield from source_forms(sample, target)
    if "Atomic" in row.traits and row.results and row.results[0].optional:
        yield Sample(row, (), sample.operands, re.sub("glc|atomic_return", "", sample.modifiers), "no result")
