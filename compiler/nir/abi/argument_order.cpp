#include "compiler/nir/abi/argument_order.h"

namespace aco::nir {
namespace {

using enum Role;
using enum Level;
using Hardware = HardwareStage;
using Software = SoftwareStage;

struct RoleFacts {
  std::string_view name;
  std::string_view reg_class;
};

constexpr RoleFacts role_facts[] = {
    {"none", "s1"},
#define ROLE(name, reg_class) {#name, reg_class},
#include "compiler/nir/roles.def"
#undef ROLE
};

struct Row {
  Flags<Hardware> stages;
  /// Empty for any.
  Flags<Software, uint16_t> first_shaders;
  Level first;
  Level last;
  RoleList ArgumentOrder::* part;
  RoleList roles;
};

constexpr auto leading = &ArgumentOrder::leading;
constexpr auto trailing = &ArgumentOrder::trailing;
constexpr auto vgprs = &ArgumentOrder::vgprs;

constexpr Flags<Hardware> ls = Hardware::Local;
constexpr Flags<Hardware> hs = Hardware::Hull;
constexpr Flags<Hardware> es = Hardware::Export;
constexpr Flags<Hardware> gs = Hardware::LegacyGeometry;
constexpr Flags<Hardware> vs = Hardware::Vertex;
constexpr Flags<Hardware> ngg = Hardware::NextGenGeometry;
constexpr Flags<Hardware> ps = Hardware::Pixel;
constexpr Flags<Hardware> cs = Hardware::Compute;

constexpr Flags<Software, uint16_t> any;
constexpr Flags<Software, uint16_t> vertex = Software::Vertex;
constexpr Flags<Software, uint16_t> evaluation = Software::TessEval;
constexpr Flags<Software, uint16_t> geometry = Software::Geometry;
constexpr Flags<Software, uint16_t> mesh = Software::Mesh;
constexpr Flags<Software, uint16_t> dispatched = {Software::Compute, Software::Task};
constexpr Flags<Software, uint16_t> rays = Software::RayTracing;

/// All rows that apply are joined, in this order.
// clang-format off
constexpr Row rows[] = {
    {ls | hs | es | gs | vs | ngg | ps, any, Gfx6, Gfx12, leading, {ring_offsets}},
    {cs,       dispatched, Gfx6,  Gfx12,   leading,  {ring_offsets}},
    {hs,       any,        Gfx9,  Gfx12,   leading,  {tess_offchip_offset, merged_wave_info, tcs_factor_offset}},
    {gs,       any,        Gfx9,  Gfx10_3, leading,  {gs2vs_offset, merged_wave_info, tess_offchip_offset}},
    {ngg,      any,        Gfx10, Gfx12,   leading,  {gs_tg_info, merged_wave_info, tess_offchip_offset}},
    {hs | gs | ngg, any,   Gfx9,  Gfx10_3, leading,  {scratch_offset, none, none}},
    {hs,       any,        Gfx11, Gfx12,   leading,  {tcs_wave_id, none, none}},
    {ngg,      any,        Gfx11, Gfx12,   leading,  {gs_attr_offset, none, none}},
    // The launch's size takes three SGPRs from s8, and the invocation's id three VGPRs from v0.
    {cs,       rays,       Gfx6,  Gfx12,   leading,  {uniform_shader_address, descriptors, push_constants,
                                                      sbt_descriptors}},

    {hs,       any,        Gfx6,  Gfx8,    trailing, {tess_offchip_offset, tcs_factor_offset}},
    {es,       evaluation, Gfx6,  Gfx8,    trailing, {tess_offchip_offset, none}},
    {es,       any,        Gfx6,  Gfx8,    trailing, {es2gs_offset}},
    {gs,       any,        Gfx6,  Gfx8,    trailing, {gs2vs_offset, gs_wave_id}},
    {vs,       evaluation, Gfx6,  Gfx10_3, trailing, {none, tess_offchip_offset}},
    {ps,       any,        Gfx6,  Gfx12,   trailing, {prim_mask}},
    {ps,       any,        Gfx9,  Gfx10_3, trailing, {pops_collision_wave_id}},
    {cs,       dispatched, Gfx6,  Gfx11_5, trailing, {workgroup_id_x, workgroup_id_y, workgroup_id_z}},
    {cs,       dispatched, Gfx6,  Gfx12,   trailing, {tg_size}},
    {ls | hs | es | gs, any, Gfx6, Gfx8,   trailing, {scratch_offset}},
    {vs | ps,  any,        Gfx6,  Gfx10_3, trailing, {scratch_offset}},
    {cs,       dispatched, Gfx6,  Gfx10_3, trailing, {scratch_offset}},

    {hs,       any,        Gfx6,  Gfx12,   vgprs,    {tcs_patch_id, tcs_rel_ids}},
    {ls | hs,  vertex,     Gfx6,  Gfx9,    vgprs,    {vertex_id, vs_rel_patch_id, instance_id, none}},
    {hs,       vertex,     Gfx10, Gfx10_3, vgprs,    {vertex_id, vs_rel_patch_id, none, instance_id}},
    {hs,       vertex,     Gfx11, Gfx11_5, vgprs,    {vertex_id, none, none, instance_id}},
    {gs,       any,        Gfx6,  Gfx8,    vgprs,    {gs_vertex_offset0, gs_vertex_offset1, gs_prim_id,
                                                      gs_vertex_offset2, gs_vertex_offset3, gs_vertex_offset4,
                                                      gs_vertex_offset5, gs_invocation_id}},
    // An offset has 16 bits, and each VGPR two of them. On gfx12 it has 9, and each VGPR three.
    {gs | ngg, vertex | evaluation | geometry, Gfx9, Gfx11_5, vgprs,
                                                     {gs_vertex_offset0, gs_vertex_offset2, gs_prim_id,
                                                      gs_invocation_id, gs_vertex_offset4}},
    {ngg,      vertex | evaluation | geometry, Gfx12, Gfx12, vgprs, {gs_vertex_offset0, gs_prim_id, gs_vertex_offset3}},
    {es | gs | vs, vertex, Gfx6,  Gfx9,    vgprs,    {vertex_id, instance_id, vs_prim_id, none}},
    {gs | vs,  vertex,     Gfx10, Gfx10_3, vgprs,    {vertex_id, none, vs_prim_id, instance_id}},
    {ngg,      vertex,     Gfx10, Gfx11_5, vgprs,    {vertex_id, none, none, instance_id}},
    {hs | ngg, vertex,     Gfx12, Gfx12,   vgprs,    {vertex_id, instance_id}},
    {es | gs | vs | ngg, evaluation, Gfx6, Gfx12, vgprs, {tes_u, tes_v, tes_rel_patch_id, tes_patch_id}},
    // The vertex's id is the workgroup's number.
    {ngg,      mesh,       Gfx10_3, Gfx10_3, vgprs,  {none, none, none, none, none, vertex_id, none, none, none}},
    {ngg,      mesh,       Gfx11, Gfx12,   vgprs,    {local_ids_packed}},
    {cs,       dispatched, Gfx6,  Gfx10_3, vgprs,    {local_id_x, local_id_y, local_id_z}},
    {cs,       dispatched, Gfx11, Gfx12,   vgprs,    {local_ids_packed}},
    {cs,       rays,       Gfx6,  Gfx12,   vgprs,    {none, none, none, dynamic_stack_base}},
    {ps,       any,        Gfx6,  Gfx12,   vgprs,    {persp_sample, persp_center, persp_centroid, pull_model,
                                                      linear_sample, linear_center, linear_centroid, line_stipple,
                                                      frag_x, frag_y, frag_z, frag_w, front_face, ancillary,
                                                      sample_coverage, pixel_position}},
};
// clang-format on

static_assert(pixel_input(pixel_input_count - 1) == pixel_position);

}  // namespace

ArgumentOrder argument_order(HardwareStage stage, SoftwareStage first, const Target& target) {
  ArgumentOrder order;
  for (const Row& row : rows) {
    if (!row.stages.has(stage) || target.level() < row.first || target.level() > row.last) continue;
    if (!row.first_shaders.empty() && !row.first_shaders.has(first)) continue;
    for (const Role role : row.roles)
      (order.*row.part).push_back(role);
  }
  return order;
}

bool is_optional(Role role) {
  return (role >= workgroup_id_x && role <= tg_size) || role == pops_collision_wave_id || pixel_input_mask(role);
}

PhysReg trap_register_of(Role role) {
  constexpr unsigned ttmp0 = 108;
  switch (role) {
  case workgroup_id_y:
  case workgroup_id_yz: return PhysReg::sgpr(ttmp0 + 7);
  case wave_info: return PhysReg::sgpr(ttmp0 + 8);
  case workgroup_id_x: return PhysReg::sgpr(ttmp0 + 9);
  default: return {};
  }
}

RegClass class_of(Role role) {
  const std::string_view text = role_facts[static_cast<unsigned>(role)].reg_class;
  const unsigned dwords = text[1] - '0';
  return text[0] == 's' ? RegClass::sgpr(dwords) : RegClass::vgpr(dwords);
}

std::string_view name_of(Role role) { return role_facts[static_cast<unsigned>(role)].name; }

unsigned legal_pixel_inputs(unsigned wanted) {
  constexpr unsigned perspective = pixel_input_mask(linear_sample) - 1;
  constexpr unsigned barycentrics = pixel_input_mask(line_stipple) - 1;
  const unsigned required = wanted & pixel_input_mask(frag_w) ? perspective : barycentrics;
  return wanted & required ? wanted : wanted | pixel_input_mask(persp_center);
}

}  // namespace aco::nir
