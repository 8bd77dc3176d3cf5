// Comparisons of floats that a boolean has chosen.
// IN a @0 f32[64][4] = -8.0..8.0|-1.5..1.5|0|1|2
// OUT r @1 u32[64][9]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][9]; };

uint column = 0;
void put(bool value) { r[gl_LocalInvocationIndex][column++] = uint(value); }

void main() {
  vec4 v = a[gl_LocalInvocationIndex];
  float x = v.x, y = v.y, z = v.z, w = v.w;
  put((x < y ? 2.0 : 5.0) == 2.0);      // feq-of-choice
  put((x < z ? 2.0 : 5.0) != 2.0);      // fneu-of-choice
  put((x < w ? 2.0 : 5.0) < 3.0);       // flt-of-choice
  put(step(x, y) == 0.0);               // feq-of-b2f
  put(step(x, z) != 0.0);               // fneu-of-b2f
  put(step(x, w) < 0.5);                // flt-of-b2f
  put(step(y, z) >= 0.5);               // fge-of-b2f
  put(step(z, w) + step(w, x) == 0.0);  // feq-sum-of-b2f
  put(step(y, w) > 0.5);                // flt-below-b2f
}
