"""The types of a buffer's elements, and seeded values for them. An element is always held as its bits."""

import math
import random
import struct
from dataclasses import dataclass

FLOAT_FORMATS = {16: ("<e", 10, -14), 32: ("<f", 23, -126), 64: ("<d", 52, -1022)}  # Fraction bits, least exponent.


@dataclass(frozen=True)
class Type:
    kind: str  # "u", "i" or "f"
    bits: int

    def encode(self, value):
        """A float among integers keeps its own bits, so that one buffer can hold a struct."""
        if self.kind == "f" or isinstance(value, float):
            return int.from_bytes(struct.pack(FLOAT_FORMATS[self.bits][0], value), "little")
        return value % (1 << self.bits)

    def decode(self, bits):
        if self.kind == "f":
            return struct.unpack(FLOAT_FORMATS[self.bits][0], self.pack([bits]))[0]
        return bits - (bits >> (self.bits - 1) << self.bits) if self.kind == "i" else bits

    def pack(self, elements):
        return b"".join(bits.to_bytes(self.bits // 8, "little") for bits in elements)

    def unpack(self, data):
        size = self.bits // 8
        return [int.from_bytes(data[start : start + size], "little") for start in range(0, len(data), size)]

    def spell(self, bits):
        return "undefined" if bits is None else f"{self.decode(bits)} ({bits:#x})"

    def ulp(self, value):
        _, fraction, least = FLOAT_FORMATS[self.bits]
        exponent = math.frexp(value)[1] - 1 if value else least
        return math.ldexp(1, max(exponent, least) - fraction)

    def edges(self):
        if self.kind == "f":
            whole = 2.0 ** FLOAT_FORMATS[self.bits][1]  # From here on, floats have no fraction.
            sizes = [0.0, 0.25, 0.5, 1.0, 1.5, 2.0, 2.5, 3.5, 1 - 0.5 / whole, 1 + 1 / whole, whole - 0.5, whole + 1]
            return sizes + [-size for size in sizes]
        sign, half = 1 << (self.bits - 1), 1 << (self.bits // 2)
        return [0, 1, 2, -1, -2, sign - 1, sign, sign + 1, half - 1, half, -half, half // 2]


def parse_number(text):
    try:
        return int(text, 0)
    except ValueError:
        return float(text)


def draw(item, type_, index, generator: random.Random):
    """The bits of element `index`, for one item of a list of values."""
    item = generator.choice(item.split("|")).strip()
    if item == "any":
        item = generator.choice(["edges", "random", "short"])
    if item == "index":
        return type_.encode(index)
    if item == "edges":
        return type_.encode(generator.choice(type_.edges()))
    if item in ("random", "short"):
        sign = generator.choice([1, -1])
        if type_.kind == "f":
            reach = type_.bits // 4 + 2 if item == "random" else 2
            return type_.encode(sign * 2 ** generator.uniform(-reach, reach))
        length = type_.bits if item == "random" else generator.randint(1, type_.bits)
        return type_.encode(sign * generator.getrandbits(length))
    if ".." not in item:
        return type_.encode(parse_number(item))
    bounds, _, step = item.partition("/")
    low, high = map(parse_number, bounds.split(".."))
    if not step and (type_.kind == "f" or isinstance(low, float)):
        return type_.encode(generator.uniform(low, high))
    step = parse_number(step or "1")
    return type_.encode(low + step * generator.randint(0, int((high - low) // step)))
