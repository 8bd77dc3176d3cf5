#version 460
// Subgroup operations in a pixel shader, where helper lanes matter.
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 colour;

void main() {
  colour.x = subgroupQuadSwapDiagonal(v.x) + subgroupQuadBroadcast(v.y, 1);
  colour.y = subgroupMax(v.z);
  colour.z = subgroupAny(v.w > 0.5) ? 1.0 : v.x;
  colour.w = float(subgroupBallot(v.y > 0.5).x) + (subgroupElect() ? 1.0 : 0.0);
}
