"""A load reaches its reader backwards through a long chain of overlapping loops, each of which has loads of its own."""

# RUN: %python %s > %t.aco
# RUN: aco-run --gfx=gfx10.3 --run-pass=waitcnt %t.aco | FileCheck %s --implicit-check-not=s_wait

# CHECK:      s_waitcnt lgkmcnt(0){{$}}
# CHECK-NEXT: p_unit_test

LOOPS = 500

print("s_nop", "loop0:", "p_unit_test s[4]", sep="\n")
for i in range(1, LOOPS):
    print(f"loop{i}:", f"v[{i % 50}] = buffer_load_dword s[0-3], v[99], 0 offen", sep="\n")
    print(f"s_cbranch_scc1 loop{i - 1}")
# The load may also meet itself.
# CHECK:      s_waitcnt lgkmcnt(0){{$}}
# CHECK-NEXT: s_load_dword
print("s[4] = s_load_dword s[0-1], 0", "s_cbranch_scc0 back", "s_endpgm", sep="\n")
print("back:", f"s_branch loop{LOOPS - 1}", sep="\n")
