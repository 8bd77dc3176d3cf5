// Sums and signs of floats.
// IN a @0 f32[64][4] = -8.0..8.0|-1.5..1.5|0|1|2
// OUT r @1 f32[64][12] abs=2e-5
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][12]; };

uint column = 0;
void put(float value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  vec4 v = a[gl_LocalInvocationIndex];
  float x = v.x, y = v.y, z = v.z, w = v.w;
  put(x - y);               // fsub
  put(-(-x));               // fneg-twice
  put(abs(-y));             // fabs-negated
  put(abs(abs(z)));         // fabs-positive
  put(x + 0.0);             // fadd-zero
  put(y - y);               // fadd-own-negation
  put(x + 1.5 + 2.25);      // fadd-constants
  put(4.0 - (y + 1.5));     // fadd-constant-difference
  put((z - w) + w);         // fadd-subtracted
  put((x + z) - z);         // fadd-added
  put(w * 2.5 + w * 0.25);  // fadd-common-factor
  put(z - floor(z));        // fadd-fraction
}
