// Turns a compute wave into the first call of a ray-generation shader, with the arguments that RADV's shaders expect.
#include "compiler/isel/parts/part_builder.h"

namespace aco::isel {
namespace {

using enum Opcode;

/// Where every ray-tracing shader has its arguments.
namespace argument {
constexpr PhysReg uniform_shader_address = PhysReg::sgpr(0);
constexpr PhysReg descriptors = PhysReg::sgpr(2);
constexpr PhysReg push_constants = PhysReg::sgpr(3);
constexpr PhysReg binding_tables = PhysReg::sgpr(4);
constexpr PhysReg traversal = PhysReg::sgpr(6);
constexpr PhysReg launch_size = PhysReg::sgpr(8);
constexpr PhysReg launch_id = PhysReg::vgpr(0);
constexpr PhysReg stack_base = PhysReg::vgpr(3);
constexpr PhysReg shader_address = PhysReg::vgpr(4);
constexpr PhysReg shader_record = PhysReg::vgpr(6);
}  // namespace argument

/// A record of a binding table starts with a handle, which starts with the shader's address.
constexpr uint32_t handle_bytes = 32;

constexpr RegRange local_ids[] = {{PhysReg::vgpr(0), 4}, {PhysReg::vgpr(1), 4}, {PhysReg::vgpr(2), 4}};
/// ttmp9 and ttmp7.
constexpr RegRange workgroup_x{PhysReg::sgpr(117), 4};
constexpr RegRange workgroup_yz{PhysReg::sgpr(115), 4};

class RayTracingPrologBuilder : public PartBuilder {
public:
  RayTracingPrologBuilder(Program& program, const part::Description& whole, const part::RayTracingProlog& part,
                          PassContext& context, std::span<const RegRange> implied)
      : PartBuilder(program, whole, context, implied), part_(part) {}

  void run() {
    if (is_given(part_.scratch_ring) && !has(Feature::PresetFlatScratch)) {
      work_on("scratch_ring");
      Operand wave_offset = input(part_.scratch_offset);
      wave_offset.set(OperandFlag::LateKill);
      emit(p_init_scratch, {temp(rc::s2), scc()}, {input(part_.scratch_ring), wave_offset});
    }
    work_on("binding_tables");
    const Operand tables = pointer(part_.binding_tables);
    const Operand record = load_scalars(tables, 0, 2);
    give_launch();
    work_on("binding_tables");
    const Operand shader = load_scalars(record, 0, 2);
    give(argument::uniform_shader_address, shader);
    give(argument::shader_address, shader);
    give(argument::shader_record, add_wide(record, Operand::constant(handle_bytes)));
    give(argument::binding_tables, tables);
    give(argument::stack_base, is_given(part_.stack_base) ? input(part_.stack_base) : Operand::constant(0));
    if (is_given(part_.descriptors)) give(argument::descriptors, input(part_.descriptors));
    if (is_given(part_.push_constants)) give(argument::push_constants, input(part_.push_constants));
    if (is_given(part_.traversal)) give(argument::traversal, pointer(part_.traversal));
    hand_over(shader);
  }

private:
  Operand workgroup_id(unsigned axis) {
    if (!has(Feature::WorkgroupIdsInTtmp)) return input(part_.workgroup_id, axis);
    return axis == 0 ? input(workgroup_x) : extract(input(workgroup_yz), axis - 1, 16, false);
  }

  Operand launch_id(unsigned axis) {
    const uint32_t extent = program().info.workgroup[axis];
    if (extent == 1) return workgroup_id(axis);
    const Operand local =
        has(Feature::PackedLocalIds) ? alu(v_bfe_u32, {input(local_ids[0]), 10 * axis, 10}) : input(local_ids[axis]);
    return add(alu(s_mul_i32, {workgroup_id(axis), extent}), local);
  }

  /// The dispatch is rounded up to whole workgroups, so lanes beyond the size stop here.
  void give_launch() {
    work_on("launch_size_address");
    const Operand address = pointer(part_.launch_size_address);
    const Operand width_and_height = load_scalars(address, 0, 2);
    const Operand sizes[] = {low(width_and_height), high(width_and_height), load_scalars(address, 8, 1)};
    Operand is_beyond;
    for (int axis = 0; axis < 3; ++axis) {
      const Operand id = in_vgprs(launch_id(axis));
      give(argument::launch_size.plus_dwords(axis), sizes[axis]);
      give(argument::launch_id.plus_dwords(axis), id);
      if (program().info.workgroup[axis] == 1) continue;
      const Operand here = alu(v_cmp_le_u32, {sizes[axis], id});
      is_beyond = is_beyond.is_undefined() ? here : alu(for_mask(s_or_b64, s_or_b32), {is_beyond, here});
    }
    if (!is_beyond.is_undefined()) emit(p_discard_if, {}, {is_beyond});
  }

  const part::RayTracingProlog& part_;
};

}  // namespace

void build(Program& program, const part::Description& whole, const part::RayTracingProlog& part, PassContext& context) {
  constexpr uint16_t tile_width = 8;
  uint16_t (&workgroup)[3] = program.info.workgroup;
  if (!program.info.workgroup_size()) {
    workgroup[0] = tile_width;
    workgroup[1] = static_cast<uint16_t>(program.target.wave_size() / tile_width);
    workgroup[2] = 1;
  }
  ArenaVector<RegRange> implied(context.scratch);
  for (size_t axis = 0; axis < 3; ++axis)
    if (workgroup[axis] > 1) implied.push_back(local_ids[program.target.has(Feature::PackedLocalIds) ? 0 : axis]);
  if (program.target.has(Feature::WorkgroupIdsInTtmp)) implied.insert(implied.end(), {workgroup_x, workgroup_yz});
  RayTracingPrologBuilder(program, whole, part, context, implied).run();
}

}  // namespace aco::isel
