// Every comparison of 8-bit integers, as a value and as a choice.
// IN a @0 i8[64][2] = any|-1..1
// OUT r @1 u32[64][12]
// OUT chosen @2 i8[64][3]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { i8vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][12]; };
layout(binding = 2) writeonly buffer Chosen { int8_t chosen[][3]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int8_t x = a[i].x, y = a[i].y;
  uint8_t u = uint8_t(x), v = uint8_t(y);
  r[i] = uint[](uint(x == y), uint(x != y), uint(x < y), uint(x <= y), uint(x > y), uint(x >= y), uint(u < v),
      uint(u <= v), uint(u > v), uint(u >= v), uint(x < int8_t(0)), uint(bool(u)));
  chosen[i] = int8_t[](x < y ? x : int8_t(7), u >= v ? -y : x, int8_t(x == y));
}
