// Each pixel of a quad uses another descriptor. A sample with derivatives keeps all lanes in its loop; a query does not.
// RUN: aco-run --gfx=gfx10.3 --remarks=nir-lower-interface --emit=none %s 2>&1 | FileCheck %s --check-prefix=RULE
// RUN: aco-run --gfx=gfx9,gfx12 --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx8,gfx11 --check-exec --emit=none %s 2>&1 | count 0
//
// Samples have no values here, so one is replaced with a dword of each of its descriptors.
// RUN: aco-run --gfx=gfx10.3 --stop-after=nir-lower-interface %s > %t.nir
// RUN: sed -E 's/= \(float32\)tex .*(%[0-9]+) \(texture_handle\), (%[0-9]+) \(sampler_handle\).*/= vec4 \1.a, \2.x, \1.a, \1.a/' -i %t.nir
// RUN: aco-run --exec %t.nir | FileCheck %s --check-prefix=OWN
// .buffer const short f32[4] = 0
// .buffer const long f32[12] = 0
// .bind 0.0[0] = 1.0 x12, 2.0 x4
// .bind 0.0[1] = 3.0 x12, 4.0 x4
// .bind 0.0[2] = 5.0 x12, 6.0 x4
// .bind 0.1[0] = short, 4
// .bind 0.1[1] = long, 4
// .attribute 0.x = 0.0
// .attribute 0.y = 0.0
// .print f16 mrt0
// .print u32 mrt1
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D textures[];
layout(binding = 1) uniform samplerBuffer rows[2];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out int size;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  color = texture(textures[nonuniformEXT(pixel.x + pixel.y)], uv);
  size = textureSize(rows[nonuniformEXT(pixel.x)]);
}
// RULE: applied lower-interface/non-uniform-quads
// RULE: applied lower-interface/non-uniform{{$}}
// OWN: mrt0.x = (1.0, 2.0), (3.0, 4.0), (3.0, 4.0), (5.0, 6.0)
// CHECK: mrt1.x = 4, 12, 4, 12
