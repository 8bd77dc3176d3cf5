// Escape times. The arithmetic is precise, so every count must agree.
// IN a @0 f32[64][2] = -2.0..0.6, -1.2..1.2
// OUT r @1 u32[64]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  precise vec2 z = vec2(0);
  uint turns = 0;
  for (; turns < 30; turns++) {
    precise float size = z.x * z.x + z.y * z.y;
    if (size > 4.0) break;
    z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + a[i];
  }
  r[i] = turns;
}
