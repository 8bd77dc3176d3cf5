#version 450
// The source of tint.log, which is what Mesa 25.0 prints for it: utils/corpus/radv.py gfx10.3 examples/tint.frag

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D image;
layout(push_constant) uniform Settings { vec4 tint; };

void main() {
  vec4 texel = texture(image, uv);
  if (texel.a < 0.5)
    discard;
  colour = texel * tint;
}
