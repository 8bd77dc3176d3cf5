// Every comparison of 32-bit floats and its negation, with infinities and NaNs.
// IN a @0 f32[64][2] = edges|-1..1/1|inf|-inf|nan
// OUT r @1 u32[64][10]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][10]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float x = a[i].x, y = a[i].y;
  precise uint results[] = uint[](uint(x == y), uint(x != y), uint(x < y), uint(x <= y), uint(x > y), uint(x >= y),
      uint(!(x < y)), uint(!(x >= y)), uint(isnan(x)), uint(isinf(y)));
  r[i] = results;
}
