"""gfx6 moves bytes within a register through a spare one, so a shader with bytes that spills must leave one."""

# RUN: %python %s > %t.aco
# RUN: aco-run --gfx=gfx6 --check-exec -O0 --emit=none %t.aco
# RUN: aco-run --gfx=gfx6 -O0 --stop-after=ra %t.aco | FileCheck %s --implicit-check-not='v[255]'
# CHECK: v[254]

COUNT = 260

print("s2: %ring:s[0-1], s1: %offset:s[2] = p_startpgm")
for i in range(COUNT):
    print(f"v1: %v{i} = p_unit_test")
print("v1: %word = p_unit_test")
print("v1b: %a, v1b: %b, v1b: %c, v1b: %d = p_split_vector %word")
print("v1: %turned = p_create_vector %c, %b, %a, %d")
print("p_unit_test %turned")
for i in range(COUNT):
    print(f"p_unit_test %v{i}")
