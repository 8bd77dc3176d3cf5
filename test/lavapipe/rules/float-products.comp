// Products of floats.
// IN a @0 f32[64][4] = -8.0..8.0|-1.5..1.5|0|1|2
// OUT r @1 f32[64][10] ulps=4 abs=2e-5
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][10]; };

uint column = 0;
void put(float value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  vec4 v = a[gl_LocalInvocationIndex];
  float x = v.x, y = v.y, z = v.z, w = v.w;
  put(x * 0.0);                // fmul-zero
  put(x * 1.0);                // fmul-one
  put(y * -1.0);               // fmul-minus-one
  put(-x * -y);                // fmul-both-negated
  put(-z * 3.0);               // fmul-negated-by-constant
  put(abs(w) * abs(w));        // fmul-squared-magnitude
  put(x * 3.0 * 0.7);          // fmul-constants
  put((y * 0.5 + 0.5) * 3.0);  // fmul-scaled-sum
  put(sign(z) * abs(z));       // fmul-sign-by-magnitude
  put(-(w * 5.0));             // fneg-into-product
}
