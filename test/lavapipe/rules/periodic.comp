// Sines and remainders.
// IN a @0 f32[64][4] = 0.125..4.0
// OUT r @1 f32[64][4] abs=5e-4
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][4]; };

uint column = 0;
void put(float value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  vec4 v = a[gl_LocalInvocationIndex];
  float x = v.x, y = v.y, z = v.z, w = v.w;
  put(sin(x - 2.0));   // fsin
  put(cos(y - 2.0));   // fcos
  put(mod(z, 0.75));   // fmod
  put(mod(-w, 0.75));
}
