// Residency codes.
#version 460
#extension GL_ARB_sparse_texture2 : require
layout(binding = 0) uniform sampler2D s;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  vec4 a, b, c, unused;
  bool resident = sparseTexelsResidentARB(sparseTextureARB(s, p.xy, a));
  resident = resident != sparseTexelsResidentARB(sparseTexelFetchARB(s, i.xy, i.z, b));
  resident = resident != sparseTexelsResidentARB(sparseTextureGatherARB(s, p.zw, c, 1));
  resident = resident != sparseTexelsResidentARB(sparseTextureLodARB(s, p.zw, p.x, unused));
  color = a + b.yyww + c + float(resident);
}
