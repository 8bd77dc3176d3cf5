// A hundred values are live around a loop.
// IN a @0 u32[32][24][4] = random
// OUT r @1 u32[32][4]
// PUSH u32 = 3
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer As { uvec4 a[][24]; };
layout(binding = 1) writeonly buffer Rs { uvec4 r[]; };

layout(push_constant) uniform Push { uint turns; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uvec4 state[24] = a[i], sum = uvec4(0);
  for (uint turn = 0; turn < turns; turn++) {
    [[unroll]] for (int k = 0; k < 24; k++) state[k] += state[(k + 7) % 24].yzwx ^ turn;
  }
  [[unroll]] for (int k = 0; k < 24; k++) sum = sum * 3 + state[k];
  r[i] = sum;
}
