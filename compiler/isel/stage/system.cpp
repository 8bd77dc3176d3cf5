// Arguments, and the system values that are computed from them.
#include <array>

#include "compiler/isel/families.h"
#include "compiler/isel/selector.h"
#include "compiler/isel/subgroup/lanes.h"
#include "compiler/nir/abi/argument_order.h"
#include "compiler/nir/abi/stages.h"
#include "compiler/support/arithmetic.h"

namespace aco::isel {
namespace {

using enum Opcode;
using nir::Index;
using nir::Op;
using nir::Role;

using Triple = std::array<Operand, 3>;

class SystemSelection {
public:
  SystemSelection(Selector& selector, const nir::Instruction& instruction)
      : selector_(selector), instruction_(instruction), info_(selector.program().info) {}

  bool run() {
    switch (instruction_.op) {
    case Op::load_scalar_arg_amd:
    case Op::load_vector_arg_amd: return load_argument();
    case Op::store_scalar_arg_amd:
    case Op::store_vector_arg_amd: return store_argument();
    case Op::load_workgroup_id: return define_each([&](unsigned axis) { return workgroup_id(axis); });
    case Op::load_local_invocation_id: return define_each([&](unsigned axis) { return local_id(axis); });
    case Op::load_num_workgroups: return load_workgroup_count();
    case Op::load_local_invocation_index: return define(local_index());
    case Op::load_subgroup_invocation: return define(lane_number(selector_));
    case Op::load_subgroup_id: return define(wave_number());
    case Op::load_sbt_base_amd: return define(argument(Role::sbt_descriptors));
    case Op::load_rt_dynamic_callable_stack_base_amd: return define(argument(Role::dynamic_stack_base));
    case Op::load_resume_shader_address_amd: return load_resume_address();
    case Op::load_lds_ngg_scratch_base_amd: return load_symbol(ngg_scratch_symbol);
    case Op::load_lds_ngg_gs_out_vertex_base_amd: return load_symbol(ngg_vertices_symbol);
    case Op::shader_clock: return read_clock();
    case Op::nop_amd: return emit_immediate(s_nop, selector_.target().level() >= Level::Gfx8 ? 15 : 7);
    case Op::sleep_amd: return emit_immediate(s_sleep, selector_.target().level() >= Level::Gfx8 ? 127 : 7);
    case Op::debug_break: selector_.emit_immediate(s_trap, debug_trap); return true;
    case Op::unit_test_amd: return observe();
    case Op::unit_test_uniform_amd:
    case Op::unit_test_divergent_amd: return make_test_value();
    default: return false;
    }
  }

private:
  /// The driver's numbers for p_load_symbol.
  static constexpr unsigned ngg_scratch_symbol = 3;
  static constexpr unsigned ngg_vertices_symbol = 4;
  static constexpr unsigned debug_trap = 1;

  bool has(Role role) const { return selector_.module().find_argument(role).has_value(); }
  Operand argument(Role role) {
    const Operand value = selector_.argument(role, instruction_);
    return value.is_undefined() ? Operand::undefined(nir::class_of(role)) : value;
  }
  bool define(Operand value) {
    selector_.define(instruction_, value);
    return true;
  }

  /// Only the components that are read need their arguments.
  template <typename Component>
  bool define_each(Component component) {
    Triple components;
    const unsigned used = selector_.used_components(instruction_);
    for (unsigned axis = 0; axis < components.size(); ++axis)
      components[axis] = used >> axis & 1 ? component(axis) : Operand::constant(0);
    selector_.define_components(instruction_, components);
    return true;
  }

  Operand scalar_field(Role role, unsigned first_bit, unsigned bits) {
    return selector_.alu(s_bfe_u32, {argument(role), bits << 16 | first_bit});
  }

  // ---- Arguments ----

  bool load_argument() {
    const uint32_t position = instruction_.get(Index::base);
    const nir::Argument& declared = selector_.module().arguments[position];
    if (declared.reg) return define(selector_.arguments()[position]);
    selector_.error(instruction_, "argument {} is in no register", position);
    return false;
  }

  bool store_argument() {
    const nir::Structure& structure = selector_.structure();
    if (structure[structure.block_of(instruction_)].arm || selector_.is_in_divergent_flow()) {
      selector_.error(instruction_, "'{}' must stand outside ifs, loops and the halves of a merged stage",
                      instruction_.name());
      return false;
    }
    const nir::Source source = instruction_.sources[0];
    const bool is_scalar = instruction_.is(Op::store_scalar_arg_amd);
    const Operand value = is_scalar ? selector_.whole(source) : selector_.vgprs(source, source->components);
    Operand& held = selector_.arguments()[instruction_.get(Index::base)];
    if (source->bytes() != held.bytes()) {
      selector_.error(instruction_, "the value has {} bytes, but the argument has {}", source->bytes(), held.bytes());
      return false;
    }
    held = is_scalar ? selector_.in_sgprs(value) : value;
    selector_.stored_arguments()[instruction_.get(Index::base)] = true;
    return true;
  }

