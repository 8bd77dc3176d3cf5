// Exports of depth, stencil and the sample mask.
#version 460
#extension GL_ARB_shader_stencil_export : require
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = p;
  gl_FragDepth = p.z;
  gl_FragStencilRefARB = i.x;
  gl_SampleMask[0] = i.y;
}
