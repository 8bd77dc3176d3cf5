// Every comparison of 16-bit integers, as a value and as a choice.
// IN a @0 i16[64][2] = any|-1..1
// OUT r @1 u32[64][12]
// OUT chosen @2 i16[64][3]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { i16vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][12]; };
layout(binding = 2) writeonly buffer Chosen { int16_t chosen[][3]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int16_t x = a[i].x, y = a[i].y;
  uint16_t u = uint16_t(x), v = uint16_t(y);
  r[i] = uint[](uint(x == y), uint(x != y), uint(x < y), uint(x <= y), uint(x > y), uint(x >= y), uint(u < v),
      uint(u <= v), uint(u > v), uint(u >= v), uint(x < int16_t(0)), uint(bool(u)));
  chosen[i] = int16_t[](x < y ? x : int16_t(7), u >= v ? -y : x, int16_t(x == y));
}
