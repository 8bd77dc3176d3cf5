// Blocks keep their own layouts: row-major matrices, padded arrays, booleans, and the length of an array.
// RUN: aco-run --gfx=gfx6,gfx11 --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx9 -O0 --exec %s | FileCheck %s
// .buffer const in f32[32] = index
// .buffer rows f32[8] = 0
// .buffer out f32[10] = 0
// .bind 0.0 = in
// .bind 0.1 = rows
// .bind 0.2 = out
// .push u32 = 1, 7
struct Pair { float values[2]; };
layout(binding = 0) uniform In { layout(row_major) mat3x2 wide; mat2 square; Pair pair; };
layout(binding = 1) buffer Rows { layout(row_major) mat3x2 copy; };
layout(binding = 2) buffer Out { vec2 column; float element; float count; Pair packed; float rest[]; };
layout(push_constant) uniform Push { int one; bool yes; };

void main() {
  copy = wide;
  copy[one][1] = -1.0;
  // CHECK: rows = 0.0, 1.0, 2.0, 0.0, 4.0, -1.0, 6.0, 0.0
  column = wide[one + 1];
  element = square[one][one];
  count = rest.length();
  packed = pair;
  rest[one] = yes ? 1.0 : 2.0;
  // CHECK: out = 2.0, 6.0, 13.0, 4.0, 16.0, 20.0, 0.0, 1.0, 0.0, 0.0
}
