// An estimated quotient is most often wrong beside a multiple of the divisor.
// IN a @0 u64[64][2] = any
// OUT r @1 u64[64][6]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { u64vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { uint64_t r[][6]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t wide = max(a[i].y, 1ul), top = ~0ul / wide * wide;
  uint y = max(uint(a[i].x), 1), last = ~0u / y * y;
  r[i] = uint64_t[](top / wide, (top - 1) / wide, (top - 1) % wide, last / y, (last - 1) / y, (last - 1) % y);
}
