// Cubes and arrays of cubes.
#version 460
layout(binding = 0) uniform samplerCube s;
layout(binding = 1) uniform samplerCubeArray a;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = texture(s, p.xyz);
  color += textureLod(a, p, 1.0);
  color += textureGrad(s, p.xyz, p.yzw, p.wzy);
  color += textureGather(a, p.wzyx, 1);
  color += textureQueryLod(s, p.yzw).xyxy;
}
