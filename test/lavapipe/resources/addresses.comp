// Buffers are reached by addresses in push constants, with arithmetic on them.
// IN from u32[40][4] = random
// OUT to u32[32][4]
// PUSH u64 = address(from), address(to)
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference2 : require
layout(local_size_x = 32) in;

layout(buffer_reference, buffer_reference_align = 16) buffer Vector { uvec4 value; };
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Words { uint words[]; };
layout(push_constant) uniform Push { Vector from, to; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  Words skewed = Words(uint64_t(from) + 4 * i + 4);
  Vector last = from + 39;
  to[i].value = from[i].value + last.value + (last - i).value.wzyx + uvec4(skewed.words[0], skewed.words[1], 0, 0);
}
