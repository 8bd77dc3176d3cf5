"""Writes compute shaders of any size in portable NIR, to show how each pass's time grows.

Every value depends on loaded data and reaches a store, so the optimiser cannot make a program small.
"""

from collections.abc import Callable, Iterator
from itertools import chain

_PROLOGUE = """\
.workgroup 64
portable: true
%input = @load_descriptor (0) (binding=0, desc_type=SSBO)
%output = @load_descriptor (0) (binding=1, desc_type=SSBO)
%ids = @load_local_invocation_id
%place = imul %ids.x, 4
%lane = @load_ssbo (%input, %place)
%wave = @load_push_constant (0) (range=4)
%v0 = ixor %lane, %wave"""


def _store(value: str, slot: int = 0) -> Iterator[str]:
    yield f"%at{slot} = iadd %place, {256 * slot}"
    yield f"@store_ssbo ({value}, %output, %at{slot})"


def _straight(size: int) -> Iterator[str]:
    """One block of arithmetic."""
    count = size // 4
    for i in range(count):
        yield f"%a{i} = iadd %v{i}, {i + 1}"
        yield f"%b{i} = imul %a{i}, %lane"
        yield f"%v{i + 1} = ixor %b{i}, %v{i}"
    yield from _store(f"%v{count}")


def _ifs(size: int) -> Iterator[str]:
    """Uniform and divergent ifs in a row. One in three can become a select."""
    count = size // 10
    for i in range(count):
        yield f"%c{i} = ult {i}, {'%wave' if i % 2 else f'%v{i}'}"
        yield f"if %c{i} {{"
        yield f"%a{i} = imul %v{i}, %lane"
        if i % 3:
            yield from _store(f"%a{i}", i + 1)
        yield "}"
        yield f"%v{i + 1} = phi %a{i}, %v{i}"
    yield from _store(f"%v{count}")


def _open_loop(i: int, limit: str) -> Iterator[str]:
    """The loop carries %p{i}, from %v{i} at first and then from %r{i}."""
    yield "loop {"
    yield f"%i{i} = phi 0, %n{i}"
    yield f"%p{i} = phi %v{i}, %r{i}"
    yield f"%c{i} = uge %i{i}, {limit}"
    yield f"if %c{i} {{ break }}"
    yield f"%n{i} = iadd %i{i}, 1"


def _loops(size: int) -> Iterator[str]:
    """Uniform and divergent loops in a row. One in three can be unrolled."""
    count = size // 14
    for i in range(count):
        yield from _open_loop(i, ("%wave", "%lane", "2")[i % 3])
        yield f"%r{i} = imul %p{i}, %lane"
        yield "}"
        yield f"%v{i + 1} = ixor %p{i}, %wave"
    yield from _store(f"%v{count}")


def _deep(size: int) -> Iterator[str]:
    """One nest of ifs. They are uniform, since each divergent one would keep a mask live in all that it holds."""
    count = size // 9
    for i in range(count):
        yield f"%c{i} = ult {i}, %wave"
        yield f"if %c{i} {{"
        yield f"%v{i + 1} = imul %v{i}, %lane"
        yield f"@store_ssbo (%v{i + 1}, %output, %place)"
    yield f"%r{count} = iadd %v{count}, 1"
    for i in reversed(range(count)):
        yield "}"
        yield f"%r{i} = phi %r{i + 1}, %v{i}"
    yield from _store("%r0")


def _nests(size: int) -> Iterator[str]:
    """Nests of 16 loops, in a row."""
    depth = 16
    end = size // (14 * depth) * (depth + 1)
    for first in range(0, end, depth + 1):
        innermost = first + depth
        for i in range(first, innermost):
            yield from _open_loop(i, "%wave" if i % 2 else "%lane")
            yield f"%v{i + 1} = imul %p{i}, %lane"
        yield f"%p{innermost} = iadd %v{innermost}, 1"
        for i in reversed(range(first, innermost)):
            yield f"%r{i} = ixor %p{i + 1}, %wave"
            yield "}"
        yield f"%v{innermost + 1} = ixor %p{first}, %wave"
    yield from _store(f"%v{end}")


def _phis(size: int) -> Iterator[str]:
    """One loop with many exits and back edges, so that its phis have a source for each."""
    count = size // 16  # A million instructions stay within the limit on a loop's breaks.
    yield "loop {"
    yield "%p0 = phi %v0, " + "".join(f"%a{i}, " for i in range(count)) + f"%p{count}"
    for i in range(count):
        yield f"%a{i} = imul %p{i}, %lane"
        yield f"%b{i} = ieq %wave, {2 * i}"
        yield f"if %b{i} {{ break }}"
        yield f"%c{i} = ieq %wave, {2 * i + 1}"
        yield f"if %c{i} {{ continue }}"
        yield f"%p{i + 1} = ixor %a{i}, %wave"
    yield "}"
    yield "%last = phi " + ", ".join(f"%a{i}" for i in range(count))
    yield from _store("%last")


def _exits(size: int) -> Iterator[str]:
    """One nest of ifs in a loop, with a break after each inner if."""
    count = size // 16  # A million instructions stay within the limit on a loop's breaks.
    yield "loop {"
    for i in range(count):
        yield f"%c{i} = ult {i}, %wave"
        yield f"if %c{i} {{"
        yield "@store_ssbo (%lane, %output, %place)"
    for i in range(count):
        yield f"%b{i} = ieq %wave, {2 * i}"
        yield f"if %b{i} {{ break }}"
        yield "}"
    yield "}"


def _memory(size: int) -> Iterator[str]:
    """One block of loads and stores, of buffers and shared memory."""
    count = size // 11
    yield ".lds 4096"
    for i in range(count):
        yield f"%from{i} = iadd %place, {4 * i}"
        yield f"%a{i} = @load_ssbo (%input, %from{i})"
        yield f"%b{i} = @load_shared (%place) (base={4 * (i * 7 % 512)})"
        yield f"%c{i} = imul %a{i}, %b{i}"
        yield f"%v{i + 1} = ixor %c{i}, %v{i}"
        yield f"@store_shared (%v{i + 1}, %place) (base={4 * (i % 512)})"
        yield from _store(f"%v{i + 1}", i)


def _variables(size: int) -> Iterator[str]:
    """Many short-lived variables, each assigned in an if, as GLSL gives them."""
    count = size // 14
    for i in range(count):
        yield f"%x{i} = @variable"
        yield f"@store_local (%v{i}, %x{i})"
        yield f"%c{i} = ult {i}, %v{i}"
        yield f"if %c{i} {{"
        yield f"%a{i} = @load_ssbo (%input, %v{i})"
        yield f"@store_local (%a{i}, %x{i})"
        yield "}"
        yield f"%v{i + 1} = @load_local (%x{i})"
    yield from _store(f"%v{count}")


_WRITERS: dict[str, Callable[[int], Iterator[str]]] = {
    "straight": _straight,
    "ifs": _ifs,
    "loops": _loops,
    "deep": _deep,
    "nests": _nests,
    "phis": _phis,
    "exits": _exits,
    "memory": _memory,
    "variables": _variables,
}
SHAPES = tuple(_WRITERS)


def program(shape: str, size: int) -> str:
    """A shader of one of the SHAPES, with about `size` instructions, counting constants and braces."""
    return "\n".join(chain([_PROLOGUE], _WRITERS[shape](size))) + "\n"