  // ---- The place in the dispatch ----

  Operand workgroup_id(unsigned axis) {
    if (selector_.shader().stage == SoftwareStage::Mesh && selector_.has(Feature::PackedLocalIds)) {
      const Operand halves = argument(axis == 2 ? Role::gs_attr_offset : Role::tess_offchip_offset);
      return selector_.extract(halves, axis != 0, 16, false);
    }
    if (axis != 0 && has(Role::workgroup_id_yz))
      return selector_.extract(argument(Role::workgroup_id_yz), axis - 1, 16, false);
    constexpr Role roles[] = {Role::workgroup_id_x, Role::workgroup_id_y, Role::workgroup_id_z};
    return argument(roles[axis]);
  }

  bool load_workgroup_count() {
    if (!has(Role::num_workgroups_address)) return define(argument(Role::num_workgroups));
    const Operand address = selector_.in_sgprs(argument(Role::num_workgroups_address));
    return define_each([&](unsigned axis) {
      return selector_.emit(s_load_dword, {selector_.temp(rc::s1)}, {address, Operand::constant(4 * axis)}).result();
    });
  }

  Operand local_id(unsigned axis) {
    const auto is_flat = [&](unsigned each) { return info_.workgroup_size() != 0 && info_.workgroup[each] == 1; };
    if (is_flat(axis)) return Operand::constant(0);
    constexpr Role roles[] = {Role::local_id_x, Role::local_id_y, Role::local_id_z};
    if (has(roles[axis]) || !selector_.has(Feature::PackedLocalIds)) return argument(roles[axis]);
    constexpr unsigned bits = 10;
    const Operand packed = argument(Role::local_ids_packed);
    if (axis == 0 && is_flat(1) && is_flat(2)) return packed;
    return selector_.alu(v_bfe_u32, {packed, bits * axis, bits});
  }

  bool is_one_wave() const {
    return info_.workgroup_size() != 0 && info_.workgroup_size() <= selector_.target().wave_size();
  }

  Operand wave_number() {
    const HardwareStage stage = info_.hardware_stage;
    // A ray-tracing workgroup is one wave, and other stages that are not merged have no workgroups to speak of.
    if (is_one_wave() || selector_.shader().stage == SoftwareStage::RayTracing) return Operand::constant(0);
    if (stage == HardwareStage::Compute) {
      if (selector_.has(Feature::WorkgroupIdsInTtmp)) return scalar_field(Role::wave_info, 25, 5);
      // Before gfx10.3, the field for ordered appends holds it as long as the dispatch does not ask for them.
      return selector_.target().level() >= Level::Gfx10_3 ? scalar_field(Role::tg_size, 20, 5)
                                                          : scalar_field(Role::tg_size, 6, 6);
    }
    if (stage == HardwareStage::Hull && selector_.target().level() >= Level::Gfx11)
      return scalar_field(Role::tcs_wave_id, 0, 3);
    if (nir::is_merged(stage, selector_.target())) return scalar_field(Role::merged_wave_info, 24, 4);
    return Operand::constant(0);
  }

  Operand local_index() {
    const bool is_row = info_.workgroup_size() != 0 && info_.workgroup_size() == info_.workgroup[0];
    if (is_row && (has(Role::local_id_x) || has(Role::local_ids_packed))) return local_id(0);
    const Operand wave = wave_number();
    if (wave.is_constant()) return lane_number(selector_);
    const Operand first = selector_.alu(s_lshl_b32, {wave, std::countr_zero(selector_.target().wave_size())});
    return count_lanes_below(selector_, selector_.constant_mask(true), first);
  }

  // ---- Others ----

  bool load_resume_address() {
    const auto call = static_cast<uint32_t>(instruction_.data[0]);
    const bool is_ray_tracing = selector_.shader().stage == SoftwareStage::RayTracing;
    if (!is_ray_tracing || call >= selector_.module().shaders.size() - 1) {
      selector_.error(instruction_, "no shader follows that resumes call {}", call);
      return false;
    }
    return define(
        selector_.emit(p_resume_shader_address, {selector_.temp(rc::s2), selector_.scc()}, {Operand::constant(call)}));
  }

