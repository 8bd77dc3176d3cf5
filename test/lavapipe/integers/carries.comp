// Additions with a carry, subtractions with a borrow, and both halves of products.
// IN a @0 u32[64][4] = any
// OUT r @1 u32[64][8][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[][8]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uvec2 x = a[i].xy, y = a[i].zw, carry, borrow, high, low;
  ivec2 signed_high, signed_low;
  uvec2 sum = uaddCarry(x, y, carry), difference = usubBorrow(x, y, borrow);
  umulExtended(x, y, high, low);
  imulExtended(ivec2(x), ivec2(y), signed_high, signed_low);
  r[i] = uvec2[](sum, carry, difference, borrow, high, low, uvec2(signed_high), uvec2(signed_low));
}
