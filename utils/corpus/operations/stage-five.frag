// The last of all five classic stages.
#version 450
layout(location = 0) in vec2 shade;
layout(location = 0) out vec4 colour;
void main() { colour = shade.xyxy; }
