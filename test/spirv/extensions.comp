// The older subgroup extensions and AMD's instructions, zeroed shared memory, and clocks.
// RUN: aco-run --gfx=gfx8,gfx10.3 --wave=64 --exec %s | FileCheck %s
// .buffer out u32[40] = 0
// .bind 0.0 = out
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_clock : require
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_EXT_null_initializer : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Out { uint rows[10][4]; };
shared uint zeros[7] = {};

void main() {
  uint i = gl_LocalInvocationIndex;
  rows[0][i] = uint(ballotARB(i != 1) & gl_SubGroupLeMaskARB) + 10;  // CHECK: out = 11, 11, 15, 23,
  rows[1][i] = swizzleInvocationsAMD(i * 2, uvec4(2, 0, 3, 1));      // CHECK-SAME: 4, 0, 6, 2,
  rows[2][i] = swizzleInvocationsMaskedAMD(i * 2, uvec3(31, 0, 1));  // CHECK-SAME: 2, 0, 6, 4,
  rows[3][i] = writeInvocationAMD(i * 2, 9, 2);                      // CHECK-SAME: 0, 2, 9, 6,
  rows[4][i] = mbcntAMD(5ul) * 2;                                    // CHECK-SAME: 0, 2, 2, 4,
  rows[5][i] = mid3(i * 10, 25u, 5u);                                // CHECK-SAME: 5, 10, 20, 25,
  rows[6][i] = addInvocationsInclusiveScanNonUniformAMD(i + 1);      // CHECK-SAME: 1, 3, 6, 10,
  rows[7][i] = zeros[i * 2] + i * 2;                                 // CHECK-SAME: 0, 2, 4, 6,
  vec3 direction = vec3(0.25 * i, 0.5, -1.0);
  rows[8][i] = uint(cubeFaceCoordAMD(direction).x * 16.0) + uint(cubeFaceIndexAMD(direction));  // CHECK-SAME: 13, 11, 9, 7,
  rows[9][i] = uint(clockARB() & 0ul);                               // CHECK-SAME: 0 x4
}
