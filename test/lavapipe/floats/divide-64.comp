// Quotients and roots of 64-bit floats.
// IN a @0 f64[64][2] = 0.1..50.0, 0.1..50.0|-50.0..-0.1
// OUT quotient @1 f64[64][4] ulps=2.5
// OUT root @2 f64[64][2] ulps=2
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { dvec2 a[]; };
layout(binding = 1) writeonly buffer Quotient { double quotient[][4]; };
layout(binding = 2) writeonly buffer Root { double root[][2]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  double x = a[i].x, y = a[i].y;
  quotient[i] = double[](x / y, 1.0lf / y, y / 3.0lf, y / 4.0lf);
  root[i] = double[](sqrt(x), inversesqrt(x));
}
