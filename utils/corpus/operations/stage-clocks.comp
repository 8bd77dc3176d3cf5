// The subgroup's and the device's clock.
#version 450
#extension GL_ARB_shader_clock : require
#extension GL_EXT_shader_realtime_clock : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uvec2 near, far; };
void main() {
  near = clock2x32ARB();
  far = clockRealtime2x32EXT();
}
