"""Deep and long shaders are read, verified and printed with no recursion, and their text stays in proportion."""

# RUN: %python %s deep | aco-run --gfx=gfx10.3 --stop-before=nir-tidy-flow - > %t
# RUN: grep -c 'loop {' %t | FileCheck %s
# RUN: not grep -E '^ {300}' %t
# RUN: %python %s breaks | aco-run --gfx=gfx10.3 --stop-before=nir-tidy-flow - | grep -c break | FileCheck %s
# CHECK: {{^}}20000{{$}}

# A high number takes no room.
# RUN: echo '%%999999998 = fneg 1' | aco-run --gfx=gfx10.3 --stop-before=nir-tidy-flow - \
# RUN:   | FileCheck %s --check-prefix=HIGH
# HIGH: %999999998 = fneg %999999999

# Reading stops after 100 errors, of which 50 are shown.
# RUN: %python %s faults | %exits 1 aco-run --gfx=gfx10.3 - | FileCheck %s --check-prefix=FAULTS
# FAULTS: note: 51 more messages are not shown

import sys

COUNT = 20000
TEXTS = {
    "deep": "loop { if %c {\n" * COUNT + "} break }\n" * COUNT,
    "breaks": "loop {\n" + "if %c { break }\n" * COUNT + "}\n%p = phi " + ", ".join(["1"] * COUNT),
    "faults": "fneg %missing\n" * COUNT,
}
print("decl_arg s1 1 %c\n" + TEXTS[sys.argv[1]])
