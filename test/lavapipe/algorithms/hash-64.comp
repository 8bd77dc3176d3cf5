// FNV-1a on 64 bits, over keys of different lengths, and a final mixing.
// IN text @0 u8[64] = random
// IN count @1 u32[32] = 0..9
// OUT r @2 u64[32]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Text { uint8_t text[]; };
layout(binding = 1) readonly buffer Count { uint count[]; };
layout(binding = 2) writeonly buffer Rs { uint64_t r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t hash = 0xcbf29ce484222325UL;
  for (uint k = 0; k < count[i]; k++) hash = (hash ^ text[i + k]) * 0x100000001b3UL;
  hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9UL;
  r[i] = hash ^ hash >> 31;
}
