// A function is made once for each binding that it is passed, and takes only the element as a parameter.
// RUN: aco-run --gfx=gfx9 --stop-before=nir-inline %s | FileCheck %s
// RUN: aco-run --gfx=all --emit=none %s
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 1) uniform sampler2D one;
layout(set = 2, binding = 3) uniform sampler2D many[4];
layout(location = 0) flat in int index;
layout(location = 0) out vec4 color;

// CHECK: function look
// CHECK: @load_descriptor {{.*}} (desc_set=0, binding=1, desc_type=texture, range=0
// CHECK: function look_1
// CHECK: @load_descriptor {{.*}} (desc_set=2, binding=3, desc_type=texture, range=4
// CHECK-NOT: function
vec4 look(sampler2D image) { return texture(image, vec2(0.5)); }

// CHECK: @load_descriptor {{.*}} range=4, access=non-uniform
void main() { color = look(one) + look(many[1]) + look(many[2]) + look(one) + texture(many[nonuniformEXT(index)], vec2(0)); }