  bool load_symbol(unsigned symbol) {
    return define(selector_.emit(p_load_symbol, {selector_.temp(rc::s1)}, {Operand::constant(symbol)}));
  }

  bool read_clock() {
    const bool is_global = instruction_.get<nir::MemoryScope>(Index::memory_scope) > nir::MemoryScope::Subgroup;
    const Level level = selector_.target().level();
    if (!is_global && level >= Level::Gfx10_3) return read_cycles();
    if (selector_.has(s_sendmsg_rtn_b64)) {
      constexpr uint32_t get_realtime = 3;
      return define(selector_.emit(s_sendmsg_rtn_b64, {selector_.temp(rc::s2)}, {Operand::constant(get_realtime)}));
    }
    const Opcode opcode = is_global ? s_memrealtime : s_memtime;
    if (!selector_.has(opcode)) return false;
    const Emitted clock = selector_.emit(opcode, {selector_.temp(rc::s2)});
    clock->memory().sync.semantics = Semantic::Volatile;
    return define(clock);
  }

  bool read_cycles() {
    std::array<Operand, 2> halves;
    if (selector_.target().level() >= Level::Gfx12) {
      // If the upper half changed between its two reads, the lower one has just been 0.
      const Emitted reads = selector_.emit(p_shader_cycles_hi_lo_hi,
                                           {selector_.temp(rc::s1), selector_.temp(rc::s1), selector_.temp(rc::s1)});
      const Operand is_steady = selector_.alu(s_cmp_eq_u32, {reads.result(0), reads.result(2)});
      halves = {selector_.alu(s_cselect_b32, {reads.result(1), 0, is_steady}), reads.result(2)};
    } else {
      constexpr unsigned shader_cycles = 29;
      constexpr unsigned bits = 20;
      halves = {selector_.emit_immediate(s_getreg_b32, (bits - 1) << 11 | shader_cycles, {selector_.temp(rc::s1)}),
                Operand::constant(0)};
    }
    selector_.define_components(instruction_, halves);
    return true;
  }

  bool emit_immediate(Opcode opcode, unsigned highest) {
    const uint32_t count = instruction_.get(Index::base);
    if (count <= highest)
      selector_.emit_immediate(opcode, count);
    else
      selector_.error(instruction_, "the base of '{}' is at most {}", instruction_.name(), highest);
    return count <= highest;
  }

  // ---- Tests ----

  /// The value has its own size and bank, so that what is printed does not depend on how it was selected.
  bool observe() {
    const nir::Source source = instruction_.sources[0];
    ArenaVector<Operand> operands(selector_.scratch());
    if (source->bits == 1) {
      for (unsigned i = 0; i < source->components; ++i)
        operands.push_back(observable_boolean(source.component(i)));
    } else if (selector_.is_scalar(*source) && source->bytes() % 4 == 0) {
      operands.push_back(selector_.in_sgprs(selector_.whole(source)));
    } else {
      operands.push_back(selector_.vgprs(source, source->components));
    }
    const std::string_view name = selector_.shader().name_of(*source);
    if (!name.empty() && operands.size() == 1) operands[0] = named(operands[0], name);
    selector_.emit_list(p_unit_test, {}, operands);
    return true;
  }

  Operand observable_boolean(nir::Source source) {
    if (selector_.is_scalar(*source)) return selector_.in_sgprs(selector_.bit(source));
    return selector_.active_part(selector_.mask(source));
  }

  /// A value under the name that the text observes it by, which takes a copy if it has another.
  Operand named(Operand value, std::string_view name) {
    Program& program = selector_.program();
    const std::string_view present = program.name_of(value.temp());
    if (present == name) return value;
    if (!present.empty()) value = selector_.emit(p_parallelcopy, {selector_.temp(value.reg_class())}, {value});
    program.set_name(value.temp(), name);
    return value;
  }

  bool make_test_value() {
    if (instruction_.bits != 1)
      return define(selector_.emit(p_unit_test, {selector_.temp(selector_.class_of(instruction_))}));
    for (unsigned i = 0; i < instruction_.components; ++i) {
      const Operand value = selector_.emit(p_unit_test, {selector_.temp(selector_.class_of(instruction_))});
      if (selector_.is_scalar(instruction_))
        selector_.define_bit(instruction_, selector_.alu(s_cmp_lg_u32, {value, 0}), i);
      else
        selector_.define_mask(instruction_, value, i);
    }
    return true;
  }

  Selector& selector_;
  const nir::Instruction& instruction_;
  const ShaderInfo& info_;
};

}  // namespace

bool select_system(Selector& selector, const nir::Instruction& instruction) {
  return SystemSelection(selector, instruction).run();
}

}  // namespace aco::isel
