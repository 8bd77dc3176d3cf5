// Wide scalar loads span members that nothing reads, up to the end of the block.
// UNIFORM u @0 u32[28] = random
// PUSH u32[7] = random
// OUT r @1 u32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) uniform Block { uvec4 u[7]; };
layout(push_constant) uniform Push { uint p[7]; };
layout(binding = 1) writeonly buffer Rs { uvec4 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = uvec4(u[0].yw, u[1].z, u[3].x) * i + u[4] + uvec4(u[5].x, u[6].yzw) + uvec4(p[6], p[0], p[2], p[3] ^ p[5]) +
         u[i % 6].y + u[i % 6].w;
}
