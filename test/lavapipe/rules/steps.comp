// Smooth steps, which clamp what is often clamped already.
// IN a @0 f32[64][4] = -8.0..8.0|-1.5..1.5|0|1|2
// OUT r @1 f32[64][3] ulps=8 abs=1e-6
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][3]; };

uint column = 0;
void put(float value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  vec4 v = a[gl_LocalInvocationIndex];
  float x = v.x, y = v.y, z = v.z, w = v.w;
  put(smoothstep(0.0, 1.0, clamp(x, 0.0, 1.0)));  // fsat-bounded
  put(smoothstep(0.0, 1.0, max(y, 0.0)));         // fsat-of-maximum
  put(smoothstep(-2.0, 6.0, z));
}
