// Compares a machine instruction with its row in the opcode table.

#include <algorithm>

#include "compiler/ir/matrix_sizes.h"
#include "compiler/verify/layers.h"
#include "compiler/verify/signature.h"

namespace aco::verify {
namespace {

constexpr size_t first_image_address = 3;

/// The opcode under which the chip has an instruction that it lacks under this one, as v_add_f64_e64 for v_add_f64.
std::optional<Opcode> find_namesake(Opcode opcode, const Chip& chip) {
  return find_llvm_opcode(llvm_name_of(opcode, chip), chip);
}

[[gnu::cold]] bool fail_unavailable(Reporter& reporter, const Instruction& instruction, Opcode opcode) {
  const Chip& chip = reporter.target().chip();
  if (reporter.is_full()) return false;
  if (const std::optional<Opcode> namesake = find_namesake(opcode, chip))
    return reporter.fail(instruction, "{} does not have {}; did you mean '{}'?", reporter.gpu(), name_of(opcode),
                         name_of(*namesake));
  return reporter.fail(instruction, "{} does not have {}", reporter.gpu(), name_of(opcode));
}

bool check_available(Reporter& reporter, const Instruction& instruction, Opcode opcode) {
  return is_available(opcode, reporter.target().chip()) || fail_unavailable(reporter, instruction, opcode);
}

/// What `Place::Any` stands for.
Expected usual_place(Format format, bool is_result) {
  if (is_salu(format) || format == Format::Smem) return is_result ? expect::sgpr : expect::scalar;
  return is_valu(format) && format != Format::Vinterp && !is_result ? expect::defined : expect::vgpr;
}

class MachineShape {
public:
  MachineShape(Reporter& reporter, const Instruction& instruction)
      : reporter_(reporter), instruction_(instruction), target_(reporter.target()), has_(reporter, instruction) {}

  bool check() const {
    const OpcodeInfo& info = instruction_.info();
    if (instruction_.format() == Format::Vopd) return check_dual();
    if (instruction_.format() == Format::Export && !has_.operand_count(4, target_.level() >= Level::Gfx11 ? 5 : 4))
      return false;
    std::span<const Slot> results = info.definitions();
    if (instruction_.format() == Format::Vopc && results.size() == 2 && target_.has(Feature::CmpxWritesExecOnly))
      results = results.last(1);
    const bool is_image = instruction_.format() == Format::Mimg;
    return check_result_count(results) &&
           has_.operand_count(required(info.operands()), is_image ? has_.unlimited : info.operands().size()) &&
           check_results(results, 0) && check_operands(info.operands(), 0) &&
           (!is_image || has_.each_operand(expect::vgpr, first_image_address)) &&
           (!info.has(Trait::Wmma) || check_matrices());
  }

private:
  /// Assembly has the results among the operands and leaves out scc and exec, so people forget them.
  bool check_result_count(std::span<const Slot> slots) const {
    const size_t found = instruction_.definitions().size();
    if (found >= required(slots)) return has_.result_count(required(slots), slots.size());
    std::string example;
    for (const Slot slot : slots.first(required(slots)))
      example.append(example.empty() ? "" : ", ").append(spell(example_register(slot)));
    return reporter_.fail(instruction_, "{0} needs {1}, but has {2}; results come first, as in '{3} = {0} ...'",
                          instruction_.name(), counted(required(slots), "result"), found, example);
  }

  RegRange example_register(Slot slot) const {
    const Expected expected = expected_for(slot, true);
    const PhysReg usual = slot.type == ValueType::LaneMask ? reg::vcc
                          : expected.kinds.has(Kind::Vgpr) ? PhysReg::vgpr(0)
                                                           : PhysReg::sgpr(0);
    return {expected.reg ? expected.reg : usual, 4 * std::max<unsigned>(expected.dwords, 1)};
  }

  bool check_matrices() const {
    const MatrixSizes sizes = matrix_sizes(instruction_.opcode(), target_);
    const Expected accumulator = expect::vgpr.sized(sizes.result);
    return has_.result(0, accumulator) && has_.operand(0, expect::vgpr.sized(sizes.a)) &&
           has_.operand(1, expect::vgpr.sized(sizes.b)) &&
           has_.operand(instruction_.operands().size() - 1, accumulator.or_else(Kind::Constant));
  }

  bool check_dual() const {
    const Opcode second = instruction_.valu().opcode_y;
    if (second == Opcode::none || info_of(second).format != Format::Vopd)
      return reporter_.fail(instruction_, "{} needs a second v_dual_* instruction after '::'", instruction_.name());
    const OpcodeInfo& x = instruction_.info();
    const OpcodeInfo& y = info_of(second);
    const size_t operands = x.operands().size() + y.operands().size();
    return check_available(reporter_, instruction_, second) && has_.result_count(2, 2) &&
           has_.operand_count(operands, operands) && check_results(x.definitions(), 0) &&
           check_results(y.definitions(), 1) && check_operands(x.operands(), 0) &&
           check_operands(y.operands(), x.operands().size());
  }

  static size_t required(std::span<const Slot> slots) {
    while (!slots.empty() && slots.back().optional)
      slots = slots.first(slots.size() - 1);
    return slots.size();
  }

  bool check_results(std::span<const Slot> slots, size_t first) const {
    for (size_t i = 0; i < slots.size() && first + i < instruction_.definitions().size(); ++i)
      if (!has_.result(first + i, expected_for(slots[i], true))) return false;
    return true;
  }

  bool check_operands(std::span<const Slot> slots, size_t first) const {
    for (size_t i = 0; i < slots.size() && first + i < instruction_.operands().size(); ++i)
      if (!has_.operand(first + i, expected_for(slots[i], false))) return false;
    return true;
  }

  [[gnu::always_inline]] Expected expected_for(Slot slot, bool is_result) const {
    Expected expected = place_of(slot, is_result).sized(divide_rounding_up(bytes_of(slot.type, target_), 4));
    // A TFE load returns a status dword after its data.
    if (instruction_.is_vmem() && instruction_.memory().has(MemoryFlag::Tfe) && is_result) expected.dwords = 0;
    return slot.optional && !is_result ? expected.or_else(Kind::Undefined) : expected;
  }

  [[gnu::always_inline]] Expected place_of(Slot slot, bool is_result) const {
    switch (slot.place) {
    case Place::Any: return usual_place(instruction_.format(), is_result);
    case Place::Tied: return usual_place(instruction_.format(), true);
    case Place::Vgpr: return expect::vgpr;
    case Place::Sgpr: return expect::sgpr;
    case Place::Scalar: return expect::scalar;
    case Place::Literal: return expect::constant;
    case Place::Scc: return expect::scc;
    case Place::Exec: return expect::in(reg::exec);
    case Place::Vcc: return expect::in(reg::vcc);
    case Place::M0: return expect::m0;
    }
    return expect::anything;
  }

  Reporter& reporter_;
  const Instruction& instruction_;
  const Target& target_;
  SignatureChecker has_;
};

}  // namespace

bool check_shape(Reporter& reporter, const Instruction& instruction) {
  if (!check_available(reporter, instruction, instruction.opcode())) return false;
  return instruction.is_pseudo() ? check_pseudo_shape(reporter, instruction)
                                 : MachineShape(reporter, instruction).check();
}

}  // namespace aco::verify
