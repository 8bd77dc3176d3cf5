// Matrices of 16 and 64 bits, and conversions between them.
// IN a @0 f64[16][4] = -4..4/0.5
// OUT r @1 f64[16][4][4]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { dmat2 a[]; };
layout(binding = 1) writeonly buffer Rs { dmat2 r[][4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  dmat2 m = a[i];
  f16mat2 h = f16mat2(m);
  r[i] = dmat2[](m * transpose(m), dmat2(h * h), dmat2(mat2(h) + mat2(m)), outerProduct(m[0], dvec2(h * h[1])));
}
