// Vectors of 8 and 16 bits, whose components share registers.
// IN a @0 i16[64][4] = any
// IN b @1 u8[64][4] = any
// OUT r @2 i16[64][6][4]
// OUT s @3 u8[64][5][4]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { i16vec4 a[]; };
layout(binding = 1) readonly buffer Bs { u8vec4 b[]; };
layout(binding = 2) writeonly buffer Rs { i16vec4 r[][6]; };
layout(binding = 3) writeonly buffer Ss { u8vec4 s[][5]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  i16vec4 x = a[i], y = a[i ^ 1].wzyx;
  u8vec4 u = b[i], v = b[i ^ 1].yxwz;
  r[i] = i16vec4[](x + y, x * y - x.xxzz, max(x, y), x >> (y & 15s), mix(x, y, lessThan(u, v)), i16vec4(u));
  s[i] = u8vec4[](u + v, u * v, min(u, v), u8vec4(x), u8vec4(u.xyz - v.zyx, 9));
}
