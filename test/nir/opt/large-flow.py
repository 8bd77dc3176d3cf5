"""Deep nests and long switches lose their loops with no recursion, and keep all their effects."""

# RUN: %python %s nest | aco-run --gfx=gfx10.3 --run-pass=nir-optimize - > %t.nest
# RUN: %python %s switch | aco-run --gfx=gfx10.3 --run-pass=nir-optimize - > %t.switch
# RUN: %python %s loops | aco-run --gfx=gfx10.3 --run-pass=nir-optimize - > %t.loops
# RUN: not grep -e 'loop {' -e break %t.nest %t.switch %t.loops
# RUN: grep -c -h @unit_test_amd %t.nest %t.switch %t.loops | FileCheck %s
# CHECK-COUNT-3: {{^}}5000{{$}}

import sys

CASES = range(5000)
SHOW = "@unit_test_amd (%x)\n"


def opening(case: int) -> str:
    return f"%c{case} = ieq %x, {case}\nif %c{case} {{\n"


TEXTS = {
    "nest": "loop {\n" + "".join(map(opening, CASES)) + "break\n" + f"}}\n{SHOW}" * len(CASES) + "break }",
    "switch": "loop {\n" + "".join(f"{opening(case)}{SHOW}break }}\n" for case in CASES) + "break }",
    "loops": "".join(f"loop {{\n{opening(case)}break }}\n{SHOW}" for case in CASES) + "break }\n" * len(CASES),
}
print("decl_arg v1 %x\n" + TEXTS[sys.argv[1]])
