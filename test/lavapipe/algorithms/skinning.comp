// Vertices are blended between bones from a uniform block.
// IN position @0 f32[32][4] = -4..4/0.5
// IN bone @1 u8[32][4] = 0..3
// IN weight @2 f32[32][4] = 0..0.5/0.125
// OUT r @3 f32[32][4]
// UNIFORM block @4 f32[64] = -2..2/0.25
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Position { vec4 position[]; };
layout(binding = 1) readonly buffer Bone { u8vec4 bone[]; };
layout(binding = 2) readonly buffer Weight { vec4 weight[]; };
layout(binding = 3) writeonly buffer Rs { vec4 r[]; };

layout(binding = 4) uniform Block { mat4 bones[4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  mat4 blended = mat4(0);
  for (int k = 0; k < 4; k++) blended += bones[uint(bone[i][k])] * weight[i][k];
  r[i] = blended * vec4(position[i].xyz, 1);
}
