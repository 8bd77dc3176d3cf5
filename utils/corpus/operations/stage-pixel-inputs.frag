// Most pixel inputs at once, with gaps between those that are enabled.
#version 450
layout(location = 0) centroid in vec2 a;
layout(location = 1) sample in float b;
layout(location = 2) noperspective in float c;
layout(location = 3) noperspective centroid in float d;
layout(location = 0) out vec4 colour;
void main() {
  colour = vec4(a, b + c * d, gl_FrontFacing ? gl_FragCoord.z : gl_FragCoord.w) + float(gl_SampleID + gl_SampleMaskIn[0]);
}
