// Words and fields that are chosen by a bit's position.
// IN a @0 u32[64][4] = 0..127|any
// OUT r @1 u32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][4]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  uvec4 v = a[i];
  uint words[4] = {v.x, v.y, v.z, v.w};
  int bit = int(v.x);
  r[i][0] = bit >= 0 && bit < 128 ? words[bit >> 5] : 0;   // uge-scaled-quotient
  words[v.y & 3] = i;                                      // ieq-scaled
  r[i][1] = words[v.z & 3];                                // uge-scaled
  int offset = int(v.w), width = int(v.z) & 15 & ~offset;
  r[i][2] = bitfieldExtract(v.x, offset & 31, width);      // ubfe-masked-offset
  r[i][3] = bitfieldExtract(int(v.y), offset & 31, width);  // ibfe-masked-offset
}
