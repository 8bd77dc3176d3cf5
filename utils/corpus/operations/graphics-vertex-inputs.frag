// Inputs of each vertex, and flat ones of 64 bits.
#version 460
#extension GL_EXT_fragment_shader_barycentric : require
layout(location = 2) pervertexEXT in vec4 v[];
layout(location = 3) flat in dvec2 d;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = v[0] * gl_BaryCoordEXT.x + v[1] * gl_BaryCoordEXT.y + v[2] + vec2(d).xyxy;
}
