#!/usr/bin/env python3
"""Turns the opcode table into C++: opcode_list.h, and the arrays that compiler/ir/opcode.cpp includes.

The arrays refer to each other by index, so they need neither relocations nor work at start-up.
"""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from opcode_table import LEVELS, TYPES, Row, Slot, TableError, read_table

BANNER = "// Generated from compiler/ir/opcodes/*.txt by utils/generate_opcodes.py.\n"


class NamePool:
    """Every name, end to end in one string."""

    def __init__(self) -> None:
        self.offsets: dict[str, int] = {}
        self.size = 0

    def add(self, name: str) -> str:
        if name not in self.offsets:
            self.offsets[name] = self.size
            self.size += len(name)
        return f"{{{self.offsets[name]}, {len(name)}}}"


class SlotPool:
    """Every distinct signature, end to end in one array."""

    def __init__(self) -> None:
        self.starts: dict[tuple[Slot, ...], int] = {}
        self.slots: list[Slot] = []

    def add(self, signature: tuple[Slot, ...]) -> int:
        if signature not in self.starts:
            self.starts[signature] = len(self.slots)
            self.slots += signature
        return self.starts[signature]


def braces(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def array(declaration: str, items: Iterable[str]) -> str:
    return f"\n{declaration} = {{\n" + "".join(f"    {item},\n" for item in items) + "};\n"


def opcode(name: str | None) -> str:
    return f"Opcode::{name or 'none'}"


def level(name: str) -> str:
    return "Level::Gfx" + name.replace(".", "_")


def slot_initializer(slot: Slot) -> str:
    return braces([f"ValueType::{TYPES[slot.type]}", f"Place::{slot.place.capitalize()}", str(slot.optional).lower()])


def info_initializer(row: Row, slots: SlotPool) -> str:
    traits = row.traits + (["NeedsFeature"] if row.needs else [])
    if row.format in ("Mubuf", "Mtbuf", "Mimg") or any(slot.place == "tied" for slot in row.operands):
        traits.append("MayTie")
    return braces(
        [
            f"Format::{row.format}",
            f"CostClass::{row.cost}",
            slots.add(row.results + row.operands),
            braces(f"Trait::{trait}" for trait in traits),
            braces(row.numbers.get(name, "OpcodeInfo::absent") for name in LEVELS),
            opcode(row.commuted),
            opcode(row.inverted),
            len(row.results),
            len(row.operands),
        ]
    )


def mnemonic_initializers(row: Row, names: NamePool) -> Iterable[str]:
    for condition, mnemonic in row.mnemonics.items():
        when = [level(condition), "{}"] if condition in LEVELS else [level(LEVELS[0]), f"Feature::{condition}"]
        yield braces([opcode(row.name), *when, names.add(mnemonic)])


def requirement_initializers(row: Row) -> Iterable[str]:
    for name in LEVELS:
        if name in row.restricted:
            yield braces([opcode(row.name), level(name), f"Feature::{row.needs}"])


def by_number(rows: list[Row], name: str) -> list[Row]:
    """A generation's machine instructions. Those with one number keep the order of the table."""
    present = [row for row in rows if name in row.numbers and not row.name.startswith("p_")]
    return sorted(present, key=lambda row: row.numbers[name])


def number_index(rows: list[Row]) -> list[str]:
    lists = {level(name).removeprefix("Level::").lower() + "_by_number": by_number(rows, name) for name in LEVELS}
    arrays = [array(f"constexpr Opcode {name}[]", (opcode(row.name) for row in lists[name])) for name in lists]
    return [*arrays, array("constexpr std::span<const Opcode> by_number[level_count]", lists)]


def list_header(rows: list[Row]) -> str:
    members = "".join(f"  {row.name},\n" for row in rows)
    return (
        f"{BANNER}#pragma once\n\n#include <cstdint>\n\nnamespace aco {{\n\n"
        f"enum class Opcode : uint16_t {{\n{members}  none,  ///< Has no row.\n}};\n\n"
        f"inline constexpr unsigned opcode_count = {len(rows)};\n\n}}  // namespace aco\n"
    )


def tables(rows: list[Row]) -> str:
    names, slots = NamePool(), SlotPool()
    arrays = [
        array("constinit const OpcodeInfo opcode_table[opcode_count]", (info_initializer(row, slots) for row in rows)),
        array("constinit const Slot slot_table[]", map(slot_initializer, slots.slots)),
        array("constexpr PooledName names[opcode_count]", (names.add(row.name) for row in rows)),
        array("constexpr Mnemonic mnemonics[]", (item for row in rows for item in mnemonic_initializers(row, names))),
        array("constexpr Requirement requirements[]", (item for row in rows for item in requirement_initializers(row))),
        *number_index(rows),
    ]
    pool = "".join(f'\n    "{name}"' for name in names.offsets)
    return BANNER + "".join(arrays) + f"\nconstexpr char name_pool[] ={pool};\n"


def write_if_changed(path: Path, text: str) -> None:
    """Nearly every source includes the list, so a needless write would rebuild them all."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="the folder of the table's files")
    parser.add_argument("output", type=Path, help="the folder to write to")
    arguments = parser.parse_args()
    try:
        rows = read_table(arguments.table)
    except TableError as error:
        sys.exit(str(error))
    write_if_changed(arguments.output / "opcode_list.h", list_header(rows))
    write_if_changed(arguments.output / "opcode_tables.inc", tables(rows))


if __name__ == "__main__":
    main()
