// What glslang rejects becomes a message at its line, in each part of a split file.
// RUN: aco-run --gfx=gfx9,gfx11 --split-input-file --verify-diagnostics --emit=none %s

// -----
#version 450
void main() {
  int x = missing;  // expected-error {{'missing': undeclared identifier}}
}                   // expected-error@-1 {{cannot convert}}

// -----
#version 450
void main() {
  int x = 1
}  // expected-error {{syntax error}}

// -----
#version 450
void helper() {}  // expected-error@unknown {{Missing entry point}}

// -----
#version 450
#include "absent.glsl"  // expected-error {{no readable file}}
void main() {}

// -----
#version 450
#extension GL_EXT_unheard_of : warn  // expected-warning {{GL_EXT_unheard_of}}
void main() {}
