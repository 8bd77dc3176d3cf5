#version 450
// A horizontal Gaussian blur. Each workgroup reads its stretch of a row once, into shared memory.
//
//     aco-run --gfx=navi31 examples/blur.comp
//     aco-run --gfx=navi31 --spec=radius=8 --emit=stats examples/blur.comp

layout(local_size_x = 64) in;
layout(constant_id = 0) const int radius = 2;
layout(binding = 0, rgba16f) uniform readonly image2D source;
layout(binding = 1, rgba16f) uniform writeonly image2D blurred;

const int width = int(gl_WorkGroupSize.x);
shared vec4 row[width + 2 * radius];

float weight(int offset) {
  float x = 2.0 * float(offset) / float(radius);
  return exp(-0.5 * x * x);
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  int lane = int(gl_LocalInvocationID.x);
  int last = imageSize(source).x - 1;
  for (int i = lane; i < row.length(); i += width)
    row[i] = imageLoad(source, ivec2(clamp(pixel.x - lane - radius + i, 0, last), pixel.y));
  barrier();

  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int offset = -radius; offset <= radius; ++offset) {
    sum += weight(offset) * row[lane + radius + offset];
    total += weight(offset);
  }
  imageStore(blurred, pixel, sum / total);
}
