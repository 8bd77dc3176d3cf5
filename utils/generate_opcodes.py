"""Turns compiler/ir/opcodes/*.txt into C++."""

import sys
from pathlib import Path

rows = [line.split() for path in sorted(Path(sys.argv[1]).glob("*.txt")) for line in path.read_text().splitlines()]
out = Path(sys.argv[2]) / "compiler/ir"
out.mkdir(parents=True, exist_ok=True)
names = "".join(f"  {name},\n" for name, _ in rows)
(out / "opcode_list.h").write_text(
    f"#pragma once\n#include <cstdint>\nnamespace aco {{\nenum class Opcode : uint16_t {{\n{names}  none,\n}};\n"
    f"inline constexpr unsigned opcode_count = {len(rows)};\n}}\n"
)
infos = "".join(f"{{Format::{family}, {{}}, {{}}, {{}}, Opcode::none, Opcode::none}},\n" for _, family in rows)
strings = "".join(f'"{name}",\n' for name, _ in rows)
(out / "opcode_tables.inc").write_text(
    f"const OpcodeInfo opcode_table[] = {{{infos}}};\nconstexpr std::string_view names[] = {{{strings}}};\n"
)
