// One lane does an atomic that is the same in all, and each lane still gets its own result.
// RUN: aco-run --gfx=gfx10.3 --remarks=nir-uniform-atomics --emit=none %s 2>&1 | grep -o 'applied.*' | FileCheck %s --implicit-check-not=applied
// RUN: aco-run --gfx=all --exec %s | FileCheck %s --check-prefix=EXEC
// RUN: aco-run --gfx=gfx9 -O0 --exec %s | FileCheck %s --check-prefix=EXEC
// .buffer cells u32[6] = 10
// .buffer got u32[16] = 0
// .bind 0.0 = cells
// .bind 0.1 = got
// .push u32 = 30
#version 460
layout(local_size_x = 4) in;
layout(binding = 0) buffer Cells { uint cells[]; };
layout(binding = 1) buffer Got { uint got[][4]; };
layout(push_constant) uniform Constants { uint amount; };
shared uint up, down;

void main() {
  uint i = gl_LocalInvocationIndex;
  up = down = 50;
  barrier();
  if (i != 0) {
    got[0][i] = atomicAdd(cells[0], amount);  // CHECK: applied uniform-atomics/one-lane
    got[1][i] = atomicMax(cells[1], amount);  // CHECK: applied uniform-atomics/one-lane
    got[2][i] = atomicAdd(up, 1);             // CHECK: applied uniform-atomics/counter
    got[3][i] = atomicAdd(down, -1);          // CHECK: applied uniform-atomics/counter
  }
  // The operand differs, the place differs, and one lane is alone.
  atomicAdd(cells[2], i);
  atomicAdd(cells[3 + (i & 1)], 1);
  if (i == 0) atomicAdd(cells[5], 1);
}
// EXEC: 100, 30, 16, 12, 12, 11
// EXEC: 0, 10, 40, 70, 0, 10, 30, 30, 0, 50..52, 0, 50..48
