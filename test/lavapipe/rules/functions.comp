// Reciprocals, roots and powers.
// IN a @0 f32[64][4] = 0.125..4.0
// OUT r @1 f32[64][18] ulps=64 abs=2e-6
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][18]; };

uint column = 0;
void put(float value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  vec4 v = a[gl_LocalInvocationIndex];
  float x = v.x, y = v.y, z = v.z, w = v.w;
  put(1.0 / x);               // fdiv-of-one
  put(x / y);                 // fdiv
  put(1.0 / (1.0 / z));       // frcp-twice
  put(1.0 / sqrt(x));         // frcp-of-fsqrt
  put(1.0 / inversesqrt(y));  // frcp-of-frsq
  put(sqrt(z * z));           // fsqrt-of-square
  put(sqrt(w) * sqrt(w));     // fmul-squared-root
  put(exp2(log2(x)));         // fexp2-undone
  put(log2(exp2(y)));         // flog2-undone
  put(1.0 / exp2(x));         // frcp-of-fexp2
  put(z * w / w);             // fmul-divided-back
  put(exp2(z) * exp2(w));     // fmul-of-powers
  put(pow(x, 1.0));           // fpow-one
  put(pow(x, 2.0));           // fpow-square
  put(pow(y, 3.0));           // fpow-cube
  put(pow(z, 4.0));           // fpow-fourth
  put(pow(w, 0.5));           // fpow-root
  put(pow(x, y));             // fpow
}
