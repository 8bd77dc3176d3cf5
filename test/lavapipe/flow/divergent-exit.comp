// Values leave a loop at a different turn in each lane, also those that are uniform inside it.
// IN a @0 u32[64] = 0..12
// OUT r @1 u32[64][4]
// PUSH u32 = 3
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uvec4 r[]; };

layout(push_constant) uniform Push { uint factor; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint turn = 0, power = 1;
  bool odd = false;
  while (turn < a[i]) {
    power *= factor;
    odd = !odd;
    turn++;
  }
  r[i] = uvec4(turn, power, odd, power + factor);
}
