// Coarse and fine derivatives, also of a uniform value.
#version 460
layout(push_constant) uniform Constants { float scale; };
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = vec4(dFdx(p.x), dFdy(p.y), dFdxFine(p.z), dFdyFine(p.w));
  color.xy += dFdxCoarse(p.zw) + dFdyCoarse(p.xy) + fwidth(scale);
}
