// The operations say which roles are needed. Where the text declares nothing, the arguments are those of the whole
// stage, in the hardware's order. Otherwise the missing ones come after the text's, and take the hardware's registers
// where it fixes them.
#include "compiler/nir/abi/interface.h"

#include <algorithm>

#include "compiler/nir/abi/argument_order.h"
#include "compiler/nir/abi/io_state.h"
#include "compiler/nir/abi/op_set.h"
#include "compiler/nir/abi/stages.h"

namespace aco::nir {
namespace {

using enum Role;

class RoleSet {
public:
  void add(Role role) { roles_.set(static_cast<unsigned>(role)); }
  void add(const RoleList& roles) {
    for (const Role role : roles)
      if (role != none) add(role);
  }
  bool has(Role role) const { return roles_.test(static_cast<unsigned>(role)); }
  bool empty() const { return !roles_.any(); }

private:
  BitSet<128> roles_;
};

struct Need {
  Op op;
  RoleList roles;
};

/// An operation gets those of its roles that the stage has. The driver's are in every stage.
constexpr Need needs_of_operations[] = {
    {Op::load_push_constant, {push_constants}},
    {Op::load_local_invocation_id, {local_id_x, local_id_y, local_id_z, local_ids_packed}},
    {Op::load_global_invocation_id, {local_id_x, local_id_y, local_id_z, local_ids_packed}},
    {Op::load_sbt_base_amd, {sbt_descriptors}},
    {Op::load_rt_dynamic_callable_stack_base_amd, {dynamic_stack_base}},
    {Op::load_input, {prim_mask}},
    {Op::load_per_primitive_input, {prim_mask}},
    {Op::load_input_vertex, {prim_mask}},
    {Op::load_interpolated_input, {prim_mask}},
    {Op::begin_invocation_interlock, {pops_collision_wave_id}},
    {Op::load_vertex_id, {vertex_id, base_vertex}},
    {Op::load_vertex_id_zero_base, {vertex_id}},
    {Op::load_instance_id, {instance_id}},
    {Op::load_first_vertex, {base_vertex}},
    {Op::load_base_instance, {start_instance}},
    {Op::load_draw_id, {draw_id}},
    {Op::load_view_index, {view_index}},
    {Op::load_primitive_id, {vs_prim_id, tcs_patch_id, tes_patch_id, gs_prim_id, prim_mask}},
    {Op::load_invocation_id, {tcs_rel_ids, gs_invocation_id, gs_vertex_offset0}},
    {Op::load_tess_coord, {tes_u, tes_v}},
    {Op::load_front_face, {front_face}},
    {Op::load_sample_id, {ancillary}},
    {Op::load_layer_id, {ancillary}},
    {Op::load_sample_mask_in, {sample_coverage}},
    {Op::load_barycentric_model, {pull_model}},
};

/// In the order of their registers.
constexpr Role from_driver[] = {
    num_workgroups_address, num_workgroups, descriptors, push_constants, vertex_buffers, base_vertex,
    start_instance,         draw_id,        view_index,  next_stage_pc};

class InterfaceCompletion {
public:
  InterfaceCompletion(Program& program, Diagnostics& diagnostics)
      : program_(program),
        target_(program.target),
        module_(*module_of(program)),
        diagnostics_(diagnostics),
        stage_(program.info.hardware_stage),
        order_(argument_order(stage_, module_.shaders.front().stage, target_)),
        is_blank_(module_.arguments.empty()) {
    for (const Argument& argument : module_.arguments)
      if (argument.reg) take(argument);
  }

  void run() {
    for (const Shader& shader : module_.shaders)
      find_needs(shader);
    find_needs_of_stage();
    place_in_order(order_.leading, PhysReg::sgpr(0));
    const unsigned leading_end = is_merged(stage_, target_) || is_ray_tracing() ? dwords_of(order_.leading) : 0;
    next_sgpr_ = std::max(next_sgpr_, leading_end);
    for (const Role role : from_driver)
      if (is_missing(role)) append_sgprs(role);
    place_trailing();
    if (stage_ == HardwareStage::Pixel)
      place_pixel_inputs();
    else
      place_in_order(order_.vgprs, PhysReg::vgpr(0));
    if (stage_ == HardwareStage::Compute && target_.has(Feature::WorkgroupIdsInTtmp))
      for (const Role role : {workgroup_id_x, workgroup_id_y, workgroup_id_yz, wave_info})
        if (is_missing(role)) place(role, trap_register_of(role));
  }

private:
  bool is_ray_tracing() const { return module_.shaders.front().stage == SoftwareStage::RayTracing; }
  bool is_missing(Role role) const { return needs_.has(role) && !module_.find_argument(role); }
  Location location() const { return {module_.shaders.front().line}; }

  static unsigned dwords_of(const RoleList& roles) {
    unsigned dwords = 0;
    for (const Role role : roles)
      dwords += class_of(role).dwords();
    return dwords;
  }

