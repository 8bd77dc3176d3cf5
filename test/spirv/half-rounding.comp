// Where the shader demands rounding to even, the texture unit must not do a conversion to 16 bits.
// RUN: aco-run --gfx=gfx10.3 %s | FileCheck %s --implicit-check-not=d16
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(capabilities = [4467], extensions = ["SPV_KHR_float_controls"], 4462, 16);  // RoundingModeRTE
layout(binding = 0) buffer Data { float16_t result; };
layout(binding = 1) uniform sampler2D map;

// CHECK: v_cvt_f16_f32
void main() { result = float16_t(textureLod(map, vec2(0.5), 0.0).x); }
