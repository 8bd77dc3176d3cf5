#version 460
// Transform feedback to two buffers, with its counters.
layout(location = 0) in vec4 position;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 16) out vec3 first;
layout(location = 1, xfb_buffer = 2, xfb_offset = 4, xfb_stride = 12) out vec2 second;
void main() {
  gl_Position = position;
  first = position.zyx;
  second = position.xw * 2;
}
