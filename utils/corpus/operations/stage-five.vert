// The first of all five classic stages. It runs before tessellation.
#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 point;
void main() { point = position * float(gl_VertexIndex + gl_InstanceIndex); }
