// Matrices that are not square: outer products, transposes, and conversions of shape.
// IN a @0 f32[32][4] = -4..4/0.5
// OUT r @1 f32[32][7][4]
#version 460
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { vec4 r[][7]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec4 p = a[i], q = a[i ^ 1];
  mat2x3 m = outerProduct(p.xyz, q.xy) + mat2x3(1);
  mat4x2 n = mat4x2(p, q);
  mat4x3 product = m * n;
  mat3x4 turned = transpose(product);
  r[i] = vec4[](turned[0], turned[2], vec4(product * q, 0), p.zyx * product, mat4(m)[3], vec4(mat2(turned)),
      vec4(m == mat2x3(product), n != n * 1.0, n * p));
}
