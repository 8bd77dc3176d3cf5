// Push constants of several types, and an array of them at varying and uniform indices.
// OUT r @0 f32[64][4]
// PUSH u32 = 3, -7, 0.5, 2.0, 1.0, 2.0, 3.0, 4.0, 10, 20, 30, 40, 50, 60
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Rs { vec4 r[]; };

layout(push_constant) uniform Push { uint count; int bias; vec2 scale; mat2 turn; uint table[6]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = vec4(turn * scale * float(i), int(table[i % 6]) + bias, table[count] + turn[i & 1].y);
}
