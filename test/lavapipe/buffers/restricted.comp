// A restricted buffer that nothing writes is read past stores; push constants serve several blocks from one load.
// IN a @0 u32[68] = random
// INOUT r @1 u32[64][2] = random
// PUSH u32[4] = random
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) restrict buffer As { uint head[4], a[]; };
layout(binding = 1) restrict buffer Rs { uint r[][2]; };
layout(push_constant) uniform Push { uint p[4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i][0] += head[0] ^ p[0];
  for (uint k = a[i] % 3; k != 0; --k) r[i][1] = r[i][1] * p[2] + head[1];
  if (a[i] > p[1]) r[i][0] -= p[3] + head[2];
}
