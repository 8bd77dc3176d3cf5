#include <bit>

#include "compiler/nir/abi/interface.h"
#include "compiler/nir/abi/io/patches.h"
#include "compiler/nir/abi/io/stage_io.h"
#include "compiler/nir/abi/op_set.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

using enum SoftwareStage;
using Stages = Flags<SoftwareStage, uint16_t>;

constexpr Stages graphics{Vertex, TessControl, TessEval, Geometry, Fragment, Mesh};

struct PlainValue {
  Op op;
  Stages stages;
  Role role;
};

/// Those that are an argument as it is.
constexpr PlainValue plain_values[] = {
    {Op::load_first_vertex, Vertex, Role::base_vertex},       {Op::load_base_instance, Vertex, Role::start_instance},
    {Op::load_draw_id, {Vertex, Task, Mesh}, Role::draw_id},  {Op::load_view_index, graphics, Role::view_index},
    {Op::load_primitive_id, Vertex, Role::vs_prim_id},        {Op::load_primitive_id, TessControl, Role::tcs_patch_id},
    {Op::load_primitive_id, TessEval, Role::tes_patch_id},    {Op::load_primitive_id, Geometry, Role::gs_prim_id},
    {Op::load_barycentric_model, Fragment, Role::pull_model},
};

class SystemValueLowering {
public:
  SystemValueLowering(IoBuilder& builder, const Instruction& load)
      : builder_(builder),
        load_(load),
        shader_(builder.shader()),
        info_(builder.program().info),
        level_(builder.target().level()),
        diagnostics_(builder.context().diagnostics) {}

  Instruction* run() {
    for (const PlainValue& row : plain_values)
      if (load_.is(row.op) && row.stages.has(shader_.stage)) return &builder_.argument(row.role);
    if (load_.is(Op::load_subgroup_size)) return &builder_.constant(builder_.target().wave_size());
    switch (shader_.stage) {
    case Vertex: return of_vertex();
    case TessControl:
    case TessEval: return of_patch();
    case Geometry: return load_.is(Op::load_invocation_id) ? &geometry_instance() : nullptr;
    case Fragment: return of_pixel();
    case RayTracing: return nullptr;
    default: return of_workgroup();
    }
  }

private:
  Instruction* of_vertex() {
    switch (load_.op) {
    case Op::load_vertex_id:
      return &builder_.compute(Op::iadd,
                               {vertex_argument(builder_, Role::vertex_id), builder_.argument(Role::base_vertex)});
    case Op::load_vertex_id_zero_base: return &vertex_argument(builder_, Role::vertex_id);
    case Op::load_instance_id: return &vertex_argument(builder_, Role::instance_id);
    default: return nullptr;
    }
  }

  Instruction* of_patch() {
    const bool is_control = shader_.stage == TessControl;
    if (load_.is(Op::load_patch_vertices_in))
      return &builder_.constant((is_control ? input_patch_size : output_patch_size)(shader_, diagnostics_));
    if (load_.is(Op::load_invocation_id) && is_control)
      return &builder_.field(builder_.argument(Role::tcs_rel_ids), 8, 5);
    if (!load_.is(Op::load_tess_coord) || is_control) return nullptr;
    Instruction& u = builder_.argument(Role::tes_u);
    Instruction& v = builder_.argument(Role::tes_v);
    Instruction& w = domain_of(shader_, diagnostics_) != Domain::Triangles
                         ? builder_.constant(0)
                         : builder_.compute(Op::fsub, {std::bit_cast<uint32_t>(1.0F), builder_.alu(Op::fadd, {u, v})});
    return &builder_.gather(std::array{&u, &v, &w});
  }

  Instruction& geometry_instance() {
    if (level_ >= Level::Gfx12) return builder_.field(builder_.argument(Role::gs_vertex_offset0), 27, 5);
    Instruction& word = builder_.argument(Role::gs_invocation_id);
    // From gfx10 on, the edge flags follow it.
    return level_ >= Level::Gfx10 ? builder_.field(word, 0, 7) : word;
  }

  // ---- Pixels ----

  Instruction* of_pixel() {
    switch (load_.op) {
    case Op::load_frag_coord: return &frag_coord();
    case Op::load_front_face: return &builder_.compute(Op::flt, {0, builder_.argument(Role::front_face)});
    case Op::load_sample_id: return &sample_id();
    case Op::load_sample_mask_in: return &sample_mask();
    case Op::load_layer_id: return &layer();
    case Op::load_barycentric_at_offset: return &barycentrics_at_offset();
    default: return barycentrics_of(load_) == Role::none ? nullptr : &builder_.argument(barycentrics_of(load_));
    }
  }

