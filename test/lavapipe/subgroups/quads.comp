// Broadcasts and swaps within quads.
// IN a @0 f32[64][2] = random
// OUT r @1 f32[64][6][2]
#version 460
#extension GL_KHR_shader_subgroup_quad : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { vec2 r[][6]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec2 x = a[i];
  r[i] = vec2[](subgroupQuadBroadcast(x, 0), subgroupQuadBroadcast(x, 3), subgroupQuadSwapHorizontal(x),
      subgroupQuadSwapVertical(x), subgroupQuadSwapDiagonal(x),
      vec2(subgroupQuadSwapDiagonal(x.x > 0.0), subgroupQuadBroadcast(double(x.y), 2)));
}
