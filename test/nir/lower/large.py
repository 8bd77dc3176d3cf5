"""Deep calls, deep nests and many variables take no stack and little time. Runaway growth is refused."""

# RUN: %python %s doubling | not aco-run --gfx=gfx9 --run-pass=nir-inline - 2>&1 | FileCheck %s --check-prefix=DOUBLING
# RUN: %python %s chain | aco-run --gfx=gfx9 --run-pass=nir-inline - | FileCheck %s --check-prefix=CHAIN
# RUN: %python %s nest | aco-run --gfx=gfx9 --run-pass=nir-vars-to-ssa - > %t
# RUN: grep -c "= phi" %t | FileCheck %s --check-prefix=NEST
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
else:
    # Each level has a variable that needs one phi, and is read at the bottom.
    print("1 %c = @unit_test_divergent_amd")
    for i in range(DEPTH):
        print(f"%v{i} = @variable\n@store_local (0, %v{i})\nif %c {{ @store_local (1, %v{i}) }}\nif %c {{")
    for i in range(DEPTH):
        print(f"%x{i} = @load_local (%v{i})\n@unit_test_amd (%x{i})")
    print("}\n" * DEPTH)
