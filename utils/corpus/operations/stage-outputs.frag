// Reads the primitive's id, which the vertex shader must then export.
#version 450
layout(location = 0) in vec3 shade;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(shade, gl_PrimitiveID + gl_ViewportIndex); }
