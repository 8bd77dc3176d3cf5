// Colours are exported as halves, unless --color-formats asks for more.
// RUN: aco-run --gfx=gfx10.3 %s | grep -E 'v_cvt|exp' | FileCheck %s --check-prefix=HALVES
// RUN: aco-run --gfx=gfx10.3 --color-formats=9 %s | grep -E 'v_cvt|exp' | FileCheck %s --check-prefix=FLOATS
//; utils/update-checks writes the lines that start like this one.

#version 450
layout(location = 0) out vec4 colour;

void main() { colour = gl_FragCoord.xyxy; }
//; HALVES: v_cvt_pkrtz_f16_f32_e32 v0, v2, v3{{$}}
//; HALVES-NEXT: exp mrt0 v0, v0, v0, v0 done compr vm{{$}}
//; FLOATS: exp mrt0 v2, v3, v2, v3 done vm{{$}}
