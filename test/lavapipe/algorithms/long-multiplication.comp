// Products of 128-bit numbers, word by word with carries.
// IN a @0 u32[32][4] = any
// OUT r @1 u32[32][8]
#version 460
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][8]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint product[8] = uint[](0, 0, 0, 0, 0, 0, 0, 0);
  for (int m = 0; m < 4; m++) {
    uint carry = 0;
    for (int n = 0; n < 4; n++) {
      uint high, low, first, second;
      umulExtended(a[i][m], a[i ^ 1][n], high, low);
      product[m + n] = uaddCarry(uaddCarry(product[m + n], low, first), carry, second);
      carry = high + first + second;
    }
    product[m + 4] = carry;
  }
  r[i] = product;
}
