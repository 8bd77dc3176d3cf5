// Comparisons of floats.
// IN a @0 f32[64][4] = -8.0..8.0|-1.5..1.5|0|1|2
// OUT r @1 u32[64][19]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][19]; };

uint column = 0;
void put(bool value) { r[gl_LocalInvocationIndex][column++] = uint(value); }

void main() {
  vec4 v = a[gl_LocalInvocationIndex];
  float x = v.x, y = v.y, z = v.z, w = v.w;
  put(!(x == y));                  // inot-feq
  put(!(z != w));                  // inot-fneu
  put(!(x < z));                   // inot-flt
  put(!(y >= w));                  // inot-fge
  put(-x < -y);                    // flt-both-negated
  put(-z >= -w);                   // fge-both-negated
  put(-x < 1.0);                   // flt-negated
  put(-y >= 1.0);                  // fge-negated
  put(abs(z) == 0.0);              // feq-magnitude-zero
  put(abs(w) != 0.0);              // fneu-magnitude-zero
  put(x * x < 0.0);                // flt-never
  put(fract(y) > 1.0);             // flt-never-above
  put(clamp(z, 0.0, 1.0) >= 0.0);  // fge-always
  put(x - y < 0.0);                // flt-difference
  put(x - z >= 0.0);               // fge-difference
  put(x - w == 0.0);               // feq-difference
  put(y - z != 0.0);               // fneu-difference
  put(y - w > 0.0);                // flt-zero-to-difference
  put(z - w <= 0.0);               // fge-zero-to-difference
}
