// A load stays below the discard that keeps it within bounds. Joined with the one above, it would make that read zero.
// RUN: aco-run --gfx=gfx9,gfx12 --exec %s | FileCheck %s
// .buffer const a u32[4] = 10,20,30,40
// .bind 0.0 = a
// .print u32 mrt0
#version 460
layout(binding = 0) readonly buffer A { uint a[]; };
layout(location = 0) out uint color;
void main() {
  uint i = uint(gl_FragCoord.x), x = a[i];
  if (x == 10) discard;
  color = x + a[i - 1];
}
// CHECK-COUNT-2: mrt0.x = -, 30, -, 30
