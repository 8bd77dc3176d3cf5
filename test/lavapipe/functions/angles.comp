// Degrees and radians are products with a rounded constant.
// IN a @0 f32[64][4] = random
// OUT r @1 f32[64][2][4] ulps=2
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { vec4 r[][2]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = vec4[](radians(a[i]), degrees(a[i]));
}
