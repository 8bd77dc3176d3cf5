// Constant tables of several types, at varying and at uniform indices.
// GROUPS 2
// IN a @0 u32[64] = 0..15
// OUT r @1 f32[64][3][4]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { vec4 r[][3]; };

const uint primes[16] = uint[](2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53);
const vec3 corners[5] = vec3[](vec3(0, 1, 2), vec3(-1, 0.5, 8), vec3(3), vec3(4, -4, 0), vec3(9, 7, 5));
const bool vowels[6] = bool[](true, false, false, false, true, false);
const double scales[3] = double[](0.5lf, 1024.0lf, -3.0lf);
const int16_t steps[7] = int16_t[](-300s, 2s, 77s, -1s, 0s, 9s, 1000s);

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint k = a[i];
  r[i] = vec4[](vec4(corners[k % 5], primes[k]), vec4(vowels[k % 6], scales[k % 3], steps[k % 7],
      corners[k % 5][k % 3]), vec4(corners[gl_WorkGroupID.x + 3], primes[gl_WorkGroupID.x * 9]));
}
