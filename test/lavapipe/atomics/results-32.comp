// Each lane has a 32-bit word of its own, so what each atomic returns is certain.
// IN a @0 u32[64][2] = any
// INOUT word @1 u32[64] = any
// OUT r @2 u32[64][8]
#version 460
#extension GL_EXT_shader_atomic_int64 : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec2 a[]; };
layout(binding = 1) buffer Word { uint word[]; };
layout(binding = 2) writeonly buffer Rs { uint r[][8]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = a[i].x, y = a[i].y;
  r[i] = uint[](atomicAdd(word[i], x), atomicMax(word[i], y), atomicXor(word[i], x), atomicMin(word[i], y),
      atomicOr(word[i], x), atomicAnd(word[i], y), atomicExchange(word[i], x),
      atomicCompSwap(word[i], i % 2 == 0 ? x : y, uint(i)));
}
