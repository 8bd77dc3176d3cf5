// All six vertex offsets, and constant data in both halves of a merged shader.
#version 450
layout(triangles_adjacency) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in float value[];
const float table[20] = float[](9, 7.5, 6, 4.5, 3, 1.25, -1, -2.5, -4, -6, 11, 12.5, 14, 17, 19, 23, 29, 31, 37, 41);
void main() {
  gl_Position = vec4(value[0] + value[1], value[2] * value[3], value[4] - value[5], table[gl_PrimitiveIDIn % 20]);
  EmitVertex();
}
