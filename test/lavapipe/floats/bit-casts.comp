// Floats keep their bits when they pass for integers.
// IN a @0 f32[64] = random|edges
// IN b @1 f64[64] = random|edges
// IN c @2 f16[64][2] = random|edges
// OUT r @3 u64[64][7]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { float a[]; };
layout(binding = 1) readonly buffer Bs { double b[]; };
layout(binding = 2) readonly buffer Cs { f16vec2 c[]; };
layout(binding = 3) writeonly buffer Rs { uint64_t r[][7]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint bits = floatBitsToUint(a[i]);
  uvec2 words = unpackDouble2x32(b[i]);
  r[i] = uint64_t[](bits, floatBitsToInt(abs(uintBitsToFloat(bits ^ 0x80000000u))), words.x, words.y,
      doubleBitsToUint64(packDouble2x32(words ^ uvec2(1, 0))), packFloat2x16(c[i].yx),
      float16BitsToUint16(unpackFloat2x16(packFloat2x16(c[i])).y));
}
