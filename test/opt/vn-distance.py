# vn keeps no value for more than 4,096 instructions, so that the live values do not grow with the program.
# RUN: %python %s 4000 | aco-run --start-before=vn --stop-after=vn - | FileCheck %s --check-prefix=NEAR
# RUN: %python %s 4200 | aco-run --start-before=vn --stop-after=vn - | FileCheck %s --check-prefix=FAR
# NEAR: p_unit_test %first, %first,
# FAR: p_unit_test %first, %second,
import sys

count = int(sys.argv[1])
print(".gfx gfx10\nv1: %step0 = p_unit_test\n%first = v_not_b32 %step0")
for step in range(count):
    print(f"%step{step + 1} = v_xor_b32 1, %step{step}")
print(f"%second = v_not_b32 %step0\np_unit_test %first, %second, %step{count}")