  /// A component that nothing reads has no argument.
  Instruction& frag_coord() {
    constexpr Role roles[] = {Role::frag_x, Role::frag_y, Role::frag_z, Role::frag_w};
    Channels channels = {};
    for (size_t i = 0; i < channels.size(); ++i)
      if (builder_.module().find_argument(roles[i])) channels[i] = &builder_.argument(roles[i]);
    if (channels[3]) channels[3] = &builder_.alu(Op::frcp, {*channels[3]});
    return builder_.gather(channels);
  }

  Instruction& layer() {
    const unsigned bits = level_ >= Level::Gfx12 ? 14 : level_ >= Level::Gfx10 ? 13 : 11;
    return builder_.field(builder_.argument(Role::ancillary), 16, bits);
  }

  Instruction& sample_id() { return builder_.field(builder_.argument(Role::ancillary), 8, 4); }

  /// The hardware gives the whole pixel's coverage even to an invocation that shades one sample.
  Instruction& sample_mask() {
    Instruction& coverage = builder_.argument(Role::sample_coverage);
    if (!shader_.number_field("uses_sample_shading")) return coverage;
    return builder_.compute(Op::iand, {coverage, builder_.compute(Op::ishl, {1, sample_id()})});
  }

  Instruction& barycentrics_at_offset() {
    Instruction* result = &builder_.argument(barycentrics_of(load_));
    Instruction& centre = *result;
    for (unsigned axis = 0; axis < 2; ++axis) {
      Source distance = load_.sources[0].component(axis);
      distance.swizzle.set(1, axis);
      Instruction& slope = builder_.emit(axis == 0 ? Op::ddx_fine : Op::ddy_fine, {centre}, 32, 2);
      result = &builder_.alu(Op::fadd, {*result, builder_.alu(Op::fmul, {slope, distance}, 2)}, 2);
    }
    return *result;
  }

  // ---- Workgroups ----

  Instruction* of_workgroup() {
    if (load_.is(Op::load_num_subgroups)) {
      if (info_.workgroup_size() == 0) return &builder_.field(builder_.argument(Role::tg_size), 0, 6);
      return &builder_.constant(divide_rounding_up(info_.workgroup_size(), builder_.target().wave_size()));
    }
    if (!load_.is(Op::load_global_invocation_id)) return nullptr;
    if (info_.workgroup_size() == 0) builder_.error("'{}' needs the workgroup's size", load_.name());
    Instruction& group = builder_.system_value(Op::load_workgroup_id, 3);
    Instruction& local = builder_.system_value(Op::load_local_invocation_id, 3);
    return &global_id(builder_, group, local);
  }

  IoBuilder& builder_;
  const Instruction& load_;
  const Shader& shader_;
  const ShaderInfo& info_;
  const Level level_;
  Diagnostics& diagnostics_;
};

/// These chips load the first half's VGPRs from v0 in a wave that has no lane of the second.
bool misplaces_vertex_arguments(const IoBuilder& builder) {
  const std::string_view chip = builder.target().chip().name;
  if (builder.hardware_stage() != HardwareStage::Hull || (chip != "vega10" && chip != "raven")) return false;
  // There is such a wave only if a patch loses vertices.
  const Shader& control = builder.module().shaders.back();
  return control.stage != TessControl ||
         control.number_field("patch_control_points") > control.number_field("tcs_vertices_out");
}

}  // namespace

Instruction& vertex_argument(IoBuilder& builder, Role role) {
  if (!misplaces_vertex_arguments(builder)) return builder.argument(role);
  const Role two_before = role == Role::vertex_id     ? Role::tcs_patch_id
                          : role == Role::instance_id ? Role::vertex_id
                                                      : Role::tcs_rel_ids;
  Instruction& has_no_patch =
      builder.compute(Op::ieq, {builder.field(builder.argument(Role::merged_wave_info), 8, 8), 0});
  return builder.alu(Op::bcsel, {has_no_patch, builder.argument(two_before), builder.argument(role)});
}

Instruction& global_id(IoBuilder& builder, Instruction& group, Instruction& local) {
  const unsigned axes = components_read(builder.module(), {Op::load_global_invocation_id});
  std::array<Instruction*, 3> ids = {};
  for (unsigned axis = 0; axis < ids.size(); ++axis) {
    if (!(axes >> axis & 1)) continue;
    Instruction& first = builder.alu(
        Op::imul, {Source(group).component(axis), builder.constant(builder.program().info.workgroup[axis])});
    ids[axis] = &builder.alu(Op::iadd, {first, Source(local).component(axis)});
  }
  return builder.gather(ids);
}

Instruction* lower_system_value(IoBuilder& builder, const Instruction& load) {
  return SystemValueLowering(builder, load).run();
}

}  // namespace aco::nir
