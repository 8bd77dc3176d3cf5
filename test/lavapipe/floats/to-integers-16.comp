// Floats of 16 bits become integers of every size, rounded towards zero.
// IN a @0 f16[64][4] = -127.0..127.0, 0.0..255.0, -32000.0..32000.0, 0.0..65000.0
// OUT r @1 i64[64][10]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { f16vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { int64_t r[][10]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  f16vec4 x = a[i];
  r[i] = int64_t[](int8_t(x.x), uint8_t(x.y), int16_t(x.z), uint16_t(x.w), int(x.z), uint(x.w), int64_t(x.z),
      int64_t(uint64_t(x.w)), int(floor(x.x)), int(bool(trunc(x.x))));
}
