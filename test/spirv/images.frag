// Each way to reach an image becomes its operation with the API's coordinates, and compiles for every GPU.
// RUN: aco-run --gfx=gfx9 --stop-before=nir-inline %s | FileCheck %s
// RUN: aco-run --gfx=all --emit=none %s
// RUN: aco-run --gfx=gfx6,gfx11 -O0 --emit=none %s
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
layout(binding = 0) uniform sampler2D plain;
layout(binding = 1) uniform samplerCubeArrayShadow cubes;
layout(binding = 2) uniform texture3D volume;
layout(binding = 3) uniform sampler filtering;
layout(binding = 4) uniform isampler2DMS samples;
layout(binding = 5) uniform samplerBuffer texels;
layout(binding = 6, r32ui) coherent uniform uimage2DArray counts;
layout(binding = 7, rgba8) uniform imageBuffer row;
layout(binding = 8, input_attachment_index = 0) uniform subpassInput below;
layout(binding = 9) uniform sampler2DShadow depths;
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 c;

void main() {
  ivec3 i = ivec3(p);
  c = textureProj(plain, p, 1.0);                   // CHECK: txb {{.*}}(projector), {{.*}}(bias)
  c += texture(cubes, p, 0.5);                      // CHECK: 32 {{.*}})tex {{.*}}(comparator){{.*}}Cube array
  c += textureGradOffset(sampler3D(volume, filtering), p.xyz, p.yzw, p.zwx, ivec3(1));
  // CHECK: binding=2, desc_type=texture
  // CHECK: binding=3, desc_type=sampler
  // CHECK: txd {{.*}}(offset), {{.*}}(ddx), {{.*}}(ddy){{.*}}3D
  c += textureLod(depths, p.xyz, 2.0);              // CHECK: txl {{.*}}(comparator), {{.*}}(lod)
  c += texelFetch(samples, i.xy, i.z);              // CHECK: (int32)txf_ms {{.*}}(ms_index)
  c += texelFetch(texels, i.x);                     // CHECK: txf {{.*}}Buf
  const ivec2 offsets[4] = {{0, 0}, {1, 0}, {0, 2}, {3, 3}};
  c += textureGatherOffsets(plain, p.xy, offsets, 2);  // CHECK-COUNT-4: tg4 {{.*}}(offset){{.*}}2 (gather_component)
  c += textureGather(depths, p.xy, 0.5);            // CHECK: tg4 {{.*}}(comparator)
  c.xy += textureQueryLod(cubes, p.xyz);            // CHECK: )lod {{.*}}Cube{{$}}
  c.xyz += textureSize(cubes, i.x);                 // CHECK: 32x3 {{.*}}txs {{.*}}(lod)
  c.x += textureQueryLevels(plain);                 // CHECK: query_levels
  c.x += textureSamples(samples);                   // CHECK: texture_samples
  c.xyz += imageSize(counts);                       // CHECK: 32x3 {{.*}}txs {{.*}}2D array
  c.x += imageSize(row);                            // CHECK: txs {{.*}}Buf
  c += subpassLoad(below);                          // CHECK: @bindless_image_load {{.*}}image_dim=Subpass
  c += imageAtomicCompSwap(counts, i, 1, 2);        // CHECK: @bindless_image_atomic_swap {{.*}}format=r32_uint, access=coherent
  imageStore(row, i.x, c);                          // CHECK: @bindless_image_store {{.*}}format=r8g8b8a8_unorm
  vec4 texel;
  int code = sparseTextureClampARB(plain, p.xy, 1.0, texel);  // CHECK: 32x5 {{.*}}(min_lod){{.*}}sparse
  if (sparseTexelsResidentARB(code)) c += texel;
  uvec4 count;
  code = sparseImageLoadARB(counts, i, count);      // CHECK: 32x5 {{.*}}@bindless_image_sparse_load
  if (sparseTexelsResidentARB(code)) c += count;
}
