// Integers with more bits than a float holds. Vulkan lets them round either way.
// IN a @0 i64[64] = any
// OUT r @1 f32[64][4] ulps=1
// OUT s @2 f64[64][4] ulps=1
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { int64_t a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][4]; };
layout(binding = 2) writeonly buffer Ss { double s[][4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int64_t x = a[i];
  r[i] = float[](float(x), float(uint64_t(x)), float(int(x)), float(uint(x)));
  s[i] = double[](double(x), double(uint64_t(x)), double(int(x)), double(uint(x)));
}
