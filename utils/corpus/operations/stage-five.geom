// An instanced geometry shader that emits a varying number of vertices.
#version 450
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 4) out;
layout(location = 0) in vec4 place[];
layout(location = 0) out vec2 shade;
void main() {
  for (int i = 0; i < 4 && place[0].x > float(i) - 3; ++i) {
    gl_Position = place[i % 3];
    gl_Layer = gl_InvocationID;
    shade = vec2(gl_PrimitiveIDIn, i);
    EmitVertex();
  }
  EndPrimitive();
}
