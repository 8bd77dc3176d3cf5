// Quotients and roots of 32-bit floats.
// IN a @0 f32[64][2] = 0.1..50.0, 0.1..50.0|-50.0..-0.1
// OUT quotient @1 f32[64][4] ulps=2.5
// OUT root @2 f32[64][2] ulps=2
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Quotient { float quotient[][4]; };
layout(binding = 2) writeonly buffer Root { float root[][2]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float x = a[i].x, y = a[i].y;
  quotient[i] = float[](x / y, 1.0 / y, y / 3.0, y / 4.0);
  root[i] = float[](sqrt(x), inversesqrt(x));
}
