"""Arithmetic with no load near it is reordered only in a long stretch, and only where the ALU is pipelined."""

# RUN: %python %s 16 | aco-run --gfx=gfx10 --run-pass=sched --check-exec - | FileCheck --check-prefix=MIXED %s
# RUN: %python %s 15 | aco-run --gfx=gfx10 --run-pass=sched - | FileCheck --check-prefix=KEPT %s
# RUN: %python %s 16 | aco-run --gfx=gfx9 --run-pass=sched - | FileCheck --check-prefix=KEPT %s
# MIXED: %b1 =
# MIXED: %a15 =
# KEPT: %a15 =
# KEPT: %b1 =

import sys

length = int(sys.argv[1])
print("v1: %a0:v[0], v1: %b0:v[1] = p_startpgm")
for chain in "ab":
    for step in range(length):
        print(f"v1: %{chain}{step + 1} = v_mul_f32 %{chain}{step}, %{chain}{step}")
print(f"s_setprio imm:1\np_unit_test %a{length}, %b{length}")
