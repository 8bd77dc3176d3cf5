#version 460
// Constant tables, indexed uniformly and by lane.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uvec4 dst[]; };
layout(push_constant) uniform Root { uint k; };
const uvec3 triples[5] = uvec3[](uvec3(1, 2, 3), uvec3(40, 50, 60), uvec3(700, 800, 900), uvec3(11, 12, 13), uvec3(9));
const uint16_t halves[12] = uint16_t[](901us, 2us, 3003us, 4us, 55us, 606us, 7us, 88us, 9us, 1000us, 11us, 12us);
const uint words[9] = uint[](5, 70000, 3, 99, 123456, 8, 21, 34, 55);
void main() {
  uint i = gl_LocalInvocationIndex;
  dst[i] = uvec4(triples[i % 5] + triples[k % 5], halves[i % 12] + halves[k % 12] + words[k % 9] + words[i % 9]);
}
