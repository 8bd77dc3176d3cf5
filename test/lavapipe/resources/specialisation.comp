// Specialisation constants of each type, one of which keeps its default.
// OUT r @0 f64[8][6]
// SPEC 0 i32 = -12
// SPEC 1 u32 = 1
// SPEC 2 f32 = 0.375
// SPEC 5 f64 = 1e100
// SPEC 6 u64 = 0x123456789a
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
layout(binding = 0) writeonly buffer Rs { double r[][6]; };

layout(constant_id = 0) const int bias = 1;
layout(constant_id = 1) const bool is_on = false;
layout(constant_id = 2) const float scale = 1.0;
layout(constant_id = 3) const uint kept = 42;
layout(constant_id = 5) const double huge = 0.0;
layout(constant_id = 6) const uint64_t wide = 0;

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = double[](bias + int(i), is_on ? 1.0 : 2.0, scale * float(i), kept, huge, double(wide));
}
