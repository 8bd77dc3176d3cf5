// A compute shader runs with only its buffers and bindings stated: ids in three dimensions, several waves, LDS, scratch,
// a buffer's address and a distant set.
// RUN: aco-run --gfx=all --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx10.3,gfx12 --wave=32 --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx7,gfx11 -O0 --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx10 --stop-after=nir-vars-to-ssa --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx10 --emit=ir --stop-after=ra %s | aco-run --exec - | FileCheck %s
// RUN: aco-run --gfx=gfx9 --check-exec --emit=none %s 2>&1 | count 0
// .buffer corners u32[4]
// .buffer sums u32[4] = 0
// .bind 6.3 = corners
// .push u64 = address(sums)
// .push u32 = 70
// .dispatch 2, 1, 2
#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 8, local_size_y = 4, local_size_z = 3) in;
layout(set = 6, binding = 3) buffer Corners { uint corners[]; };
layout(buffer_reference) buffer Sums { uint at[]; };
layout(push_constant) uniform Push { Sums sums; uint pick; };
shared uint exchange[96];

void main() {
  uint group = gl_WorkGroupID.z * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  uvec3 id = gl_GlobalInvocationID;
  exchange[gl_LocalInvocationIndex] = id.x * 100 + id.y * 10 + id.z;
  barrier();
  if (gl_LocalInvocationIndex == 0) corners[group] = exchange[95];

  uint large[200];
  large[pick] = gl_LocalInvocationIndex;
  large[pick + 100] = group;
  atomicAdd(sums.at[group], large[pick + group % 2 * 100]);
}
// CHECK: corners = 732, 1532, 735, 1535
// CHECK: sums = 4560, 96, 4560, 288
