// Floats too large for 32 bits become 64-bit integers.
// IN a @0 f32[64][2] = -9e18..9e18|-1e10..1e10|-9.0..9.0, 0.0..1.8e19|0.0..1e10
// IN b @1 f64[64][2] = -9e18..9e18|-1e10..1e10|-9.0..9.0, 0.0..1.8e19|0.0..1e10
// IN c @2 f64[64] = 0.0..4294967295.0
// OUT r @3 u64[64][7]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) readonly buffer Bs { dvec2 b[]; };
layout(binding = 2) readonly buffer Cs { double c[]; };
layout(binding = 3) writeonly buffer Rs { uint64_t r[][7]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = uint64_t[](int64_t(a[i].x), uint64_t(a[i].y), int64_t(b[i].x), uint64_t(b[i].y), uint(c[i]),
      uint(float(c[i]) * 0.75), int(c[i] - 2147483648.0lf));
}
