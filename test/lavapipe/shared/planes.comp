// Places that lie whole planes apart are paired with the long stride, for dwords and for pairs of them.
// IN a @0 u32[64][2] = random
// OUT r @1 u32[64][2][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec2 a[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[][2]; };

shared uint single[8][64];
shared uvec2 twofold[8][64];

void main() {
  uint i = gl_LocalInvocationID.x;
  uvec2 x = a[i];
  single[7][i] = x.x;
  single[1][i] = x.y;
  twofold[0][i] = x + 1;
  twofold[6][i] = x.yx * 3;
  barrier();
  uint other = 63 - i;
  r[i] = uvec2[](uvec2(single[1][other], single[7][other]), twofold[6][other] - twofold[0][other]);
}
