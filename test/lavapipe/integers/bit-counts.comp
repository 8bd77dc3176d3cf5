// Counting, finding and reversing bits, in scalars and vectors.
// IN a @0 i32[64][2] = any
// OUT r @1 i32[64][7][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec2 a[]; };
layout(binding = 1) writeonly buffer Rs { ivec2 r[][7]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  ivec2 x = a[i];
  r[i] = ivec2[](bitCount(x), findLSB(x), findMSB(x), findMSB(uvec2(x)), bitfieldReverse(x), 31 - findMSB(uvec2(x)),
      ivec2(bitCount(x.x & 0xff) + x.y, findLSB(x.y | 256)));
}
