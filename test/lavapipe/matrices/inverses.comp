// Inverses of matrices with a heavy diagonal. The cofactors are exact, so only a division is not.
// IN a @0 f32[16][16] = -2..2/1
// OUT r @1 f32[16][3][16] ulps=3.5
#version 460
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { mat4 a[]; };
layout(binding = 1) writeonly buffer Rs { mat4 r[][3]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  mat4 m = a[i] + mat4(9);
  r[i] = mat4[](mat4(inverse(mat2(m))), mat4(inverse(mat3(m))), inverse(m));
}
