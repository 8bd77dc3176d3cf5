// Vectors of 64-bit values, which take more than one access.
// IN a @0 f64[16][4] = random
// INOUT r @1 u64[16][4] = index
// UNIFORM block @2 u64[8] = random
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { dvec4 a[]; };
layout(binding = 1) buffer Rs { u64vec4 r[]; };

layout(binding = 2) uniform Block { u64vec3 triple; uint64_t single; u64vec4 quadruple; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  u64vec4 bits = doubleBitsToUint64(a[i]);
  r[i].xyw = bits.wzx + triple;
  r[i].z += quadruple[i % 4] ^ single;
}
