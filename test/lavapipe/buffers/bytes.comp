// Neighbouring bytes and shorts, loaded and stored at every alignment.
// IN a @0 u8[200] = random
// INOUT r @1 u8[224] = 0xee
// INOUT s @2 u16[128] = 0xeeee
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer As { uint8_t a[]; };
layout(binding = 1) buffer Rs { uint8_t r[]; };
layout(binding = 2) buffer Ss { uint16_t s[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint from = i * 5, to = i * 7;
  r[to] = a[from + 3];
  r[to + 1] = a[from + 2];
  r[to + 2] = a[from + 1];
  r[to + 3] = a[from];
  r[to + 5] = a[from + 4];
  s[i * 4 + 1] = uint16_t(int8_t(a[from]));
  s[i * 4 + 2] = uint16_t(a[2]) + uint16_t(a[3]);
  s[i * 4 + 3] += uint16_t(a[gl_WorkGroupID.x + 7]);
}
