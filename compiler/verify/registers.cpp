// The rules for the registers of one instruction: that they exist, are aligned, and overlap only as they may.

#include <algorithm>

#include "compiler/ir/constraints.h"
#include "compiler/verify/layers.h"

namespace aco::verify {
namespace {

/// Scalar registers beyond the numbered ones. A value lies within one row.
struct SpecialRegisters {
  unsigned first;
  unsigned count;
  LevelRange levels;
  bool is_writable = true;
};

constexpr SpecialRegisters special_registers[] = {
    {102, 4, {Level::Gfx8, Level::Gfx9}},  // flat_scratch and xnack_mask
    {104, 2, {Level::Gfx7, Level::Gfx7}},  // flat_scratch
    {reg::vcc.index(), 2, {}},
    {0, reg::vcc.index() + 2, {Level::Gfx10}},  // vcc continues the numbered registers.
    {108, 16, {}},                              // The trap handler's.
    {reg::m0.index(), 1, {}},
    {reg::exec.index(), 2, {}},
    {235, 4, {Level::Gfx9}, false},  // The bounds of the shared and private apertures.
    {reg::pops_exiting_wave_id.index(), 1, {Level::Gfx9, Level::Gfx10_3}, false},
    {reg::vccz.index(), 1, {Level::Gfx6, Level::Gfx10_3}, false},
    {reg::execz.index(), 1, {Level::Gfx6, Level::Gfx10_3}, false},
    {reg::scc.index(), 1, {}},
};

bool exists(RegRange range, bool is_written, const Target& target) {
  const unsigned first = range.first.index();
  const unsigned end = first + range.dwords();
  if (range.first.is_vgpr()) return end <= PhysReg::count;
  if (end <= target.chip().addressable_sgprs) return true;
  if (range.first == reg::null) return target.has(Feature::NullRegister) && range.dwords() <= 2;
  return std::ranges::any_of(special_registers, [&](const SpecialRegisters& row) {
    return row.first <= first && end <= row.first + row.count && row.levels.contains(target.level()) &&
           (row.is_writable || !is_written);
  });
}

/// Whether the instruction is lowered to moves, which can take any bytes anywhere.
bool is_copy(const Instruction& instruction) {
  switch (instruction.opcode()) {
  case Opcode::p_parallelcopy:
  case Opcode::p_create_vector:
  case Opcode::p_split_vector:
  case Opcode::p_extract_vector: return true;
  default: return instruction.is_phi();
  }
}

class RegisterRules {
public:
  RegisterRules(Reporter& reporter, const Instruction& instruction)
      : reporter_(reporter), instruction_(instruction), target_(reporter.target()), form_(reporter.program().form) {}

  bool check_places() const {
    return std::ranges::all_of(instruction_.operands(),
                               [&](Operand operand) { return !operand.is_value() || check_place(operand, false); }) &&
           std::ranges::all_of(instruction_.definitions(),
                               [&](Definition result) { return check_place(Operand(result), true); });
  }

  bool check() const {
    bool are_ordinary = true;
    bool writes_register = false;
    for (const Operand operand : instruction_.operands())
      are_ordinary &= !operand.is_value() || is_ordinary(operand) || is_condition(operand);
    for (size_t i = 0; i < instruction_.definitions().size(); ++i) {
      const Operand result(instruction_.definition(i));
      are_ordinary &= is_ordinary(result) || (is_condition(result) && can_write(i));
      writes_register |= result.has_reg();
    }
    if (!are_ordinary && !check_each_value()) return false;
    return !writes_register || (check_overlaps() && check_tied());
  }

private:
  /// Most values are in whole, aligned, numbered registers or still await theirs, and so break no rule by themselves.
  [[gnu::always_inline]] bool is_ordinary(Operand value) const {
    if (!value.has_reg()) return form_ < Form::Allocated && value.is_temp();
    const unsigned first = value.reg().index();
    if (value.reg().byte() != 0 || value.reg().is_vgpr() != value.reg_class().is_vgpr()) return false;
    if (value.reg().is_vgpr()) return first + value.dwords() <= PhysReg::count;
    return first + value.dwords() <= target_.chip().addressable_sgprs && first % alignment_of(value.reg_class()) == 0;
  }

