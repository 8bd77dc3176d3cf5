#version 460
// Pairs of LDS accesses far apart, and offsets that their fields cannot hold.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uint dst[]; };
shared uint words[7000];
void main() {
  uint i = gl_LocalInvocationIndex;
  words[i] = dst[i];
  words[i + 640] = i;
  words[2 * i + 6001] = i * 3;
  words[2 * i + 6002] = i * 5;
  barrier();
  uint j = i ^ 1;
  dst[i] = words[j] * words[j + 640] + words[2 * j + 6001] * words[2 * j + 6002] + words[6003] * words[6004];
}
