// A comment that was meant as a directive, but has no effect, gets a warning. Prose does not.
// RUN: aco-run --gfx=gfx10 --split-input-file --verify-diagnostics --emit=none %s

// -----
// .abi
// expected-warning@below {{the unknown directive 'wav' is ignored; did you mean 'wave'?}}
// .wav 32
// expected-warning@below {{'.workgroup' is ignored in source code}}
// .workgroup 4
// .xyz is the position
// ... and so on
void main() {}

// -----
// expected-warning@below {{did you mean 'max_vgprs'?}}
// .max_vgpr 8
// .rg is the normal
void main() {}
