"""Executes each function of GLSL.std.450 on seeded arguments, and compares the results with Python's."""

# RUN: %python %s %t.comp 32 gfx6,gfx12
# RUN: %python %s %t.comp 16 gfx9,gfx11
# RUN: %python %s %t.comp 64 gfx6,gfx10.3

import itertools
import math
import random
import re
import struct
import subprocess
import sys
from pathlib import Path

LANES = 24
BITS = int(sys.argv[2])
TYPE, PREFIX, CODE, EPSILON = {
    16: ("float16_t", "f16", "e", 2**-10),
    32: ("float", "", "f", 2**-23),
    64: ("double", "d", "d", 2**-23),  # Vulkan asks no more of doubles than of floats.
}[BITS]


def rounded(x, code=CODE):
    return struct.unpack(code, struct.pack(code, x))[0]


def clamp(x, low, high):
    return min(max(x, low), high)


def sign(x):
    return (x > 0) - (x < 0)


def dot(u, v):
    return sum(x * y for x, y in zip(u, v, strict=True))


def smoothstep(t):
    return t * t * (3 - 2 * t)


def refract(i, n, eta):
    k = 1 - eta**2 * (1 - dot(n, i) ** 2)
    return [0 if k < 0 else eta * x - (eta * dot(n, i) + math.sqrt(k)) * y for x, y in zip(i, n, strict=True)]


def matrix(size, a, b, c):
    """As the macro MATRIX makes it. The heavy diagonal keeps it far from singular."""
    columns = [a, b, c, a[::-1]]
    return [[columns[i][j] / 4 + (i == j) for j in range(size)] for i in range(size)]


def determinant(m):
    return sum(
        math.prod(sign(q - p) for p, q in itertools.combinations(order, 2)) * math.prod(map(list.__getitem__, m, order))
        for order in itertools.permutations(range(len(m)))
    )


