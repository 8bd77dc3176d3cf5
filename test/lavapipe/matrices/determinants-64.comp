// Determinants of small whole numbers are exact in any order.
// IN a @0 f64[32][4][4] = -5..5/1
// OUT r @1 f64[32][3]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer As { dvec4 a[][4]; };
layout(binding = 1) writeonly buffer Rs { double r[][3]; };

#define MATRIX(n) f64mat##n

void main() {
  uint i = gl_GlobalInvocationID.x;
  MATRIX(4) m = MATRIX(4)(a[i][0], a[i][1], a[i][2], a[i][3]);
  r[i] = double[](determinant(MATRIX(2)(m)), determinant(MATRIX(3)(m)), determinant(m));
}
