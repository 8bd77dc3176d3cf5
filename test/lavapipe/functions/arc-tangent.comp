// atan of one argument and of two, in every quadrant and on the axes.
// IN a @0 f32[64][2] = random|1|-1|0, random|1|-1
// OUT r @1 f32[64][4] ulps=4096
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float x = a[i].x, y = a[i].y;
  r[i] = float[](atan(x), atan(y, x), atan(x, abs(y)), atan(y * 0.125, y));
}