  /// Every chip has these.
  static bool is_condition(Operand value) {
    if (value.reg() == reg::scc) return value.reg_class() == rc::s1;
    return (value.reg() == reg::exec || value.reg() == reg::vcc) &&
           (value.reg_class() == rc::s1 || value.reg_class() == rc::s2);
  }

  bool check_each_value() const {
    if (!check_places()) return false;
    for (const Operand operand : instruction_.operands())
      if (operand.is_value() && !check_alignment(operand)) return false;
    for (size_t i = 0; i < instruction_.definitions().size(); ++i) {
      const Operand result(instruction_.definition(i));
      if (!check_alignment(result)) return false;
      if (!can_write(i))
        return reporter_.fail(instruction_, result, "result {} of {} cannot be in {}", i + 1, instruction_.name(),
                              spell(result.range()));
    }
    return true;
  }

  bool check_place(Operand value, bool is_written) const {
    if (!value.has_reg())
      return (form_ < Form::Allocated && value.is_temp()) ||
             reporter_.fail(instruction_, value, "{} has no register", reporter_.name(value));
    const RegRange range = value.range();
    // Machine code can read part of an SGPR, which only a sub-dword class describes.
    const bool is_scalar_part = value.reg_class().is_subdword() && !is_written && form_ == Form::Hardware;
    if (value.is_vgpr() != value.reg_class().is_vgpr() && !is_scalar_part)
      return reporter_.fail(instruction_, value, "a value of class {} cannot be in {}", spell(value.reg_class()),
                            spell(range));
    if (!exists(range, is_written, target_))
      return reporter_.fail(instruction_, value, "{} has no {}register {}; its SGPRs end at s[{}]", reporter_.gpu(),
                            is_written ? "writable " : "", spell(range), target_.chip().addressable_sgprs - 1);
    if (range.first.byte() != 0 && !value.reg_class().is_subdword())
      return reporter_.fail(instruction_, value, "a value of class {} must start at a register's first byte",
                            spell(value.reg_class()));
    return true;
  }

  bool check_alignment(Operand value) const {
    if (!value.has_reg() || !value.is_sgpr()) return true;
    const unsigned alignment = alignment_of(value.reg_class());
    // null and the apertures' bounds are one code each, whatever their size.
    const bool is_tuple = value.reg() != reg::null && value.reg() <= reg::exec_hi;
    if (value.reg().index() % alignment == 0 || !is_tuple) return true;
    // Three dwords need their alignment only in the one load that writes them.
    const bool moves_dwords = is_copy(instruction_) || instruction_.is(Opcode::p_unit_test);
    if (instruction_.is_pseudo() && (value.dwords() == 3 || (moves_dwords && !value.is_temp()))) return true;
    return reporter_.fail(instruction_, value, "{} is misaligned: {} SGPRs must start at a multiple of {}",
                          spell(value.range()), value.dwords(), alignment);
  }

  /// Not every unit can write every scalar register.
  bool can_write(size_t index) const {
    const Definition result = instruction_.definition(index);
    if (!result.has_reg() || !result.is_sgpr() || instruction_.is_pseudo()) return true;
    const std::span<const Slot> slots = instruction_.info().definitions();
    const bool is_flag = index < slots.size() && slots[index].place == Place::Scc;
    return result.reg() == reg::scc  ? is_flag
           : result.reg() == reg::m0 ? instruction_.is_salu()
                                     : !instruction_.is_memory() || result.reg() < reg::exec;
  }

  /// The first result that shares a byte with `value`.
  RegRange result_over(Operand value) const {
    return std::ranges::find_if(
               instruction_.definitions(),
               [&](Definition result) { return result.has_reg() && result.range().overlaps(value.range()); })
        ->range();
  }

