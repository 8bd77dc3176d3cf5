// Linear interpolation.
// IN a @0 f32[64][4] = -8.0..8.0|-1.5..1.5|0|1|2
// OUT r @1 f32[64][9] ulps=4 abs=4e-5
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][9]; };

uint column = 0;
void put(float value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  vec4 v = a[gl_LocalInvocationIndex];
  float x = v.x, y = v.y, z = v.z, w = v.w;
  put(mix(x, y, 0.0));                         // flrp-at-start
  put(mix(x, y, 1.0));                         // flrp-at-end
  put(mix(z, z, w));                           // flrp-same
  put(mix(0.0, x, y));                         // flrp-from-zero
  put(mix(x, x + y, fract(z)));                // flrp-by-step
  put(mix(x, y, fract(w)));                    // fused
  put(mix(2.0, 5.0, x));                       // between-constants
  put(mix(z, w, 0.3));                         // weighted
  put(mix(1e9, 1.0, min(abs(x) + 1.0, 1.0)));  // weighted
}
