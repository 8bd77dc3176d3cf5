// Parameters are copied in and out: changing an `in` leaves its argument as it was.
// IN a @0 i32[64][4] = -50..50
// OUT r @1 i32[64][2][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) writeonly buffer Rs { ivec4 r[][2]; };

void exchange(inout int x, inout int y) {
  int held = x;
  x = y;
  y = held;
}

int split(int x, out int low, const in int bits) {
  low = x & (1 << bits) - 1;
  x >>= bits;
  return x;
}

void flip(inout ivec2 pair) { pair = ivec2(pair.y, -pair.x); }

void main() {
  uint i = gl_GlobalInvocationID.x;
  ivec4 v = a[i];
  int low;
  exchange(v.x, v.w);
  int high = split(v.y, low, 3);
  flip(v.zx);
  exchange(v[i % 4], low);
  r[i] = ivec4[](v, ivec4(high, low, 0, 0));
}
