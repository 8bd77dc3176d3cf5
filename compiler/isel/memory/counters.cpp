#include "compiler/isel/memory/counters.h"

#include <array>

#include "compiler/ir/constraints.h"
#include "compiler/isel/memory/access.h"
#include "compiler/isel/memory/policy.h"

namespace aco::isel {
namespace {

using enum Opcode;
using nir::Index;

constexpr unsigned streamout_buffers = 4;

Emitted on_gds(const Selector& selector, Emitted emitted, int32_t offset) {
  emitted->memory().flags.set(MemoryFlag::Gds);
  emitted->memory().offset = offset;
  apply_policy(*emitted, Storage::Gds, {}, selector.target());
  return emitted;
}

/// Adds or subtracts the components that the write mask names. The others of `old_values` stay as they are.
void step_streamout_registers(Selector& selector, const nir::Instruction& instruction, Opcode opcode,
                              std::span<Operand> old_values) {
  const nir::Source amounts = instruction.sources.back();
  for (unsigned i = 0; i < amounts->components; ++i) {
    if (!(instruction.get(Index::wrmask) >> i & 1)) continue;
    const Operand amount = selector.vgprs(amounts.component(i));
    const Emitted step = selector.emit(opcode, {selector.temp(rc::v1)}, {Operand::undefined(rc::v1), amount});
    old_values[i] = on_gds(selector, step, static_cast<int32_t>(4 * i));
  }
}

}  // namespace

/// Neither instruction has an address to add anything to.
bool count_lanes(Selector& selector, const nir::Instruction& instruction) {
  const Opcode opcode = instruction.is(nir::Op::shared_append_amd) ? ds_append : ds_consume;
  const auto base = instruction.get<int32_t>(Index::base);
  if (base < 0 || base > UINT16_MAX || base % 4 != 0) {
    selector.error(instruction, "the base of '{}' must be a multiple of 4 from 0 to 65532", instruction.name());
    return false;
  }
  const Emitted emitted = emit_lds(selector, opcode, rc::v1, {});
  emitted->memory().offset = base;
  apply_policy(*emitted, Storage::Shared, {}, selector.target());
  selector.define(instruction, emitted);
  return true;
}

/// The sources are the amount, the address, and m0, which holds the start and size of the shader's part of GDS.
bool add_in_gds(Selector& selector, const nir::Instruction& add) {
  if (!selector.has(Feature::Gds)) return false;
  const auto base = add.get<int32_t>(Index::base);
  const int32_t field = offset_range(Format::Ds, selector.target()).contains(base) ? base : 0;
  const std::optional<uint64_t> bounds = nir::constant_of(add.sources[2]);
  const Operand operands[] = {
      selector.in_vgprs(selector.add(selector.get(add.sources[1]), Operand::constant(base - field))),
      selector.vgprs(add.sources[0]),
      define_m0(selector, bounds ? Operand::constant(*bounds) : selector.get(add.sources[2]))};
  if (selector.used_components(add) == 0) {
    on_gds(selector, selector.emit_list(ds_add_u32, {}, operands), field);
    selector.define_undefined(add);
  } else {
    const Definition result = selector.temp(rc::v1);
    selector.define(add, on_gds(selector, selector.emit_list(ds_add_rtn_u32, {&result, 1}, operands), field));
  }
  return true;
}

/// An ordered count of nothing is a lock that workgroups get in the order of their ids.
bool add_to_streamout_registers(Selector& selector, const nir::Instruction& add) {
  constexpr uint8_t release_and_finish = 3;
  if (!selector.has(ds_add_gs_reg_rtn) || add.sources[1]->components > streamout_buffers) return false;
  const Operand nothing = selector.in_vgprs(Operand::constant(0));
  const Operand id = selector.fixed(selector.get(add.sources[0]), reg::m0);
  const auto count = [&] {
    return on_gds(selector, selector.emit(ds_ordered_count, {selector.temp(rc::v1)}, {nothing, id}), 0);
  };
  std::array<Operand, nir::max_components> old_values;
  old_values.fill(Operand::constant(0));
  count();
  step_streamout_registers(selector, add, ds_add_gs_reg_rtn, old_values);
  count()->memory().offset1 = release_and_finish;
  selector.define_components(add, {old_values.data(), add.components});
  return true;
}

bool subtract_from_streamout_registers(Selector& selector, const nir::Instruction& subtract) {
  if (!selector.has(ds_sub_gs_reg_rtn) || subtract.sources[0]->components > streamout_buffers) return false;
  std::array<Operand, streamout_buffers> old_values;
  step_streamout_registers(selector, subtract, ds_sub_gs_reg_rtn, old_values);
  return true;
}

/// The sources are a pointer, an offset, the workgroup's id, and that id below the amount. Memory holds the id whose
/// turn it is below the counter, and the atomic does nothing until the two ids are equal.
bool add_in_turn(Selector& selector, const nir::Instruction& add) {
  if (!selector.has(global_atomic_ordered_add_b64)) return false;
  const MemoryAccess access{.path = Path::Global,
                            .base = selector.get(add.sources[0]),
                            .offset = selector.get(add.sources[1]),
                            .storage = Storage::Buffer};
  const Operand data = selector.vgprs(add.sources[3]);
  selector.begin_loop();
  const std::span<const Operand> old =
      selector.split(emit_access(selector, access, 0, global_atomic_ordered_add_b64, rc::v2, {&data, 1}), 4);
  const Operand must_wait = selector.alu(v_cmp_lg_u32, {selector.get(add.sources[2]), old[0]});
  const Operand has_turn =
      selector.alu(selector.for_mask(s_andn2_b64, s_andn2_b32), {selector.exec(), must_wait}).flag();
  selector.begin_uniform_if(has_turn);
  selector.emit_break();
  selector.end_if();
  selector.end_loop();
  selector.define(add, old[1]);
  return true;
}

}  // namespace aco::isel
