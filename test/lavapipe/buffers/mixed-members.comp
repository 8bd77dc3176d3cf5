// Members of all sizes are joined where their alignment allows.
// INOUT r @0 u32[64][8] = random
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
struct Record {
  uint64_t wide;
  uint low, high;
  uint16_t halves[4];
  uint8_t bytes[8];
};
layout(binding = 0) buffer Rs { Record r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  Record old = r[i];
  r[i].high = uint(old.wide >> 7);
  r[i].wide = uint64_t(old.low) * old.high;
  r[i].low = uint(old.halves[1]) + uint(old.bytes[2]);
  for (int k = 1; k < 4; ++k) r[i].halves[k] = old.halves[3 - k];
  for (int k = 0; k < 7; ++k) r[i].bytes[k] = old.bytes[k + 1];
}