def inverse(m):
    """By Gauss and Jordan."""
    size = len(m)
    rows = [[*row, *(float(i == j) for j in range(size))] for i, row in enumerate(m)]
    for i in range(size):
        pivot = [x / rows[i][i] for x in rows[i]]
        rows = [[x - row[i] * p for x, p in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [x for row in rows for x in row[size:]]


# An error is counted in ulps of the result. Where terms cancel, it is counted in those of 1 if the result is smaller.
EXACT, NEAR, SUM = (0, 0), (3, 0), (8, 1)
ANGLE = (5 if BITS == 16 else 100, 0)

# These go component by component. Each of a, b and c lies between -1 and 1.
COMMON = [
    ("round(a * T(8) + T(1.0 / 256))", lambda a: round(rounded(a * 8 + 1 / 256)), EXACT),
    ("roundEven(a * T(4))", lambda a: round(a * 4), EXACT),
    ("trunc(a * T(8))", lambda a: math.trunc(a * 8), EXACT),
    ("floor(a * T(8))", lambda a: math.floor(a * 8), EXACT),
    ("ceil(a * T(8))", lambda a: math.ceil(a * 8), EXACT),
    ("fract(a * T(8))", lambda a: a * 8 % 1, EXACT),
    ("abs(a)", lambda a: abs(a), EXACT),
    ("sign(a)", lambda a: sign(a), EXACT),
    ("sqrt(abs(a))", lambda a: math.sqrt(abs(a)), NEAR),
    ("inversesqrt(a + T(2))", lambda a: (a + 2) ** -0.5, NEAR),
    ("modf(a * T(8), whole)", lambda a: math.modf(a * 8)[0], EXACT),
    ("whole", lambda a: math.modf(a * 8)[1], EXACT),
    ("frexp(a, exponent)", lambda a: math.frexp(a)[0], EXACT),
    ("V4(exponent)", lambda a: math.frexp(a)[1], EXACT),
    ("ldexp(a, ivec4(b * T(4)))", lambda a, b: math.ldexp(a, int(b * 4)), EXACT),
    ("min(a, b)", lambda a, b: min(a, b), EXACT),
    ("max(a, b)", lambda a, b: max(a, b), EXACT),
    ("clamp(a, -abs(b), abs(c))", lambda a, b, c: clamp(a, -abs(b), abs(c)), EXACT),
    ("nmin(a, holes)", lambda a, b: a if b < 0 else min(a, b), EXACT),
    ("nmax(holes, a)", lambda a, b: a if b < 0 else max(a, b), EXACT),
    ("nclamp(holes, -abs(a), abs(c))", lambda a, b, c: -abs(a) if b < 0 else min(b, abs(c)), EXACT),
    ("mix(a, b, c)", lambda a, b, c: a * (1 - c) + b * c, SUM),
    ("step(a, b)", lambda a, b: float(b >= a), EXACT),
    ("smoothstep(a, a + T(0.75), b)", lambda a, b: smoothstep(clamp((b - a) / 0.75, 0, 1)), SUM),
    ("fma(a, b, c)", lambda a, b, c: a * b + c, SUM),
]
TRANSCENDENTAL = [
    ("radians(a)", lambda a: math.radians(a), NEAR),
    ("degrees(a)", lambda a: math.degrees(a), NEAR),
    ("sin(a * T(2))", lambda a: math.sin(a * 2), SUM),
    ("cos(a * T(2))", lambda a: math.cos(a * 2), SUM),
    ("tan(a)", lambda a: math.tan(a), SUM),
    ("asin(a)", lambda a: math.asin(a), ANGLE),
    ("asin(a / T(32))", lambda a: math.asin(a / 32), ANGLE),
    ("acos(a)", lambda a: math.acos(a), ANGLE),
    ("atan(a * T(4))", lambda a: math.atan(a * 4), ANGLE),
    ("atan(a * T(4096))", lambda a: math.atan(a * 4096), ANGLE),
    ("atan(a, b)", lambda a, b: math.atan2(a, b), ANGLE),
    ("sinh(a * T(4))", lambda a: math.sinh(a * 4), SUM),
    ("cosh(a * T(4))", lambda a: math.cosh(a * 4), SUM),
    ("tanh(a * T(2))", lambda a: math.tanh(a * 2), SUM),
    ("tanh(a * T(256))", lambda a: math.tanh(a * 256), SUM),
    ("asinh(a * T(16))", lambda a: math.asinh(a * 16), SUM),
    ("acosh(a + T(2))", lambda a: math.acosh(a + 2), SUM),
    ("atanh(a * T(0.875))", lambda a: math.atanh(a * 0.875), SUM),
    ("pow(a + T(2), b * T(2))", lambda a, b: (a + 2) ** (b * 2), SUM),
    ("exp(a * T(2))", lambda a: math.exp(a * 2), (7, 0)),
    ("exp2(a * T(8))", lambda a: 2 ** (a * 8), NEAR),
    ("log(a + T(1.5))", lambda a: math.log(a + 1.5), SUM),
    ("log2(a + T(1.5))", lambda a: math.log2(a + 1.5), SUM),
]
INTEGER = [
    ("vec4(abs(I(a)))", lambda a: abs(a * 256), EXACT),
    ("vec4(sign(I(a)))", lambda a: sign(a), EXACT),
    ("vec4(min(I(a), I(b)))", lambda a, b: min(a, b) * 256, EXACT),
    ("vec4(max(I(a), I(b)))", lambda a, b: max(a, b) * 256, EXACT),
    ("vec4(clamp(I(a), -9, 77))", lambda a: clamp(a * 256, -9, 77), EXACT),
    ("vec4(ivec4(min(U(a), U(b))))", lambda a, b: min(a, b, key=lambda x: x % 4) * 256, EXACT),
    ("vec4(ivec4(max(U(a), U(b))))", lambda a, b: max(a, b, key=lambda x: x % 4) * 256, EXACT),
    ("vec4(clamp(U(a), 9u, 77u))", lambda a: clamp(a * 256 % 2**32, 9, 77), EXACT),
    ("vec4(findLSB(I(a)))", lambda a: (int(a * 256) & -int(a * 256)).bit_length() - 1, EXACT),
    ("vec4(findMSB(I(a)))", lambda a: max(int(a * 256), ~int(a * 256)).bit_length() - 1, EXACT),
    ("vec4(findMSB(U(a)))", lambda a: (int(a * 256) % 2**32).bit_length() - 1, EXACT),
]

# These take whole vectors, and give a list.
GEOMETRIC = [
    ("V2(length(a), length(a.x))", lambda a: [math.hypot(*a), abs(a[0])], SUM),
    ("V2(distance(a, b), dot(a, b))", lambda a, b: [math.dist(a, b), dot(a, b)], SUM),
    ("cross(a.xyz, b.xyz)", lambda a, b: [a[i] * b[j] - a[j] * b[i] for i, j in ((1, 2), (2, 0), (0, 1))], SUM),
    ("normalize(a)", lambda a: [x / math.hypot(*a) for x in a], SUM),
    ("V2(normalize(a.x + T(2)), normalize(a.x - T(2)))", lambda: [1, -1], NEAR),
    ("faceforward(a, b, c)", lambda a, b, c: [x if dot(c, b) < 0 else -x for x in a], EXACT),
    ("reflect(a, b)", lambda a, b: [x - 2 * dot(b, a) * y for x, y in zip(a, b, strict=True)], SUM),
    ("refract(a, b, T(0.5))", lambda a, b: refract(a, b, 0.5), (16, 1)),
    ("refract(a / T(4), b / T(4), T(2))", lambda: [0] * 4, EXACT),
    *(
        row
        for n in (2, 3, 4)
        for row in (
            (f"V2(determinant(MATRIX({n})))", lambda a, b, c, n=n: [determinant(matrix(n, a, b, c))] * 2, SUM),
            (f"inverse(MATRIX({n}))", lambda a, b, c, n=n: inverse(matrix(n, a, b, c)), SUM),
        )
    ),
]


def fields(values, low, highest, bits):
    """The bytes of the word that holds the normalised values."""
    word = sum(round(clamp(x, low, 1) * highest) % 2**bits << bits * i for i, x in enumerate(values))
    return list(word.to_bytes(4, "little"))


def unpacked(a, code, highest):
    return [max(x / highest, -1) for x in struct.unpack(code, bytes(int(x * 256) % 256 for x in a))]


PACKING = [
    ("BYTES(packUnorm4x8(a * 2))", lambda a: fields([x * 2 for x in a], 0, 255, 8), EXACT),
    ("BYTES(packSnorm4x8(a * 2))", lambda a: fields([x * 2 for x in a], -1, 127, 8), EXACT),
    ("BYTES(packUnorm2x16(a.xy * 2))", lambda a: fields([x * 2 for x in a[:2]], 0, 65535, 16), EXACT),
    ("BYTES(packSnorm2x16(a.xy * 2))", lambda a: fields([x * 2 for x in a[:2]], -1, 32767, 16), EXACT),
    ("BYTES(packHalf2x16(a.xy))", lambda a: list(struct.pack("<2e", *a[:2])), EXACT),
    ("BYTES(unpackDouble2x32(double(a.x)).y)", lambda a: list(struct.pack("<d", a[0])[4:]), EXACT),
    ("unpackUnorm4x8(word)", lambda a: unpacked(a, "<4B", 255), NEAR),
    ("unpackSnorm4x8(word)", lambda a: unpacked(a, "<4b", 127), NEAR),
    ("unpackUnorm2x16(word)", lambda a: unpacked(a, "<2H", 65535), NEAR),
    ("unpackSnorm2x16(word)", lambda a: unpacked(a, "<2h", 32767), NEAR),
    ("unpackHalf2x16(word & 0x8fff0fffu | 0x30003000u)", lambda a: [
        struct.unpack("<e", bytes([int(a[i] * 256) % 256, int(a[i + 1] * 256) & mask | 0x30]))[0]
        for i, mask in ((0, 0x0F), (2, 0x8F))
    ], EXACT),
    ("vec2(packDouble2x32(uvec2(0, 0x3ff00000u | (word & 0xffu) << 12)))", lambda a: [1 + a[0] % 1] * 2, EXACT),
]  # fmt: skip

SHADER = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_spirv_intrinsics : require
#define T {type}
#define V2 {prefix}vec2
#define V4 {prefix}vec4
#define I(x) ivec4(x * T(256))
#define U(x) uvec4(I(x))
#define BYTES(w) vec4(uvec4(w) >> uvec4(0, 8, 16, 24) & 255u)
#define MATRIX(n) {prefix}mat##n({prefix}mat4(a, b, c, a.wzyx) * T(0.25) + {prefix}mat4(1))
spirv_instruction(set = "GLSL.std.450", id = 79) V4 nmin(V4 x, V4 y);
spirv_instruction(set = "GLSL.std.450", id = 80) V4 nmax(V4 x, V4 y);
spirv_instruction(set = "GLSL.std.450", id = 81) V4 nclamp(V4 x, V4 low, V4 high);
layout(local_size_x = {lanes}) in;
layout(binding = 0) readonly buffer Arguments {{ vec4 arguments[][4]; }};
layout(binding = 1) writeonly buffer Results {{ float results[][{count}]; }};
// .buffer const arguments f32 = {arguments}
// .buffer results b32[{total}]
// .bind 0.0 = arguments
// .bind 0.1 = results
void main() {{
  uint lane = gl_LocalInvocationIndex;
  V4 a = V4(arguments[lane][0]), b = V4(arguments[lane][1]), c = V4(arguments[lane][2]), holes = V4(arguments[lane][3]);
  uvec4 bytes = (U(a) & 255u) << uvec4(0, 8, 16, 24);
  uint word = bytes.x | bytes.y | bytes.z | bytes.w;
  V4 whole;
  ivec4 exponent;
{body}
}}
"""


def call(function, arguments):
    return function(*arguments[: function.__code__.co_argcount - len(function.__defaults__ or ())])


def by_component(rows):
    return [
        (text, lambda a, b, c, f=f: [call(f, one) for one in zip(a, b, c, strict=True)][:2], error)
        for text, f, error in rows
    ]


def shader_for(rows, lanes):
    body, count = [], 0
    for text, function, _ in rows:
        size = len(call(function, lanes[0]))
        side = math.isqrt(size) if text.startswith("inverse(") else 0
        body.append(f"  {{ {f'{PREFIX}mat{side} r = {text}' if side else f'vec{size} r = vec{size}({text})'};")
        for i in range(size):
            body.append(
                f"    results[lane][{count + i}] = float(r{f'[{i // side}][{i % side}]' if side else f'[{i}]'});"
            )
        body.append("  }")
        count += size
    values = [x for a, b, c in lanes for x in (*a, *b, *c, *(math.nan if x < 0 else x for x in b))]
    return SHADER.format(
        type=TYPE, prefix=PREFIX, lanes=LANES, count=count, total=count * LANES, body="\n".join(body),
        arguments=", ".join(map(repr, values)),
    )  # fmt: skip


def read_floats(line):
    for item in line.split(", "):
        first, last, count = re.fullmatch(r"(\w+)(?:\.\.(\w+))?(?: x(\d+))?", item).groups()
        for word in [*range(int(first, 16), int(last or first, 16) + 1)] * int(count or 1):
            yield struct.unpack("<f", struct.pack("<I", word))[0]


def main():
    rows = by_component(COMMON + TRANSCENDENTAL * (BITS < 64) + INTEGER * (BITS == 32))
    rows += GEOMETRIC + PACKING * (BITS == 32)
    generator = random.Random(450)
    lanes = [[[generator.randint(-256, 256) / 256 for _ in range(4)] for _ in range(3)] for _ in range(LANES)]
    edges = [(0.0, 1.0), (1.0, 0.0), (-1.0, 0.0), (0.0, -1.0), (0.5, 0.5), (-0.5, -0.5), (0.125, 1.0), (0.375, -1.0)]
    for (a, b, _), edge in zip(lanes, edges, strict=False):
        a[0], b[0] = edge
    Path(sys.argv[1]).write_text(shader_for(rows, lanes))

    command = ["aco-run", f"--gfx={sys.argv[3]}", "--exec", sys.argv[1]]
    outputs = re.findall(r"^results = (.*)", subprocess.check_output(command, text=True), re.MULTILINE)
    assert len(outputs) == len(sys.argv[3].split(","))
    faults = {}
    for gpu, output in zip(sys.argv[3].split(","), outputs, strict=True):
        results = read_floats(output)
        for lane, (text, function, (ulps, floor)) in itertools.product(lanes, rows):
            for wanted, got in zip(call(function, lane), results, strict=False):
                if not abs(got - wanted) <= ulps * EPSILON * max(abs(wanted), floor):
                    faults.setdefault((gpu, text), f"{gpu}: {text} is {got}, not {wanted}, for {lane}")
        assert next(results, None) is None
    sys.exit("\n".join(faults.values()) or None)


main()
