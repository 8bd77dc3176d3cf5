// Words split into bytes and halves, and joined again in another order.
// IN a @0 u32[64][2] = random
// OUT r @1 u32[64][7]
// OUT wide @2 u64[64][2]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec2 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][7]; };
layout(binding = 2) writeonly buffer Wide { uint64_t wide[][2]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  u8vec4 bytes = unpack8(a[i].x);
  u16vec2 halves = unpack16(a[i].y);
  uint64_t both = packUint2x32(a[i]);
  r[i] = uint[](pack32(bytes.wzyx), pack32(halves.yx), pack16(bytes.zx), unpack8(halves.y).y, unpack16(both).z,
      unpackUint2x32(both + 1).y, int(unpack8(int(a[i].x)).z));
  wide[i] = uint64_t[](pack64(u16vec4(halves, bytes.xy)), pack64(a[i].yx));
}
