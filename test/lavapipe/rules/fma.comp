// Fused products and sums.
// IN a @0 f32[64][4] = -8.0..8.0|-1.5..1.5|0|1|2
// OUT r @1 f32[64][5] ulps=2 abs=2e-5
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][5]; };

uint column = 0;
void put(float value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  vec4 v = a[gl_LocalInvocationIndex];
  float x = v.x, y = v.y, z = v.z, w = v.w;
  put(fma(x, y, z));      // ffma-apart
  put(fma(x, 0.0, y));    // ffma-zero-factor
  put(fma(x, 1.0, z));    // ffma-unit-factor
  put(fma(z, w, 0.0));    // ffma-zero-term
  put(fma(2.0, 3.0, w));  // ffma-constant-product
}
