// Descriptors leave a loop, but for those that it chooses, and those for which there is no room.
// RUN: aco-run --gfx=gfx10.3 --stop-after=nir-hoist-descriptors %s | FileCheck %s --implicit-check-not=load_smem
// RUN: aco-run --gfx=all --exec %s | FileCheck %s --check-prefix=EXEC
// .buffer sums u32[4] = 0
// .buffer terms u32[4] = index + 1
// .bind 0.0 = sums
// .bind 0.1[0] = terms
// .bind 0.1[1] = terms
// .push u32 = 4
#version 460
layout(binding = 0) buffer Sums { uint sums[]; };
layout(binding = 1) buffer Terms { uint terms[]; } tables[2];
layout(binding = 2) uniform sampler2D first;
layout(binding = 3) uniform sampler2D second;
layout(push_constant) uniform Constants { uint count; };

// The array's address, the sums' descriptor for both arms, and one texture with both samplers.
// CHECK: 32 {{.*}} = @load_smem_amd
// CHECK: 32x4 {{.*}} = @load_smem_amd
// CHECK: 32x8 {{.*}} = @load_smem_amd
// CHECK-COUNT-2: 32x4 {{.*}} = @load_smem_amd
// CHECK: loop {
// CHECK: 32x4 {{.*}} = @load_smem_amd
// CHECK: 32x8 {{.*}} = @load_smem_amd
void main() {
  for (uint i = 0; i < count; ++i) {
    uint term = tables[i & 1].terms[i];
    if (term < 100) sums[i] = term * term;
    else sums[0] = uint(textureLod(first, vec2(term), 0).x + textureLod(second, vec2(term), 0).x);
  }
}
// EXEC: 1, 4, 9, 16
