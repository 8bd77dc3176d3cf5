// An evaluation shader before a geometry shader.
#version 450
layout(triangles) in;
layout(location = 0) in vec4 corner[];
layout(location = 1) patch in float weight;
layout(location = 0) out vec4 place;
void main() {
  place = corner[0] * gl_TessCoord.x + corner[1] * gl_TessCoord.y + corner[2] * gl_TessCoord.z;
  place.w = weight + gl_TessLevelOuter[1] + float(gl_PrimitiveID);
}
