// The tools of the bench take GLSL as they take NIR.

// A run resumes from the NIR, with the directives of the comments.
// RUN: aco-run --gfx=gfx11 --emit=bin %s -o %t.bin
// RUN: aco-run --gfx=gfx11 --stop-before=nir-inline %s > %t.nir
// RUN: aco-run --emit=bin %t.nir | cmp - %t.bin
// RUN: aco-run --exec %t.nir | FileCheck %s --check-prefix=EXEC
// RUN: aco-run --gfx=gfx6,gfx12 --exec -O0 %s | FileCheck %s --check-prefix=EXEC
// EXEC: data = 0, 1, 3, 6

// A later start first runs the passes before it, unseen.
// RUN: aco-run --gfx=gfx11 --start-before=ra '--print-after=isel|ra' --emit=bin %s 2> %t.printed | cmp - %t.bin
// RUN: FileCheck %s --check-prefix=START --implicit-check-not=isel < %t.printed
// START: .after ra

// RUN: aco-run --gfx=gfx9 --check-exec --emit=stats %s | FileCheck %s --check-prefix=STATS
// STATS: Instructions
// RUN: aco-run --gfx=gfx9 --emit=html %s | FileCheck %s --check-prefix=PAGE
// PAGE-DAG: {{"  for \(uint k = 0;}}
// PAGE-DAG: "name":"nir-inline"

// RUN: aco-run --gfx=gfx11 --stop-after=ra %s > %t.aco
// RUN: aco-diff %s %t.aco | FileCheck %s --check-prefix=SAME
// SAME: same
// RUN: aco-run --gfx=gfx11 --stop-after=ra -DSTEP=2 %s > %t.aco
// RUN: aco-diff -DSTEP=2 %s %t.aco
// RUN: %exits 1 aco-diff %s %t.aco | FileCheck %s --check-prefix=DIFFERENT

// RUN: aco-reduce --gfx=gfx9 --match=buffer_store --keep-stage %s -o - | FileCheck %s --check-prefix=REDUCED
// REDUCED-NOT: loop
// REDUCED: @store_ssbo

#version 450
#ifndef STEP
#define STEP 1
#endif
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint data[]; };
// .buffer data u32[4]
// .bind 0.0 = data

void main() {
  uint sum = 0;
  for (uint k = 0; k <= gl_LocalInvocationIndex; k += STEP)
    sum += k;
  data[gl_LocalInvocationIndex] = sum;  // DIFFERENT: bench.comp:[[@LINE]]:3: note:
}
