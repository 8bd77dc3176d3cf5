// Every comparison of 32-bit integers, as a value and as a choice.
// IN a @0 i32[64][2] = any|-1..1
// OUT r @1 u32[64][12]
// OUT chosen @2 i32[64][3]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec2 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][12]; };
layout(binding = 2) writeonly buffer Chosen { int chosen[][3]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = a[i].x, y = a[i].y;
  uint u = uint(x), v = uint(y);
  r[i] = uint[](uint(x == y), uint(x != y), uint(x < y), uint(x <= y), uint(x > y), uint(x >= y), uint(u < v),
      uint(u <= v), uint(u > v), uint(u >= v), uint(x < int(0)), uint(bool(u)));
  chosen[i] = int[](x < y ? x : int(7), u >= v ? -y : x, int(x == y));
}
