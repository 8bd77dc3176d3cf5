"""Machine words that between them hold every opcode number of every encoding, from gfx8 on.

The layouts are written here a second time, so that the check owes nothing to the codec. A disassembler refuses an
instruction whose unused fields are not zero, so most numbers come with several settings of the other fields.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

V0 = 256
VGPR_SOURCES = (V0 | V0 << 9 | V0 << 18, V0 | V0 << 9, V0, 0, V0 | V0 << 18)
EXEC = 0x7E
LITERAL = 0x1234


class Probe(NamedTuple):
    format: str
    number: int
    words: tuple[int, ...]


def scalar_probes(major: int) -> Iterator[Probe]:
    for name, count, base, shift in (
        ("Sop2", 0x60, 0x80000000, 23),
        ("Sopk", 0x1D, 0xB0000000, 23),
        ("Sop1", 0x100, 0xBE800000, 8),
        ("Sopc", 0x80, 0xBF000000, 16),
        ("Sopp", 0x80, 0xBF800000, 16),
    ):
        for n in range(count):
            yield Probe(name, n, (base | n << shift, LITERAL))
    for n in range(256 if major < 12 else 64):
        if major < 10:
            yield from (Probe("Smem", n, (0xC0000000 | n << 18 | immediate << 17, 0)) for immediate in (1, 0))
        else:
            yield Probe("Smem", n, (0xF4000000 | n << (18 if major < 12 else 13), 0))


def vector_probes(major: int) -> Iterator[Probe]:
    for name, count, base, shift in (("Vop2", 62, 0, 25), ("Vop1", 256, 0x7E000000, 9), ("Vopc", 256, 0x7C000000, 17)):
        for n, source in product(range(count), (V0, 0)):
            yield Probe(name, n, (base | n << shift | source, LITERAL))
    # gfx9 keeps VOP3P in the last numbers of VOP3.
    for n, result, sources in product(range(0x380 if major == 9 else 0x400), (0, EXEC), VGPR_SOURCES):
        yield Probe("Vop3", n, ((0xD0000000 if major < 10 else 0xD4000000) | n << 16 | result, sources))
    if major >= 9:
        for n, sources in product(range(128), VGPR_SOURCES[:2]):
            yield Probe("Vop3p", n, ((0xD3804000 if major == 9 else 0xCC004000) | n << 16, sources | 3 << 27))
    if major >= 11:
        mov = 8
        for n, source in product(range(32), (0, 1)):
            yield Probe("Vopd", n, (0xC8000000 | mov << 22 | n << 17 | V0, V0 + 1 | source << 9, LITERAL))


def graphics_probes(major: int) -> Iterator[Probe]:
    yield Probe("Export", 0, (0xC4000000 if major < 10 else 0xF8000000, 0))
    if major < 11:
        yield from (Probe("Vintrp", n, ((0xD4000000 if major < 10 else 0xC8000000) | n << 16,)) for n in range(4))
    else:
        yield from (Probe("Vinterp", n, (0xCD000000 | n << 16, VGPR_SOURCES[0])) for n in range(32))
        yield from (Probe("LdsDir", n, (0xCE000000 | n << 20,)) for n in range(4))


def ds_probes(major: int) -> Iterator[Probe]:
    for n, gds in product(range(256), (0, 1)):
        yield Probe("Ds", n, (0xD8000000 | (n << 1 | gds) << (16 if major < 10 else 17), 0))


def vmem_probes_before_gfx12(major: int) -> Iterator[Probe]:
    count = 128 if major < 10 else 256
    for n, lds in product(range(count), (0, 1)):
        yield Probe("Mubuf", n, (0xE0000000 | n << 18 | lds << 16, 0))
    for n in range(16):
        yield Probe(
            "Mtbuf", n, (0xE8000000 | (n & 7) << 16, n >> 3 << 21) if major == 10 else (0xE8000000 | n << 15, 0)
        )
    segment_shift, glc_shift = (14, 16) if major < 11 else (16, 14)
    for segment, name in enumerate(("Flat",) if major == 8 else ("Flat", "Scratch", "Global")):
        for n, glc, base in product(range(128), (0, 1), (0, 0x7D if major == 10 else 0x7C)):
            yield Probe(name, n, (0xDC000000 | n << 18 | segment << segment_shift | glc << glc_shift, base << 16))
    for n, dmask, unrm_r128 in product(range(count), (1, 3, 15), (0, 0x9000 if major < 11 else 0x8080)):
        number = n << 18 if major == 11 else (n & 127) << 18 | n >> 7
        yield Probe("Mimg", n, (0xF0000000 | number | dmask << 8 | unrm_r128, 0))


def vmem_probes_of_gfx12() -> Iterator[Probe]:
    for n in range(256):
        words = (0xC4000000 | n << 14, 1 << 23, 0)
        yield Probe("Mtbuf", n & 15, words) if n >> 4 == 8 else Probe("Mubuf", n, words)
        for (segment, name), returns, base in product(enumerate(("Flat", "Scratch", "Global")), (0, 1), (0, 0x7C)):
            yield Probe(name, n, (0xEC000000 | segment << 24 | n << 14 | base, returns << 20, 0))
        for encoding, dmask, r128 in product((0xD0000000, 0xE4000000), (1, 3, 15), (0, 1)):
            yield Probe("Mimg", n, (encoding | n << 14 | dmask << 22 | r128 << 4, 0, 0))


def probes(major: int) -> list[Probe]:
    vmem = vmem_probes_before_gfx12(major) if major < 12 else vmem_probes_of_gfx12()
    return [*scalar_probes(major), *vector_probes(major), *graphics_probes(major), *ds_probes(major), *vmem]
