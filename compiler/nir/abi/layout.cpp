#include "compiler/nir/abi/layout.h"

#include "compiler/nir/abi/argument_order.h"

namespace aco::nir::abi {
namespace {

using enum Role;

constexpr RoleList of_every_stage = {descriptor_set0, descriptor_set1, descriptor_set2,
                                     descriptor_set3, descriptors,     push_constants};

RoleList of_stage(HardwareStage stage) {
  // Some chips need 16 SGPRs to be set up in a compute shader, which the gap ensures.
  if (stage == HardwareStage::Compute) return {num_workgroups, none};
  if (stage == HardwareStage::Pixel) return {view_index};
  return {vertex_buffers, base_vertex, start_instance, draw_id, view_index};
}

}  // namespace

std::vector<Argument> arguments_of(HardwareStage stage, const Target& target, unsigned pixel_inputs,
                                   bool has_interlock) {
  const bool is_compute = stage == HardwareStage::Compute;
  const ArgumentOrder order =
      argument_order(stage, is_compute ? SoftwareStage::Compute : SoftwareStage::Vertex, target);
  const bool has_ids_in_ttmp = is_compute && target.has(Feature::WorkgroupIdsInTtmp);
  const auto is_enabled = [&](Role role) {
    if (role == pops_collision_wave_id) return has_interlock;
    return !pixel_input_mask(role) || (pixel_inputs & pixel_input_mask(role)) != 0;
  };

  std::vector<Argument> arguments;
  const auto place = [&](const RoleList& roles, PhysReg next) {
    for (const Role role : roles) {
      if (!is_enabled(role)) continue;
      if (role != none) arguments.push_back({class_of(role), next, role});
      next = next.plus_dwords(static_cast<int>(class_of(role).dwords()));
    }
    return next;
  };
  PhysReg next = PhysReg::sgpr(0);
  for (const RoleList& roles : {order.leading, of_every_stage, of_stage(stage), order.trailing})
    next = place(roles, next);
  if (has_ids_in_ttmp)
    for (const Role role : {workgroup_id_yz, wave_info, workgroup_id_x})
      place({role}, trap_register_of(role));
  place(order.vgprs, PhysReg::vgpr(0));
  return arguments;
}

}  // namespace aco::nir::abi
