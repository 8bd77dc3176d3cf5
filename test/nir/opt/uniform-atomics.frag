// Neither a helper lane nor a demoted one counts, or does the atomic for the others.
// RUN: aco-run --gfx=gfx10.3 --remarks=nir-uniform-atomics --emit=none %s 2>&1 | FileCheck %s
// RUN: aco-run --gfx=all --exec %s | FileCheck %s --check-prefix=EXEC
// .pixels 3, 1
// .buffer list u32[4] = 0
// .bind 0.0 = list
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) buffer List { uint count; uint columns[]; };
layout(location = 0) out vec4 color;

void main() {
  uint x = uint(gl_FragCoord.x);
  if (x == 0) demote;
  columns[atomicAdd(count, 1)] = 10 * x;  // CHECK: uniform-atomics/one-lane
  color = vec4(dFdx(gl_FragCoord.x * gl_FragCoord.x));
}
// EXEC: 2, 10, 20, 0
