// A bitonic sort in shared memory.
// IN a @0 u32[128] = any
// OUT r @1 u32[128]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

shared uint keys[128];

void main() {
  uint i = gl_GlobalInvocationID.x;
  keys[i] = a[i];
  keys[i + 64] = a[i + 64];
  for (uint size = 2; size <= 128; size *= 2) {
    for (uint gap = size / 2; gap > 0; gap /= 2) {
      barrier();
      uint low = 2 * i - i % gap, x = keys[low], y = keys[low + gap];
      if (x > y == ((low & size) == 0)) {
        keys[low] = y;
        keys[low + gap] = x;
      }
    }
  }
  barrier();
  r[i] = keys[i];
  r[i + 64] = keys[i + 64];
}
