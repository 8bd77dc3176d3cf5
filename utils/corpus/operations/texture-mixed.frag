// Three coordinates that mean a volume, a layer and a face in one shader.
#version 460
layout(binding = 0) uniform sampler3D v;
layout(binding = 1) uniform sampler2DArray a;
layout(binding = 2) uniform samplerCube c;
layout(binding = 3) uniform sampler2D s;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = texture(v, p.xyz);
  color += texture(a, p.xyz);
  color += texture(c, p.xyz);
  color += texture(s, p.xy);
  color += texture(v, vec3(p.xy, 0.5));
}
