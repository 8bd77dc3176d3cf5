// Floats widen exactly, and narrow to either neighbour.
// IN a @0 f64[64] = random|edges
// IN b @1 f32[64] = 0.01..60000.0|-2.0..-0.01|inf
// IN c @2 f16[64] = random|edges|-inf
// OUT wide @3 f64[64][3]
// OUT single @4 f32[64] ulps=1
// OUT small @5 f16[64][2] ulps=1
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { double a[]; };
layout(binding = 1) readonly buffer Bs { float b[]; };
layout(binding = 2) readonly buffer Cs { float16_t c[]; };
layout(binding = 3) writeonly buffer Wide { double wide[][3]; };
layout(binding = 4) writeonly buffer Single { float single[]; };
layout(binding = 5) writeonly buffer Small { float16_t small[][2]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  wide[i] = double[](double(b[i]), double(c[i]), double(float(c[i]) * 3.0));
  single[i] = float(a[i]);
  small[i] = float16_t[](float16_t(b[i]), float16_t(double(b[i]) * 0.5lf));
}
