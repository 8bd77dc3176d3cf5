// How far a loop is unrolled depends on its hint and on what its counter is for.
// RUN: aco-run --gfx=gfx10.3 --stop-after=nir-optimize %s > %t
// RUN: grep -E 'loop.*\{' %t | FileCheck %s --match-full-lines --implicit-check-not=loop
// RUN: aco-run --gfx=gfx10.3 --stop-after=nir-optimize %t | diff - %t
// RUN: aco-run --gfx=gfx10.3 --exec %s | FileCheck %s --check-prefix=RESULT
// .buffer data u32[64] = index
// .buffer sums u32[6] = 0
// .bind 0.0 = data
// .bind 0.1 = sums
// RESULT: sums = 2016, 200, 200, 2, 7, 280
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) readonly buffer Data { uint data[]; };
layout(binding = 1) buffer Sums { uint sums[]; };

void main() {
  for (uint i = 0; i < 64; ++i) sums[0] += data[i];
  [[unroll]] for (uint i = 0; i < 200; ++i) sums[1] += 1;
  // CHECK: loop {
  for (uint i = 0; i < 200; ++i) sums[2] += 1;
  // CHECK: loop // don't unroll {
  [[dont_unroll]] for (uint i = 0; i < 2; ++i) sums[3] += 1;
  // CHECK: loop // unroll {
  [[unroll]] for (uint i = 0; i < data[7]; ++i) sums[4] += 1;
  // CHECK: loop // unroll {
  // CHECK: loop {
  [[unroll]] for (uint i = 0; i < 40; ++i)
    for (uint j = 0; j < data[7]; ++j) sums[5] += 1;
}
