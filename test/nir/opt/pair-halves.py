"""Pairing halves changes no result, in seeded code with loops, swizzles, constants and halves from anywhere."""

# RUN: %python %s 0 20 | aco-run --gfx=gfx9,gfx11 --split-input-file --run-pass=nir-pair-halves --check-exec \
# RUN:   --remarks=nir-pair-halves --emit=none - 2> %t
# RUN: not grep -E "warning|error" %t
# RUN: grep -c "applied pair-halves/alu" %t | FileCheck %s
# CHECK: {{^[1-9][0-9]+$}}

import random
import sys

OPERATIONS = {"iadd": 2, "imul": 2, "isub": 2, "umax": 2, "ineg": 1, "ishl": 1}


def shader(rng):
    lines = ["16x4 %v = @unit_test_divergent_amd", "%d = @unit_test_divergent_amd"]
    lines += ["%x = unpack_32_2x16_split_x %d", "%y = unpack_32_2x16_split_y %d", "%n = u2u16 %d"]
    pairs = [("%v.x", "%v.y"), ("%v.w", "%v.z"), ("%v.x", "%v.z"), ("%y", "%x"), ("%n", "%n"), ("%n", "%x")]

    def compute(count):
        for _ in range(count):
            name, sources = rng.choice(list(OPERATIONS.items()))
            chosen = [rng.choice(pairs[-3:] + pairs) for _ in range(sources)]
            if sources == 2 and rng.random() < 0.2:
                chosen[1] = rng.choice([("3", "5"), ("7", "7")])
            if name == "ishl":
                chosen.append(rng.choice([("1", "2"), ("%d", "%d")]))
            labels = [f"%r{len(lines) + half}" for half in range(2)]
            for half, label in enumerate(labels):
                lines.append(f"{label} = {name} {', '.join(each[half] for each in chosen)}")
            pairs.append(rng.sample(labels, 2))

    compute(3)
    lines.append("loop {")
    first = len(lines)
    lines += [f"16 %p{i} = phi {rng.choice(rng.choice(pairs))}" for i in range(4)]
    pairs += [("%p0", "%p1"), ("%p3", "%p2"), ("%p1", "%p2")]
    lines += ["%turn = phi 0, %next", "%next = iadd %turn, 1"]
    compute(6)
    lines += ["%done = uge %turn, 2", "if %done { break }", "}"]
    for i in range(4):
        lines[first + i] += f", {rng.choice(rng.choice(pairs[-4:]))}"
    compute(2)
    return "\n".join(lines + [f"@unit_test_amd ({half})" for pair in pairs[-6:] for half in pair])


print("\n; -----\n".join(shader(random.Random(seed)) for seed in range(int(sys.argv[1]), int(sys.argv[2]))))
