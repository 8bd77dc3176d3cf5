// Push constants of 8, 16 and 64 bits.
// OUT r @0 u64[16][9]
// PUSH u8[32] = random
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 16) in;
layout(binding = 0) writeonly buffer Rs { uint64_t r[][9]; };

layout(push_constant) uniform Push {
  uint8_t one;
  int8_t two;
  uint16_t three;
  u8vec4 four;
  uint64_t wide;
  uint8_t bytes[6];
  int16_t shorts[5];
};

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = uint64_t[](one, two, three, four.w, wide + i, bytes[i % 6], bytes[one % 6u], shorts[i % 5], shorts[3]);
}
