// Extremes, clamps and rounding of floats.
// IN a @0 f32[64][4] = -8.0..8.0|-1.5..1.5|0|1|2
// OUT r @1 f32[64][18]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][18]; };

uint column = 0;
void put(float value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  vec4 v = a[gl_LocalInvocationIndex];
  float x = v.x, y = v.y, z = v.z, w = v.w;
  put(min(x, x));                           // fmin-self
  put(max(y, y));                           // fmax-self
  put(min(min(x, 3.0), 2.0));               // fmin-constants
  put(max(max(y, 3.0), 2.0));               // fmax-constants
  put(min(clamp(z, 0.0, 1.0), 2.0));        // fmin-bounded
  put(max(clamp(z, 0.0, 1.0) * 3.0, 0.0));  // fmax-bounded
  put(max(w, -w));                          // fmax-own-negation
  put(clamp(x, 0.0, 1.0));                  // fmin-saturates
  put(max(min(y, 1.0), 0.0));               // fmax-saturates
  put(min(abs(z), 1.0));                    // fmin-saturates-positive
  put(max(min(w, 0.75), 0.0));              // fmax-saturates-small
  put(clamp(max(w, 0.0), 0.0, 1.0));
  put(floor(ceil(x)));                      // ffloor-whole
  put(ceil(floor(y) * 2.0));                // fceil-whole
  put(trunc(floor(z) + 1.0));               // ftrunc-whole
  put(roundEven(trunc(w)));                 // fround_even-whole
  put(floor(ceil(x) * 0.5));
  put(fract(floor(x)));                     // ffract-whole
}
