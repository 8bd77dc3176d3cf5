// An ordered section.
// Needs gfx9.
#version 460
#extension GL_ARB_fragment_shader_interlock : require
layout(pixel_interlock_ordered) in;
layout(binding = 0, rgba8) uniform coherent image2D m;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  beginInvocationInterlockARB();
  color = imageLoad(m, i.xy) + p;
  imageStore(m, i.xy, color);
  endInvocationInterlockARB();
}
