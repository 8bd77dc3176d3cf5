// Conversions from and to 16 bits become part of a texture operation only if nothing needs the other bits.
// RUN: aco-run --gfx=gfx10.3 --stop-after=nir-narrow-textures %s | FileCheck %s --check-prefixes=CHECK,G16
// RUN: aco-run --gfx=gfx9 --stop-after=nir-narrow-textures %s | FileCheck %s --check-prefixes=CHECK,TIED
// RUN: aco-run --gfx=gfx8 --stop-after=nir-narrow-textures %s | not grep -E '\(float16\)|src_type=float16'
// RUN: aco-run --gfx=gfx9,gfx12 %s | FileCheck %s --check-prefix=CODE
// RUN: aco-run --gfx=all --verify-each --emit=none %s
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) uniform sampler2D flat_map;
layout(binding = 1) uniform samplerCube cube;
layout(binding = 2) uniform usampler2D counts;
layout(binding = 3, rgba8) uniform image2D picture;
layout(location = 0) in f16vec4 p;
layout(location = 1) flat in i16vec2 i;
layout(location = 2) in vec2 wide;
layout(location = 0) out vec4 color;

void main() {
  // CHECK: 16x2 [[PLACE:%[0-9]+]] = vec2
  // CHECK: = (float16)txl {{.*}}[[PLACE]] (coord)
  // CODE: image_sample_l {{.*}} a16 d16
  color = vec4(f16vec4(textureLod(flat_map, vec2(p.xy), 1.5)));

  // One channel is read whole, and 16 bits cannot hold the level.
  // CHECK: 32x2 [[PLACE:%[0-9]+]] = vec2
  // CHECK: = (float32)txl {{.*}}[[PLACE]] (coord)
  vec4 texel = textureLod(flat_map, vec2(p.yx), 0.1);
  color += float(float16_t(texel.x)) * texel.y;

  // G16: 16x2 [[DX:%[0-9]+]] = vec2
  // TIED-NOT: 16x2 {{.*}} = vec2
  // G16: txd {{.*}}[[DX]] (ddx)
  // TIED: txd
  color += textureGrad(flat_map, wide, vec2(p.xz), vec2(p.yw));

  // CHECK-NOT: 16x3
  // CHECK: = (float32)tex
  color += texture(cube, vec3(p.xyz));

  // The hardware would clamp this texel.
  // CHECK: 16x2 [[PLACE:%[0-9]+]] = vec2
  // CHECK: = (uint32)txf {{.*}}[[PLACE]] (coord)
  color.x += float(uint16_t(texelFetch(counts, ivec2(i), 0).x));

  // CHECK: @bindless_image_store {{.*}} src_type=float16
  // CODE: image_store {{.*}} a16 d16
  imageStore(picture, ivec2(i), vec4(p.xyz, 1.0));
  // CHECK: @bindless_image_store {{.*}} src_type=float32
  imageStore(picture, ivec2(i) + 1, vec4(p.xyz, wide.x));
}
