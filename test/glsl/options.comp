// Includes, macros and specialisation constants reach the code, and directives in comments execute it.
// RUN: aco-run --exec %s | FileCheck %s --check-prefix=PLAIN
// PLAIN: data = 100, 103, 106, 109
// RUN: aco-run --exec '-DFACTOR=max(2, 5)' --spec 7=20 %s | FileCheck %s --check-prefix=SET
// RUN: aco-run --exec -D FACTOR=5 --spec=bias=0x14 -I %S --stage=comp - < %s | FileCheck %s --check-prefix=SET
// SET: data = 20, 25, 30, 35

// A message about an included file has that file's line.
// RUN: %exits 1 aco-run -DFACTOR=nothing %s | FileCheck %s --check-prefix=ERROR --strict-whitespace
// ERROR: Inputs/nested/scale.glsl:4:3: error: 'nothing': undeclared identifier
// ERROR-NEXT: {{^}}  return x * FACTOR;
// ERROR-NEXT: {{^}}  ^

// So has a remark of a late pass.
// RUN: aco-run --remarks --emit=none %s 2>&1 | FileCheck %s --check-prefix=REMARK
// REMARK-DAG: Inputs/nested/scale.glsl:4: remark:
// REMARK-DAG: options.comp:[[@LINE+15]]: remark: waitcnt:

#version 450
#include "Inputs/nested/scale.glsl"

// .gfx gfx10.3
// .wave 32
layout(local_size_x = 4) in;
layout(constant_id = 7) const uint bias = 100;
layout(binding = 0) buffer Data { uint data[]; };  // .buffer data u32[4] = index
                                                   // .bind 0.0 = data

void main() {
  uint i = gl_LocalInvocationIndex;
  // The load is waited for on the line that needs it.
  data[i] = scale(data[i]) + bias;
}