  // ---- What is needed ----

  void find_needs(const Shader& shader) {
    const OpSet ops(shader);
    for (const Need& need : needs_of_operations)
      if (ops.has(need.op)) needs_.add(need.roles);
    if (ops.has(Op::load_num_workgroups) && !module_.find_argument(num_workgroups) &&
        !module_.find_argument(num_workgroups_address))
      needs_.add(target_.level() >= Level::Gfx10_3 ? num_workgroups : num_workgroups_address);
    if (ops.has_any({Op::load_workgroup_id, Op::load_global_invocation_id})) find_workgroup_ids();
    find_position_in_workgroup(ops);
    if (ops.has_any({Op::load_scratch, Op::store_scratch}) && !target_.has(Feature::PresetFlatScratch))
      needs_.add({ring_offsets, scratch_offset});
    if (shader.stage == SoftwareStage::Vertex && ops.has(Op::load_input))
      needs_.add({vertex_buffers, base_vertex, vertex_id});
    if (!shader.field("instance_rate_inputs").empty() && ops.has(Op::load_input))
      needs_.add({instance_id, start_instance});
    if (shader.stage == SoftwareStage::Fragment) find_pixel_inputs(shader, ops);
  }

  void find_workgroup_ids() {
    const unsigned ids = components_read(module_, {Op::load_workgroup_id, Op::load_global_invocation_id});
    const bool shares_register = target_.has(Feature::WorkgroupIdsInTtmp) && ids & 0b100;
    if (stage_ != HardwareStage::Compute && !target_.has(Feature::PackedLocalIds))
      return needs_.add({vertex_id, num_workgroups});
    if (stage_ != HardwareStage::Compute) return needs_.add({tess_offchip_offset, gs_attr_offset});
    if (ids & 0b001) needs_.add(workgroup_id_x);
    if (shares_register) return needs_.add(workgroup_id_yz);
    if (ids & 0b010 && !module_.find_argument(workgroup_id_yz)) needs_.add(workgroup_id_y);
    if (ids & 0b100) needs_.add(workgroup_id_z);
  }

  void find_position_in_workgroup(const OpSet& ops) {
    const ShaderInfo& info = program_.info;
    const bool has_local_ids = stage_ == HardwareStage::Compute && !is_ray_tracing();
    const bool is_row = has_local_ids && info.workgroup_size() != 0 && info.workgroup_size() == info.workgroup[0];
    const bool is_one_wave = info.workgroup_size() != 0 && info.workgroup_size() <= target_.wave_size();
    const bool wants_index = ops.has(Op::load_local_invocation_index) && !is_one_wave;
    if (wants_index && is_row) needs_.add({local_id_x, local_ids_packed});
    if ((ops.has(Op::load_subgroup_id) && !is_one_wave) || (wants_index && !is_row))
      needs_.add({target_.has(Feature::WorkgroupIdsInTtmp) ? wave_info : tg_size, tcs_wave_id});
    if (ops.has(Op::load_num_subgroups) && info.workgroup_size() == 0) needs_.add(tg_size);
  }

  void find_pixel_inputs(const Shader& shader, const OpSet& ops) {
    constexpr Role coordinates[] = {frag_x, frag_y, frag_z, frag_w};
    const unsigned read = ops.has(Op::load_frag_coord) ? components_read(module_, {Op::load_frag_coord}) : 0;
    for (unsigned i = 0; i < std::size(coordinates); ++i)
      if (read >> i & 1) needs_.add(coordinates[i]);
    if (ops.has(Op::load_sample_mask_in) && shader.number_field("uses_sample_shading")) needs_.add(ancillary);
    for (const Instruction* instruction : shader.body)
      if (const Role role = barycentrics_of(*instruction); role != none) needs_.add(role);
  }

  void need_whole_stage() {
    needs_.add(order_.leading);
    for (const Role role : order_.trailing)
      if (role != none && !is_optional(role)) needs_.add(role);
    if (stage_ != HardwareStage::Pixel && stage_ != HardwareStage::Compute) needs_.add(order_.vgprs);
  }

  void find_needs_of_stage() {
    // Spilling finds the scratch arguments of other stages by itself.
    if (is_merged(stage_, target_)) needs_.add({merged_wave_info, scratch_offset});
    if (is_first_half(module_, program_.info, target_)) {
      needs_.add(next_stage_pc);
      need_whole_stage();
    }
    if (stage_ != HardwareStage::Compute && stage_ != HardwareStage::Pixel && needs_io_lowering(module_))
      need_whole_stage();
    if (is_blank_ && (stage_ != HardwareStage::Compute || !needs_.empty())) need_whole_stage();
  }

  // ---- Where it goes ----

