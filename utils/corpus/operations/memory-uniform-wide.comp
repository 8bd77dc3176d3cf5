#version 460
// Scalar loads of three to sixteen dwords, and offsets past the range of their field.
layout(local_size_x = 64) in;
layout(binding = 0) uniform In { uvec3 three; mat4 matrix; dvec3 six; uvec4 pad[2000]; uvec4 far; };
layout(binding = 1) buffer Out { uvec4 a; uvec3 b; vec4 c[64]; dvec3 d; };
layout(push_constant) uniform Root { uint k; };
void main() {
  a = far + pad[(k & 63) + 1500];
  b = three;
  c[gl_LocalInvocationIndex] = matrix[0] + matrix[1] + matrix[2] + matrix[3];
  d = six;
}
