// A flat integer of 16 bits is the lower half of its dword, and as a colour it is extended as its type says.
// RUN: aco-run --gfx=gfx7 --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx9 --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx11 --exec %s | FileCheck %s
// CHECK: mrt0.x = 0xfffffffe
// CHECK-NEXT: mrt0.y = 0x00000003
// CHECK-NEXT: mrt1.x = 0x0000fffd
// .abi
// .attribute 0.x = 0x1234fffe
// .attribute 0.y = 0x12340003
// .attribute 1.z = 0x1234fffd
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) flat in i16vec2 pair;
layout(location = 1, component = 2) flat in uint16_t single;
layout(location = 0) out i16vec2 first;
layout(location = 1) out uint16_t second;

void main() {
  first = pair;
  second = single;
}
