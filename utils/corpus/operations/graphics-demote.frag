// Demotion, at the top level and in a loop, and the query that sees it.
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) uniform sampler2D s;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  if (p.x < 0.25) demote;
  color = texture(s, p.zw) + float(helperInvocationEXT()) + float(gl_HelperInvocation);
  for (int k = 0; k < (i.x & 3); ++k) {
    if (color[k] > 2.0) {
      color.x = 1.0;
      demote;
    }
  }
  color += dFdx(color.x);
}
