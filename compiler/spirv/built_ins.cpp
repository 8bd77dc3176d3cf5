#include "compiler/spirv/built_ins.h"

#include <algorithm>

#include "compiler/nir/abi/io/slots.h"

namespace aco::spirv {
namespace {

using enum spv::BuiltIn;

struct SystemValue {
  spv::BuiltIn built_in;
  Op op;
};

constexpr SystemValue system_values[] = {
    {NumWorkgroups, Op::load_num_workgroups},
    {WorkgroupId, Op::load_workgroup_id},
    {LocalInvocationId, Op::load_local_invocation_id},
    {GlobalInvocationId, Op::load_global_invocation_id},
    {LocalInvocationIndex, Op::load_local_invocation_index},
    {NumSubgroups, Op::load_num_subgroups},
    {SubgroupId, Op::load_subgroup_id},
    {SubgroupSize, Op::load_subgroup_size},
    {SubgroupLocalInvocationId, Op::load_subgroup_invocation},
    {SubgroupEqMask, Op::load_subgroup_eq_mask},
    {SubgroupGeMask, Op::load_subgroup_ge_mask},
    {SubgroupGtMask, Op::load_subgroup_gt_mask},
    {SubgroupLeMask, Op::load_subgroup_le_mask},
    {SubgroupLtMask, Op::load_subgroup_lt_mask},
    {VertexIndex, Op::load_vertex_id},
    {BaseVertex, Op::load_first_vertex},
    {BaseInstance, Op::load_base_instance},
    {DrawIndex, Op::load_draw_id},
    {ViewIndex, Op::load_view_index},
    {FragCoord, Op::load_frag_coord},
    {PointCoord, Op::load_point_coord},
    {FrontFacing, Op::load_front_face},
    {SampleId, Op::load_sample_id},
    {SamplePosition, Op::load_sample_pos},
    {SampleMask, Op::load_sample_mask_in},
    {HelperInvocation, Op::load_helper_invocation},
    {PrimitiveId, Op::load_primitive_id},
    {Layer, Op::load_layer_id},
};

Node& emit_system_value(Frame& frame, Op op) {
  const nir::Slot result = nir::info_of(op).result;
  return frame.emit(op, {}, result.bits, result.components);
}

}  // namespace

Node* load_system_value(Frame& frame, spv::BuiltIn built_in) {
  if (built_in == DeviceIndex) return &frame.constant(0);
  if (built_in == InstanceIndex)
    return &frame.compute(
        Op::iadd, {emit_system_value(frame, Op::load_instance_id), emit_system_value(frame, Op::load_base_instance)});
  if (built_in == WorkgroupSize) {
    Node& size = frame.emit(Op::load_const, {}, 32, 3);
    std::ranges::copy(frame.translation.program.info.workgroup, size.data.begin());
    return &size;
  }
  if (built_in == SampleId || built_in == SamplePosition)
    frame.translation.shader.set_field("uses_sample_shading", "true");
  const SystemValue* row = std::ranges::find(system_values, built_in, &SystemValue::built_in);
  return row == std::end(system_values) ? nullptr : &emit_system_value(frame, row->op);
}

unsigned location_of(spv::BuiltIn built_in) {
  switch (built_in) {
  case Position: return nir::varying::position;
  case PointSize: return nir::varying::point_size;
  case ClipDistance: return nir::varying::clip_distances;
  case CullDistance: return nir::varying::cull_distances;
  case Layer: return nir::varying::layer;
  case ViewportIndex: return nir::varying::viewport;
  case FragDepth: return nir::fragment_result::depth;
  case FragStencilRefEXT: return nir::fragment_result::stencil;
  case SampleMask: return nir::fragment_result::sample_mask;
  default: break;
  }
  const uint32_t decoration[] = {4 << spv::WordCountShift | static_cast<uint32_t>(spv::Op::OpDecorate), 1,
                                 static_cast<uint32_t>(spv::Decoration::BuiltIn), static_cast<uint32_t>(built_in)};
  refuse("the built-in {} is not supported", Instruction{decoration}.spell_operand());
}

}  // namespace aco::spirv
