"""Reads what a shader's comments say of its inputs and results. docs/lavapipe.md has the format."""

import math
import random
import re
from dataclasses import dataclass, field
from pathlib import Path

from elements import Type, draw, parse_number

DIRECTIVE = re.compile(r"(?://|;) (IN|UNIFORM|OUT|INOUT|PUSH|SPEC|GROUPS|EXPECT) (.*)")
TYPE = r"(?P<type>[ui](?:8|16|32|64)|f(?:16|32|64))"
BUFFER = re.compile(
    rf"(?P<name>[a-z]\w*) (?:@(?:(?P<set>\d+)\.)?(?P<binding>\d+) )?{TYPE}(?P<shape>(?:\[[1-9]\d*\])*)"
    r"(?: ulps=(?P<ulps>[\d.]+))?(?: abs=(?P<absolute>\S+))?(?: = (?P<values>.+))?"
)


class Failure(Exception):
    """Ends a test with its message."""


@dataclass
class Buffer:
    role: str
    name: str
    binding: tuple[int, int] | None
    type: Type
    shape: list[int]
    values: list[int | str] | None  # Bits, or the name of the buffer whose address stands here.
    ulps: float
    absolute: float
    formula: str | None = None

    @property
    def count(self):
        return math.prod(self.shape)

    @property
    def is_result(self):
        return self.role in ("OUT", "INOUT")

    def indices(self, element):
        return [element // math.prod(self.shape[axis + 1 :]) % size for axis, size in enumerate(self.shape)]

    def accepts(self, got, wanted):
        """Vulkan keeps neither the sign of a zero nor the bits of a NaN."""
        if got is None or got == wanted or self.type.kind != "f":
            return got == wanted
        got, wanted = self.type.decode(got), self.type.decode(wanted)
        if not math.isfinite(got) or not math.isfinite(wanted):
            return math.isnan(got) and math.isnan(wanted)
        return abs(got - wanted) <= max(self.absolute, self.ulps * self.type.ulp(wanted))


@dataclass
class Description:
    path: Path
    buffers: dict[str, Buffer] = field(default_factory=dict)
    constants: dict[int, tuple[Type, str]] = field(default_factory=dict)
    groups: list[int] = field(default_factory=lambda: [1, 1, 1])

    @property
    def results(self):
        return [buffer for buffer in self.buffers.values() if buffer.is_result]

    @property
    def needs_lavapipe(self):
        return any(buffer.formula is None for buffer in self.results)

    @property
    def spec_flags(self):
        return [f"--spec={number}={text}" for number, (_, text) in self.constants.items()]


def match(pattern, text):
    if found := re.fullmatch(pattern, text):
        return found
    raise ValueError(f"cannot read '{text}'")


def parse_type(text):
    return Type(text[0], int(text[1:]))


def parse_buffer(role, text, earlier, seed):
    found = match(BUFFER, text)
    if found["name"] in earlier:
        raise ValueError(f"there is a buffer '{found['name']}' already")
    if (role == "OUT") != (found["values"] is None):
        raise ValueError("every buffer but an OUT has values")
    type_ = parse_type(found["type"])
    items = [item.strip() for item in (found["values"] or "").split(",")]
    shape = [int(size) for size in re.findall(r"\d+", found["shape"])] or [len(items)]
    generator = random.Random(f"{seed} {found['name']}")

    def value(index):
        item = items[index % len(items)]
        if not (target := re.fullmatch(r"address\((\w+)\)", item)):
            return draw(item, type_, index, generator)
        if target[1] not in earlier or type_.bits != 64:
            raise ValueError("an address has 64 bits, and is that of a buffer above")
        return target[1]

    binding = (int(found["set"] or 0), int(found["binding"])) if found["binding"] else None
    values = None if role == "OUT" else [value(index) for index in range(math.prod(shape))]
    tolerance = float(found["ulps"] or 0), float(found["absolute"] or 0)
    return Buffer(role, found["name"], binding, type_, shape, values, *tolerance)


def add_directive(test, keyword, text, seed):
    if keyword == "GROUPS":
        test.groups = [*map(int, text.split(",")), 1, 1][:3]
    elif keyword == "SPEC":
        number, type_, value = match(rf"(\d+) {TYPE} = (\S+)", text).groups()
        parse_number(value)
        test.constants[int(number)] = parse_type(type_), value
    elif keyword == "EXPECT":
        name, formula = match(r"(\w+) = (.+)", text).groups()
        if name not in [buffer.name for buffer in test.results]:
            raise ValueError(f"'{name}' is no result above")
        test.buffers[name].formula = formula
    else:
        buffer = parse_buffer(keyword, f"push {text}" if keyword == "PUSH" else text, test.buffers, seed)
        test.buffers[buffer.name] = buffer


def describe(path, seed=0):
    test = Description(path)
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if found := DIRECTIVE.match(line):
            try:
                add_directive(test, found[1], " ".join(found[2].split()), f"{path.stem} {seed}")
            except (ValueError, KeyError, OverflowError) as error:
                raise Failure(f"{path}:{number}: {error}") from None
    if not test.results:
        raise Failure(f"{path}: there is no OUT or INOUT to compare")
    return test