  bool check_overlaps() const {
    // Most instructions have one result or two, which a set would only slow down.
    const std::span<const Definition> results = instruction_.definitions();
    const auto is_over = [](Definition result, RegRange range) {
      return result.has_reg() && result.reg() != reg::null && result.range().overlaps(range);
    };
    if (results.size() == 1) return check_operands_apart([&](RegRange range) { return is_over(results[0], range); });
    if (results.size() == 2 && (!results[0].has_reg() || !is_over(results[1], results[0].range())))
      return check_operands_apart(
          [&](RegRange range) { return is_over(results[0], range) || is_over(results[1], range); });

    BitSet<4 * PhysReg::count> written;
    const auto is_written = [&](RegRange range) { return written.test_any(range.first.address(), range.bytes); };
    for (const Definition result : results) {
      if (!result.has_reg() || result.reg() == reg::null) continue;
      if (is_written(result.range()))
        return reporter_.fail(instruction_, Operand(result), "the results {} and {} of {} overlap",
                              spell(result_over(Operand(result))), spell(result.range()), instruction_.name());
      written.set(result.reg().address(), result.bytes());
    }
    return check_operands_apart(is_written);
  }

  bool check_operands_apart(auto is_written) const {
    for (size_t i = 0; i < instruction_.operands().size(); ++i) {
      const Operand operand = instruction_.operand(i);
      if (!operand.has_reg() || operand.reg() == reg::null || !is_written(operand.range()) || !is_read_late(i))
        continue;
      constexpr const char* text = "{} may write {} before it reads {}, so they cannot overlap";
      // Where LLVM wants only the low half of the sum, it leaves the upper half of the addend undefined.
      const bool may_be_unused =
          instruction_.is(Opcode::v_mad_u64_u32) && i == 2 && !is_written(RegRange{operand.reg(), 4});
      const std::string result = spell(result_over(operand));
      if (!may_be_unused)
        return reporter_.fail(instruction_, operand, text, instruction_.name(), result, spell(operand.range()));
      if (!reporter_.fail_if_ours(instruction_, operand, text, instruction_.name(), result, spell(operand.range())))
        return false;
    }
    return true;
  }

  bool is_read_late(size_t index) const {
    const Operand operand = instruction_.operand(index);
    // The flag speaks to the allocator; later passes may pair the operand with other results.
    if (operand.has(OperandFlag::LateKill) && form_ == Form::Allocated && !instruction_.is_phi()) return true;
    if (is_copy(instruction_) || instruction_.is(Opcode::p_unit_test)) return false;
    for (size_t i = 0; i < instruction_.definitions().size(); ++i) {
      const Definition result = instruction_.definition(i);
      if (result.has_reg() && result.range().overlaps(operand.range()) &&
          clobbers_early(instruction_, i, index, target_))
        return true;
    }
    return false;
  }

  bool check_tied() const {
    if (instruction_.is_pseudo()) return true;
    if (const std::optional<size_t> index = tied_operand(instruction_); index && !check_tie(*index, 0)) return false;
    if (instruction_.is(Opcode::v_swap_b32) || instruction_.is(Opcode::v_swap_b16)) return check_tie(0, 1);
    const bool second_accumulates = instruction_.format() == Format::Vopd &&
                                    info_of(instruction_.valu().opcode_y).operands().back().place == Place::Tied;
    return !second_accumulates || check_tie(instruction_.operands().size() - 1, 1);
  }

  bool check_tie(size_t operand_index, size_t result_index) const {
    const Operand operand = instruction_.operand(operand_index);
    const Definition result = instruction_.definition(result_index);
    return !operand.has_reg() || !result.has_reg() || operand.reg() == result.reg() ||
           reporter_.fail(instruction_, operand, "operand {} of {} must be in the result's register, {}, not in {}",
                          operand_index + 1, instruction_.name(), spell(result.range()), spell(operand.range()));
  }

  Reporter& reporter_;
  const Instruction& instruction_;
  const Target& target_;
  Form form_;
};

}  // namespace

bool check_registers_exist(Reporter& reporter, const Instruction& instruction) {
  return RegisterRules(reporter, instruction).check_places();
}

bool check_registers(Reporter& reporter, const Instruction& instruction) {
  return RegisterRules(reporter, instruction).check();
}

}  // namespace aco::verify