  void take(const Argument& argument) {
    const unsigned end = argument.reg.number() + argument.reg_class.dwords();
    if (argument.reg.is_vgpr())
      next_vgpr_ = std::max(next_vgpr_, end);
    else if (argument.reg < reg::vcc)
      next_sgpr_ = std::max(next_sgpr_, end);
  }

  void add(Role role, PhysReg reg) { take(module_.arguments.emplace_back(Argument{class_of(role), reg, role})); }

  /// An argument of the text that is in just these registers, and has no role, takes this one.
  void place(Role role, PhysReg reg) {
    const RegRange wanted{reg, class_of(role).bytes()};
    const auto holder = std::ranges::find_if(module_.arguments, [&](const Argument& argument) {
      return argument.reg && wanted.overlaps({argument.reg, argument.reg_class.bytes()});
    });
    if (holder == module_.arguments.end()) return add(role, reg);
    // Only the driver knows where the rings are, and a merged stage can do without scratch until it spills.
    if (role == ring_offsets && !is_merged(stage_, target_)) return append_sgprs(role);
    if (holder->role == none && holder->reg == reg && holder->reg_class == class_of(role))
      holder->role = role;
    else if (role != scratch_offset)
      diagnostics_.error(location(), "the hardware passes '{}' in {}[{}], where the shader declares another argument",
                         name_of(role), reg.is_vgpr() ? 'v' : 's', reg.number());
  }

  void place_in_order(const RoleList& roles, PhysReg reg) {
    for (const Role role : roles) {
      if (is_missing(role)) place(role, reg);
      reg = reg.plus_dwords(static_cast<int>(class_of(role).dwords()));
    }
  }

  void append_sgprs(Role role) {
    if (role == ring_offsets) next_sgpr_ += next_sgpr_ % 2;
    if (next_sgpr_ + class_of(role).dwords() <= target_.chip().addressable_sgprs)
      return add(role, PhysReg::sgpr(next_sgpr_));
    diagnostics_.error(location(), "no SGPR is left for the argument '{}'", name_of(role));
  }

  void place_trailing() {
    unsigned gap = 0;
    for (const Role role : order_.trailing) {
      gap += role == none;
      if (!is_missing(role)) continue;
      next_sgpr_ += std::exchange(gap, 0);
      append_sgprs(role);
    }
  }

  void place_pixel_inputs() {
    unsigned enabled = 0;
    for (const Role role : order_.vgprs)
      if (needs_.has(role) || module_.find_argument(role)) enabled |= pixel_input_mask(role);
    if (next_vgpr_ == 0 && (enabled != 0 || is_blank_)) enabled = legal_pixel_inputs(enabled);
    for (const Role role : order_.vgprs) {
      if (!(enabled & pixel_input_mask(role)) || module_.find_argument(role)) continue;
      if (next_vgpr_ + class_of(role).dwords() <= highest_vgpr_count)
        add(role, PhysReg::vgpr(next_vgpr_));
      else
        diagnostics_.error(location(), "no VGPR is left for the argument '{}'", name_of(role));
    }
  }

  static constexpr unsigned highest_vgpr_count = PhysReg::count - PhysReg::first_vgpr;

  const Program& program_;
  const Target& target_;
  Module& module_;
  Diagnostics& diagnostics_;
  const HardwareStage stage_;
  const ArgumentOrder order_;
  /// The text declares no argument.
  const bool is_blank_;
  RoleSet needs_;
  unsigned next_sgpr_ = 0;
  unsigned next_vgpr_ = 0;
};

}  // namespace

Role barycentrics_of(const Instruction& load) {
  const auto choose = [&](Role perspective, Role linear) {
    return load.get<Interpolation>(Index::interp_mode) == Interpolation::NoPerspective ? linear : perspective;
  };
  switch (load.op) {
  case Op::load_barycentric_pixel:
  case Op::load_barycentric_at_offset: return choose(persp_center, linear_center);
  case Op::load_barycentric_centroid: return choose(persp_centroid, linear_centroid);
  case Op::load_barycentric_sample: return choose(persp_sample, linear_sample);
  default: return none;
  }
}

void complete_stage(Program& program) {
  const Module& module = *module_of(program);
  ShaderInfo& info = program.info;
  info.software_stages = {};
  for (const Shader& shader : module.shaders)
    info.software_stages.set(shader.stage);
  info.hardware_stage = choose_hardware_stage(module, program.target);
  info.wgp_mode |= program.target.has(Feature::Wave32) && prefers_wgp_mode(info, program.target.level());
}

void complete_interface(Program& program, Diagnostics& diagnostics, bool has_hardware_stage) {
  const Module& module = *module_of(program);
  if (module.shaders.empty()) return;
  if (!has_hardware_stage) complete_stage(program);
  if (check_stages(program, diagnostics) && !module.shaders.front().is_portable())
    InterfaceCompletion(program, diagnostics).run();
}

}  // namespace aco::nir
