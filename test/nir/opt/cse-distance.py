"""Arithmetic is computed again rather than kept for thousands of instructions, unless it is wanted on the way."""

# RUN: %python %s 4000 | aco-run --gfx=gfx10.3 --run-pass=nir-cse - | grep -c imul | FileCheck --check-prefix=ONE %s
# RUN: %python %s 4200 | aco-run --gfx=gfx10.3 --run-pass=nir-cse - | grep -c imul | FileCheck --check-prefix=TWO %s
# RUN: %python %s 4000 4000 | aco-run --gfx=gfx10.3 --run-pass=nir-cse - | grep -c imul \
# RUN:   | FileCheck --check-prefix=ONE %s
# ONE: {{^}}1{{$}}
# TWO: {{^}}2{{$}}

import sys

print("decl_arg v1 %x")
for number, gap in enumerate([*sys.argv[1:], 0]):
    print(f"%square{number} = imul %x, %x\n@unit_test_amd (%square{number})")
    print("@unit_test_amd (%x)\n" * int(gap))
