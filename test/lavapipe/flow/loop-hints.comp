// Hints to unroll or flatten, or not to, change no result.
// IN a @0 u32[64] = random
// OUT r @1 u32[64][2]
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = a[i], y = x;
  [[unroll]] for (int k = 0; k < 40; k++) x = x * 5 + k;
  [[dont_unroll]] for (int k = 0; k < 3; k++) y ^= y >> 7;
  [[flatten]] if (x > y) x = (x - y) / (y | 1);
  [[branch]] if (x % 2 == 0) y++;
  r[i] = uvec2(x, y);
}
