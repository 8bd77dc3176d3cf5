// Reads its own and other invocations' inputs and outputs, and computes its factors.
#version 450
layout(vertices = 3) out;
layout(location = 0) in vec4 point[];
layout(location = 0) out vec4 corner[];
layout(location = 1) patch out float weight;
void main() {
  corner[gl_InvocationID] = point[gl_InvocationID] + point[0].x + float(gl_PrimitiveID + gl_PatchVerticesIn);
  barrier();
  weight = corner[2].y;
  gl_TessLevelOuter[gl_InvocationID] = corner[(gl_InvocationID + 1) % 3].x;
  gl_TessLevelInner[0] = point[1].w;
}
