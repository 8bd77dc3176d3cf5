// Two large arrays of different alignment must not overlap.
// IN a @0 u32[16][2] = 0..39
// OUT r @1 f32[16][4]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { uvec2 a[]; };
layout(binding = 1) writeonly buffer Rs { vec4 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint8_t bytes[41];
  vec4 vectors[40];
  for (uint k = 0; k < 40; k++) {
    bytes[k] = uint8_t(k * 9 + i);
    vectors[k] = vec4(k, i, k + i, -1);
  }
  vectors[a[i].x].yw = vec2(bytes[a[i].y]);
  bytes[a[i].x]++;
  r[i] = vectors[a[i].x] + vectors[a[i].y].wzyx + float(bytes[a[i].x]);
}
