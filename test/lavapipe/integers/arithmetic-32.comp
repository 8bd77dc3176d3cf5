// Sums, products, signs and bounds of 32-bit integers, which wrap.
// IN a @0 i32[64][4] = any
// OUT r @1 i32[64][15]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) writeonly buffer Rs { int r[][15]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = a[i].x, y = a[i].y, z = a[i].z;
  uint u = uint(x), v = uint(y), w = uint(z);
  r[i] = int[](x + y, x - y, x * y, x * y + z, -x, abs(x), sign(x), min(x, y), max(x, y), int(min(u, v)),
      int(max(u, v)), clamp(x, min(y, z), max(y, z)), int(clamp(u, min(v, w), max(v, w))), x * int(12), x - int(100));
}
