"""Deep calls, deep nests and many variables take no stack and little time. Runaway growth is refused."""

# RUN: %python %s doubling | not aco-run --gfx=gfx9 --run-pass=nir-inline - 2>&1 | FileCheck %s --check-prefix=DOUBLING
# RUN: %python %s chain | aco-run --gfx=gfx9 --run-pass=nir-inline - | FileCheck %s --check-prefix=CHAIN
# RUN: %python %s nest | aco-run --gfx=gfx9 --run-pass=nir-vars-to-ssa - > %t
# RUN: grep -c "= phi" %t | FileCheck %s --check-prefix=NEST
# RUN: %python %s arms | aco-run --gfx=gfx9 --run-pass=nir-vars-to-ssa - > %t
# RUN: grep -c "= phi" %t | FileCheck %s --check-prefix=NEST
# RUN: %python %s chase | aco-run --gfx=gfx9 --run-pass=nir-lower-arrays - > %t
# RUN: not grep -e @variable -e _local -e _scratch %t
# RUN: %python %s chase | aco-run --gfx=gfx9 --run-pass=nir-optimize - | FileCheck %s --check-prefix=CHASE
# RUN: %python %s tables | not aco-run --gfx=gfx9 --run-pass=nir-lower-arrays - 2>&1 | FileCheck %s --check-prefix=TABLE
# CHASE: %[[FOUR:.*]] = load_const (0x00000004 = {{.*}})
# CHASE-NEXT: @unit_test_amd (%[[FOUR]] (0x4))
# TABLE: :51:{{.*}} error: with the 1048576 bytes of this variable, each invocation needs more than
# DOUBLING: :102:{{.*}} error: with this call of 'f100', inlining would add more than 2000000 instructions
# CHAIN: @unit_test_amd (%x)
# NEST: {{^}}5000{{$}}

import sys

DEPTH = 5000

if sys.argv[1] == "doubling":
    print("function f0 { }")
    for i in range(100):
        print(f"function f{i + 1} {{ if true {{ @call f{i} }} else {{ @call f{i} }} }}")
    print("@call f100")
elif sys.argv[1] == "chain":
    print("function f0 (%p) { @unit_test_amd (%p) }")
    for i in range(DEPTH):
        print(f"function f{i + 1} (%p) {{ @call f{i} (%p) }}")
    print(f"%x = @unit_test_divergent_amd\n@call f{DEPTH} (%x)")
elif sys.argv[1] == "arms":
    # Each level has a variable that only the arms of an if write.
    print("1 %c = @unit_test_divergent_amd")
    for i in range(DEPTH):
        print(f"%v{i} = @variable\nif %c {{ @store_local (1, %v{i}) }} else {{ @store_local (2, %v{i}) }}")
        print(f"%x{i} = @load_local (%v{i})\n@unit_test_amd (%x{i})\nif %c {{")
    print("}\n" * DEPTH)
elif sys.argv[1] == "chase":
    # Each variable holds the offset for the next.
    print("%x0 = load_const (4)")
    for i in range(DEPTH):
        print(f"%v{i} = @variable (range=8)\n@store_local (4, %v{i}, 4)\n%x{i + 1} = @load_local (%v{i}, %x{i})")
    print(f"@unit_test_amd (%x{DEPTH})")
elif sys.argv[1] == "tables":
    # The constant data has room for 16 of these.
    print("%x0 = @unit_test_divergent_amd")
    for i in range(DEPTH):
        print(f"%v{i} = @variable (range=1048576)\n@store_local (1, %v{i})\n%x{i + 1} = @load_local (%v{i}, %x{i})")
else:
    # Each level has a variable that needs one phi, and is read at the bottom.
    print("1 %c = @unit_test_divergent_amd")
    for i in range(DEPTH):
        print(f"%v{i} = @variable\n@store_local (0, %v{i})\nif %c {{ @store_local (1, %v{i}) }}\nif %c {{")
    for i in range(DEPTH):
        print(f"%x{i} = @load_local (%v{i})\n@unit_test_amd (%x{i})")
    print("}\n" * DEPTH)
