// Members at stated offsets, one of them too far for an instruction's own offset.
// INOUT block @0 u32[1100] = index
#version 460
layout(local_size_x = 8) in;

layout(binding = 0) buffer Block {
  layout(offset = 12) uint bias;
  layout(offset = 64) uvec2 near[8];
  layout(offset = 4200) uint far[8];
  layout(align = 64) uvec4 aligned;
};

void main() {
  uint i = gl_GlobalInvocationID.x;
  far[i] += near[i].y + bias;
  near[i].x = aligned[i % 4];
}
