// Normalised bytes and shorts become floats, by a division.
// IN a @0 u32[64] = any|0x80808080|0x7fff8000
// OUT r @1 f32[64][3][4] ulps=2.5
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { vec4 r[][3]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = vec4[](unpackUnorm4x8(a[i]), unpackSnorm4x8(a[i]), vec4(unpackUnorm2x16(a[i]), unpackSnorm2x16(a[i])));
}
