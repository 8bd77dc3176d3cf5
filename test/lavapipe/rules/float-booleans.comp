// Booleans as floats.
// IN a @0 f32[64][4] = -8.0..8.0|-1.5..1.5|0|1|2
// OUT r @1 f32[64][15]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][15]; };

uint column = 0;
void put(float value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  vec4 v = a[gl_LocalInvocationIndex];
  float x = v.x, y = v.y, z = v.z, w = v.w;
  put(x < y ? 1.0 : 0.0);            // bcsel-b2f
  put(x < z ? x : z);                // bcsel-fmin
  put(y < w ? w : y);                // bcsel-fmax
  put(z < 0.0 ? -z : z);             // bcsel-fabs
  put(z < 2.0 ? x + y : x + w);      // bcsel-common-fadd
  put(w < 2.0 ? y * x : y * z);      // bcsel-common-fmul
  put((x < 1.0 ? 2.0 : 5.0) + 3.0);  // fadd-of-choice
  put((y < 1.0 ? 2.0 : 5.0) * 3.0);  // fmul-of-choice
  put(step(x, w) * step(y, z));      // fmul-of-b2f
  put(max(step(x, z), step(y, w)));  // fmax-of-b2f
  put(x * step(z, w));               // fmul-boolean
  put(1.0 - step(w, x));             // fadd-opposite-boolean
  put(mix(x, y, step(w, z)));        // flrp-boolean
  put(float(uint(x < 2.0)));         // u2f-of-b2i
  put(float(int(y < 2.0)));          // i2f-of-b2i
}
