// Only what a shader may write is stored. Matrices and doubles take their several locations.
// RUN: aco-run --gfx=gfx9 --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx9 --stop-before=nir-inline %s | FileCheck %s --check-prefix=NIR --implicit-check-not=PSIZ
// RUN: aco-run --gfx=all --emit=none %s
// .buffer const low f32[12] = index
// .buffer const far f64[3] = 1.0, 2.0, 3.0
// .vertex 0 = low, 16
// .vertex 1 = low, 8
// .vertex 16 = far, 8
// .print f32
layout(location = 0) in mat2 turn;
layout(location = 16) in double weight;
layout(location = 1) out float steps[3];
layout(location = 5) flat out dvec3 wide;
out float gl_ClipDistance[2];

void main() {
  gl_Position.xy = turn * vec2(1.0, 10.0);
  // CHECK-DAG: pos0.x = 0.0, 24.0, 48.0
  // CHECK-DAG: pos0.y = 11.0, 35.0, 59.0
  gl_ClipDistance[1] = float(weight);
  // CHECK-DAG: pos1.y = 1.0, 2.0, 3.0
  // NIR-DAG: clip_distance_array_size: 2
  steps = float[](0.0, 0.0, 0.0);
  steps[gl_VertexIndex] += gl_Position.y;
  // CHECK-DAG: param1.x = 11.0, 0.0, 0.0
  // CHECK-DAG: param3.x = 0.0, 0.0, 59.0
  wide.z = 2.0;
  // CHECK-DAG: param6.y = 2.0
}
