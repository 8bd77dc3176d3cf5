// A varying of 16 bits has half a dword, or before gfx8 a whole one.
// RUN: aco-run --gfx=gfx7 --exec %s | FileCheck %s --check-prefix=WIDE
// RUN: aco-run --gfx=gfx8,gfx11 --exec %s | FileCheck %s --check-prefix=HALF
// .abi
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 1) out float16_t value;
void main() { value = 1.5hf; }
// WIDE: param1.x = 0x3fc00000
// HALF: param1.x = 0x{{....}}3e00
