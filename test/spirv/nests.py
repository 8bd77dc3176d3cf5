"""Every lane takes its own way through seeded nests of ifs, loops, switches, breaks, continues and returns.

Each statement that a lane passes leaves its mark in a hash, which an interpreter computes too. With `ssa`, spirv-opt
first turns the variables into phis and values that live across the exits.
"""

# RUN: %python %s 0 4 %t plain aco-run --gfx=gfx9
# RUN: %python %s 4 9 %t ssa aco-run --gfx=gfx11 --wave=32
# RUN: %python %s 9 12 %t ssa aco-run --gfx=gfx10.3 -O0

import random
import subprocess
import sys
from pathlib import Path

LANES = 32
SHADER = """#version 460
layout(local_size_x = {lanes}) in;
layout(binding = 0) buffer Out {{ uint hashes[]; }};
uint walk(uint h) {{ {body} return h; }}
void main() {{ hashes[gl_LocalInvocationIndex] = walk(walk(gl_LocalInvocationIndex * 0x9e3779b9u)); }}
"""


def statements(rng, depth, jumps):
    body = [statement(rng, depth, jumps) for _ in range(rng.randint(0 if depth < 3 else 2, 3))]
    return [*body, (rng.choice(jumps),)] if depth < 4 and rng.random() < 0.4 else body


def statement(rng, depth, jumps):
    kind = rng.choice(["mark", "if", "if", "for", "do", "switch"]) if depth else "mark"
    bit = rng.randint(8, 28)
    if kind == "if":
        return kind, bit, statements(rng, depth - 1, jumps), statements(rng, depth - 1, jumps)
    if kind == "switch":
        labels = rng.sample([0, 1, 2, 3, "default"], rng.randint(1, 4))
        return kind, bit, [(label, statements(rng, depth - 1, [*jumps, "break", "break"])) for label in labels]
    if kind != "mark":
        return kind, rng.randint(1, 3), statements(rng, depth - 1, ["return", "break", "continue", "continue"])
    return kind, rng.getrandbits(32)


def spell(body):
    text = ""
    for kind, *rest in body:
        if kind == "mark":
            text += f"h = h * 69069u + {rest[0]}u;\n"
        elif kind == "if":
            text += f"if ((h >> {rest[0]} & 1u) != 0u) {{\n{spell(rest[1])}}} else {{\n{spell(rest[2])}}}\n"
        elif kind == "for":
            text += f"for (uint i = 0u; i < {rest[0]}u; ++i, h += i) {{{{\n{spell(rest[1])}}}}}\n"
        elif kind == "do":
            text += f"{{ uint i = 0u; do {{\n{spell(rest[1])}}} while (h += ++i, i < {rest[0]}u); }}\n"
        elif kind == "switch":
            cases = (f"{'case ' * (label != 'default')}{label}: {{\n{spell(arm) or 'h;'}}}\n" for label, arm in rest[1])
            text += f"switch (int(h >> {rest[0]} & 3u)) {{\n{''.join(cases)}}}\n"
        else:
            text += "return h;\n" if kind == "return" else f"{kind};\n"
    return text


def run(body, h):
    """Returns the hash, and the jump that ended the statements."""
    for kind, *rest in body:
        jump = None
        if kind == "mark":
            h = (h * 69069 + rest[0]) % 2**32
        elif kind == "if":
            h, jump = run(rest[1] if h >> rest[0] & 1 else rest[2], h)
        elif kind in ("for", "do"):
            for turn in range(rest[0]):
                h, jump = run(rest[1], h)
                if jump in ("break", "return"):
                    break
                h = (h + turn + 1) % 2**32
            jump = jump if jump == "return" else None
        elif kind == "switch":
            labels = [label for label, _ in rest[1]]
            first = next((labels.index(label) for label in (h >> rest[0] & 3, "default") if label in labels), 4)
            h, jump = run([inner for _, arm in rest[1][first:] for inner in arm], h)
            jump = None if jump == "break" else jump
        else:
            jump = kind
        if jump:
            return h, jump
    return h, None


def check(seed, stem, form, command):
    body = statements(random.Random(seed), 4, ["return"])
    shader, inputs = Path(f"{stem}.comp"), Path(f"{stem}.inputs")
    shader.write_text(SHADER.format(lanes=LANES, body=spell(body)))
    if form == "ssa":
        source, shader = shader, Path(f"{stem}.spv")
        subprocess.run(["glslangValidator", "-V", "--quiet", source, "-o", shader], check=True)
        subprocess.run(["spirv-opt", "--ssa-rewrite", shader, "-o", shader], check=True)
    inputs.write_text(f".buffer out u32[{LANES}]\n.bind 0.0 = out\n")
    printed = subprocess.run(
        [*command, f"--exec-inputs={inputs}", shader], check=True, stdout=subprocess.PIPE, text=True
    )
    expected = [run(body, run(body, lane * 0x9E3779B9 % 2**32)[0])[0] for lane in range(LANES)]
    found = [int(word) for word in printed.stdout.removeprefix("out = ").split(",")]
    assert found == expected, f"seed {seed}: {shader} gives {found}, not {expected}"


for seed in range(int(sys.argv[1]), int(sys.argv[2])):
    check(seed, sys.argv[3], sys.argv[4], sys.argv[5:])
