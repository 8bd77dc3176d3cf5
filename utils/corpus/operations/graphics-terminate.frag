// Termination, at the top level and in a loop, with stores.
#version 460
#extension GL_EXT_terminate_invocation : require
layout(binding = 0, rgba8) uniform image2D m;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  if (p.x < 0.25) terminateInvocation;
  for (int k = 0; k < (i.x & 3); ++k) {
    imageStore(m, i.yz + k, p);
    if (k == i.w) {
      imageStore(m, i.zy, p.wzyx);
      terminateInvocation;
    }
  }
  color = p;
}
