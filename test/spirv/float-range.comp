// A float that is too large for its specialisation constant is refused, as an integer is. Infinity can be asked for.
// RUN: %exits 1 aco-run --gfx=gfx9 --spec=limit=70000 %s | FileCheck %s --check-prefix=LARGE
// LARGE: error: the specialisation constant 'limit' must be a float of 16 bits, not '70000'
// RUN: aco-run --gfx=gfx9 --spec=limit=65504 --exec %s | FileCheck %s -DVALUE=0x7bff
// RUN: aco-run --gfx=gfx9 --spec=limit=-inf --exec %s | FileCheck %s -DVALUE=0xfc00
// CHECK: data = [[VALUE]]
// .buffer data b16[2] = 0
// .bind 0.0 = data
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const float16_t limit = 1.0hf;
layout(binding = 0) buffer Data { float16_t data[]; };
void main() { data[0] = limit; }
