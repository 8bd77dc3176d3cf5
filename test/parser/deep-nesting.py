"""Reading does not recurse: 20,000 levels are read with a stack of 256 KiB."""

# RUN: %python %s > %t.aco
# RUN: sh -c 'ulimit -s 256; aco-run --gfx=gfx10 --stop-after=isel %t.aco' | grep -c loop-header | FileCheck %s
# CHECK: 10000

print("lm: %c = p_unit_test")
print("loop {\nif %c {\n" * 10000 + "}\nbreak\n}\n" * 10000)
