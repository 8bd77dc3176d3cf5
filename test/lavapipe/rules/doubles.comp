// Quotients and roots of doubles have all their digits, however large or small they are.
// IN a @0 f64[64][4] = 0.01..100.0|-100.0..-0.01|3
// OUT r @1 f64[64][9] ulps=4
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { dvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { double r[][9]; };

uint column = 0;
void put(double value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  dvec4 v = a[gl_LocalInvocationIndex];
  double x = v.x, y = v.y, z = v.z, w = v.w;
  put(x / y);                           // fdiv-double
  put(1.0 / z);                         // frcp-double
  put(sqrt(abs(w)));                    // fsqrt-double
  put(inversesqrt(abs(x)));             // frsq-double
  put(sqrt(abs(y) * 1e200lf));
  put(inversesqrt(abs(z) * 1e-200lf));
  put(w * 1e150lf / (y * 1e-100lf));
  put(sqrt(max(x, 0.0)));
  put(max(y, 0.0) / z);
}
