// Structs are copied between storage buffers, whose padding stays as it was.
// IN from @0 u32[16][16] = random
// INOUT to @1 u32[16][16] = index
#version 460
layout(local_size_x = 16) in;

struct Inner { uvec2 pair; uint single; };
struct Record { uint id; uvec3 triple; Inner inner; uint list[3]; };
layout(binding = 0) readonly buffer From { Record from[]; };
layout(binding = 1) buffer To { Record to[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  Record record = from[15 - i];
  record.list[i % 3] = record.inner.single + to[i].triple.y;
  to[i] = record;
}
