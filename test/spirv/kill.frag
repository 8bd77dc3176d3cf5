// A lane may be killed in a function, in a switch and in a loop that has no other end.
// RUN: aco-run --gfx=gfx8,gfx11 --color-formats=9 --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx9 --color-formats=9 -O0 --exec %s | FileCheck %s
// .pixels 4, 2
// .print f32
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out float color;

float value_of(int x) {
  switch (x) {
  case 0: discard;
  case 1: return 5.0;
  }
  return 6.0;
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord);
  if (pixel == ivec2(3, 0))
    for (int i = 0;; ++i)
      if (i > pixel.x) discard;
  if (pixel == ivec2(2, 1)) demote;
  color = value_of(pixel.x) + float(helperInvocationEXT());
  // CHECK: mrt0.x = -, 5.0, -, 5.0, 6.0, -, -, 6.0
}
