// A load that its condition keeps within bounds must not run for the other lanes: once it is joined with its
// neighbour, both would start before the buffer. Push constants have no bounds at all.
// RUN: aco-run --gfx=gfx6,gfx9,gfx12 --exec %s | FileCheck %s
// .buffer const a u32[4] = 10, 20, 30, 40
// .buffer r u32[6] = 0
// .bind 0.0 = a
// .bind 0.1 = r
// .push u32 = 6, 100, 200, 300
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) buffer R { uint r[]; };
layout(push_constant) uniform Pushed { uint mask, pushed[3]; };

void main() {
  uint i = gl_LocalInvocationID.x, sum = a[i];
  [[flatten]] if (i > 0) sum += a[i - 1];
  r[i] = sum;

  uint from_buffer = 0, from_block = 0;
  for (int k = 0; k < 3; ++k)
    if ((mask >> k & 1) != 0) from_buffer += a[k - 1];
  for (int k = 0; k < 5; ++k)
    if ((mask >> k & 1) != 0) from_block += pushed[2 * k - 2];
  r[4] = from_buffer;
  r[5] = from_block;
}
// CHECK-COUNT-3: r = 10, 30, 50, 70, 30, 400
