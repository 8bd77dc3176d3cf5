# A shader with 140 live values spills where its stage or its workgroup limits the VGPRs, and computes the same.
# RUN: %python %s CS 64 | aco-run --gfx=gfx9 --stop-after=ra - | FileCheck %s --check-prefix=FITS
# RUN: %python %s CS 1024 | aco-run --gfx=gfx9 --check-exec --stop-after=ra - \
# RUN:   | FileCheck %s --check-prefix=SPILLS --implicit-check-not='v[64]'
# RUN: %python %s RT 64 | aco-run --gfx=gfx11 --check-exec --stop-after=ra - \
# RUN:   | FileCheck %s --check-prefix=SPILLS --implicit-check-not='v[128]'
# FITS-NOT: .scratch
# FITS: v[139]
# SPILLS: .scratch
import sys

print(f"shader: {sys.argv[1]}\nworkgroup_size: {sys.argv[2]}, 1, 1")
if sys.argv[1] == "CS":
    print("decl_arg ring_offsets\ndecl_arg scratch_offset")
for i in range(140):
    print(f"%v{i} = @unit_test_divergent_amd")
for i in range(140):
    print(f"@unit_test_amd (%v{i})")
