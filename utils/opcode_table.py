"""Reads and checks the opcode table, compiler/ir/opcodes/*.txt. Its legend is in docs/opcodes.md."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

LEVELS = ("6", "7", "8", "9", "10", "10.3", "11", "11.5", "12")

TYPES = {
    "any": "Any",
    "i8": "I8",
    "i16": "I16",
    "f16": "F16",
    "i16x2": "I16x2",
    "f16x2": "F16x2",
    "i32": "I32",
    "f32": "F32",
    "i64": "I64",
    "f64": "F64",
    "b96": "B96",
    "b128": "B128",
    "b256": "B256",
    "b512": "B512",
    "lm": "LaneMask",
}
PLACES = ("any", "vgpr", "sgpr", "scalar", "literal", "tied", "scc", "exec", "vcc", "m0")
FIXED_REGISTER_TYPES = {"scc": "i32", "m0": "i32", "exec": "lm", "vcc": "lm"}

SALU_FORMATS = ("Sop1", "Sop2", "Sopk", "Sopc", "Sopp")
VALU_FORMATS = ("Vop1", "Vop2", "Vopc", "Vop3", "Vop3p", "Vopd")


class TableError(Exception):
    """A mistake in the table. The message starts with its place."""


@dataclass(frozen=True)
class Slot:
    type: str
    place: str
    optional: bool


@dataclass
class Row:
    location: str
    name: str
    format: str
    numbers: dict[str, int]  # By level, where it exists.
    restricted: set[str]  # The levels on which only chips with the feature `needs` have it.
    results: tuple[Slot, ...]
    operands: tuple[Slot, ...]
    cost: str
    traits: list[str] = field(default_factory=list)
    commuted: str | None = None
    inverted: str | None = None
    needs: str | None = None
    # LLVM's names, each under the level from which, or the feature with which, it holds. The last that holds wins.
    mnemonics: dict[str, str] = field(default_factory=dict)


def default_places(format_name: str) -> tuple[str, str]:
    """Where a format's results and its operands are, unless a slot says otherwise."""
    if format_name in SALU_FORMATS:
        return "sgpr", "scalar"
    if format_name == "Smem":
        return "sgpr", "sgpr"
    return "vgpr", "any" if format_name in VALU_FORMATS else "vgpr"


def parse_slot(text: str, default_place: str) -> Slot:
    type_name, _, place = text.removesuffix("?").partition(":")
    if type_name in FIXED_REGISTER_TYPES and not place:
        type_name, place = FIXED_REGISTER_TYPES[type_name], type_name
    if type_name not in TYPES or (place and place not in PLACES):
        raise ValueError(f"'{text}' is not a slot")
    return Slot(type_name, place or default_place, text.endswith("?"))


def parse_slots(text: str, default_place: str, abbreviations: dict[str, str]) -> tuple[Slot, ...]:
    if text == "-":
        return ()
    expanded = ",".join(abbreviations.get(word, word) for word in text.split(","))
    return tuple(parse_slot(word, default_place) for word in expanded.split(","))


def apply_note(row: Row, note: str) -> None:
    key, _, value = note.replace(":", "=").partition("=")
    if ":" in note:
        row.mnemonics[key] = value
    elif note == "commutes":
        row.commuted = row.name
    elif key in ("commuted", "inverted", "needs") and value:
        setattr(row, key, value)
    elif note.isidentifier() and note[0].isupper():
        row.traits.append(note)
    else:
        raise ValueError(f"'{note}' is not a note")


def parse_row(location: str, words: list[str], format_name: str, abbreviations: dict[str, str]) -> Row:
    if not format_name:
        raise ValueError("a row must follow a 'format' line")
    if len(words) < len(LEVELS) + 4:
        raise ValueError(f"a row needs a name, {len(LEVELS)} numbers, results, operands and a cost")
    cells = dict(zip(LEVELS, words[1:], strict=False))
    results, operands, cost, *notes = words[len(LEVELS) + 1 :]
    result_place, operand_place = default_places(format_name)
    row = Row(
        location=location,
        name=words[0],
        format=format_name,
        numbers={
            level: 0 if cell == "+" else int(cell.rstrip("*"), 16) for level, cell in cells.items() if cell != "-"
        },
        restricted={level for level, cell in cells.items() if cell.endswith("*")},
        results=parse_slots(results, result_place, abbreviations),
        operands=parse_slots(operands, operand_place, abbreviations),
        cost=cost,
    )
    for note in notes:
        apply_note(row, note)
    if bool(row.restricted) != bool(row.needs):
        raise ValueError("starred numbers and 'needs=' go together")
    return row


def read_file(path: Path) -> Iterator[Row]:
    format_name = ""
    abbreviations: dict[str, str] = {}
    for number, line in enumerate(path.read_text().splitlines(), 1):
        location = f"{path}:{number}"
        match line.partition("#")[0].split():
            case []:
                pass
            case ["format", name]:
                format_name = name
            case ["let", name, slots]:
                abbreviations["$" + name] = slots
            case words:
                try:
                    yield parse_row(location, words, format_name, abbreviations)
                except ValueError as error:
                    raise TableError(f"{location}: error: {error}") from None


def find_mistakes(row: Row, rows: dict[str, Row]) -> Iterator[str]:
    if rows[row.name] is not row:
        yield f"'{row.name}' is also at {rows[row.name].location}"
    for other in filter(None, (row.commuted, row.inverted)):
        if other not in rows:
            yield f"there is no row '{other}'"
        elif not row.numbers.keys() <= rows[other].numbers.keys():
            yield f"'{other}' must exist wherever '{row.name}' does"
    if row.inverted in rows and rows[row.inverted].inverted != row.name:
        yield f"'{row.inverted}' must have '{row.name}' as its inverse"


def read_table(directory: Path) -> list[Row]:
    rows = [row for path in sorted(directory.glob("*.txt")) for row in read_file(path)]
    by_name = {row.name: row for row in rows}
    for row in rows:
        for mistake in find_mistakes(row, by_name):
            raise TableError(f"{row.location}: error: {mistake}")
    return rows
