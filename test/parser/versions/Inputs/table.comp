// table-22.3.log is what Mesa 22.3 prints for this on navi21, with RADV_DEBUG=shaders,preoptir.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words { uint words[]; };
shared uint marks[64];
const uint primes[20] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71};
void main() {
  uint i = gl_LocalInvocationIndex;
  bool is_high = words[i] > 0x80000000u;
  if ((i & 1u) != 0u) is_high = atomicExchange(marks[i], i) < i;
  words[i] = is_high ? primes[i & 15u] : 0u;
}
