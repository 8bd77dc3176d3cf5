// Products of square matrices with matrices, vectors and scalars.
// IN a @0 f32[16][16] = -4..4/0.5
// OUT r @1 f32[16][3][16]
#version 460
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { mat4 a[]; };
layout(binding = 1) writeonly buffer Rs { mat4 r[][3]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  mat4 m = a[i], n = a[i ^ 1];
  r[i] = mat4[](m * n, mat4(m * n[0], n[1] * m, m[2] * 2.0, (m - n * 0.5)[3]), matrixCompMult(m, -n));
}
