// Dividends with known bounds, on both sides of what an f32 can divide.
// IN a @0 i32[64][2] = any
// OUT r @1 i32[64][6]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec2 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][6]; };

void main() {
  uint i = gl_LocalInvocationID.x;
  uint small = a[i].x >> 13, larger = a[i].x >> 7, y = max(a[i].y, 1), few = a[i].y % 9 + 1;
  r[i] = uint[](small / y, small % few, int(small) / int(y), larger / few, i / few, i % few);
}
