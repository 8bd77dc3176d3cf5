// Values that are computed at the top and read only in an arm, in a loop or after it.
// IN a @0 u32[64] = random
// UNIFORM u @1 u32[16] = random
// OUT r @2 u32[64][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) uniform Block { uvec4 u[4]; };
layout(binding = 2) writeonly buffer Rs { uint r[][2]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = a[i], in_arm = u[x % 4].x, in_loop = u[x % 3].y, at_end = x * 77, turn, scaled;
  bool is_low = x < 0x70000000u;
  r[i][0] = 0;
  if (x % 2 == 0) r[i][0] = in_arm;
  for (turn = 0;; ++turn) {
    scaled = turn * 5;
    if (turn == a[i] % 7) break;
    x = x * 3 + in_loop;
  }
  r[i][1] = is_low ? at_end + scaled : x;
}
