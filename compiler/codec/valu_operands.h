// How the operands of a VALU instruction in the IR map to those that the machine names.
#pragma once

#include <algorithm>
#include <optional>

#include "compiler/ir/instruction.h"

namespace aco {

constexpr bool is_16_bit(Slot slot) { return slot.type == ValueType::I16 || slot.type == ValueType::F16; }

/// How many operands, from the first, VOP3 or VOP3P has a field for. The others are tied or in fixed registers.
inline size_t named_source_count(const Instruction& instruction) {
  const auto slots = instruction.info().operands();
  const size_t limit = std::min({instruction.operands().size(), slots.size(), size_t{3}});
  size_t count = 0;
  while (count < limit && slots[count].place < Place::Literal)
    ++count;
  return count;
}

/// Whether it writes a carry or another lane mask beside its value.
inline bool has_scalar_second_result(const Instruction& instruction) {
  const auto results = instruction.definitions();
  return results.size() > 1 && results[0].is_vgpr() && results[1].is_sgpr();
}

/// Whether it is a `v_cmpx` of a generation on which those have no other result.
inline bool writes_exec_alone(const Instruction& instruction) {
  const auto results = instruction.definitions();
  const auto slots = instruction.info().definitions();
  return results.size() == 1 && results[0].reg() == reg::exec && !slots.empty() && slots.back().place == Place::Exec;
}

/// By their codes.
enum class SdwaSelect : uint8_t { Byte0, Byte1, Byte2, Byte3, Word0, Word1, Dword };
enum class SdwaUnused : uint8_t { Pad, SignExtend, Preserve };

/// The part of its register that `selection` takes from a value which starts at `reg`.
constexpr std::optional<SdwaSelect> sdwa_select(Selection selection, PhysReg reg) {
  const unsigned offset = selection.offset + (reg ? reg.byte() : 0);
  if (selection.bytes == 1 && offset < 4) return static_cast<SdwaSelect>(offset);
  if (selection.bytes == 2 && offset == 0) return SdwaSelect::Word0;
  if (selection.bytes == 2 && offset == 2) return SdwaSelect::Word1;
  if (selection.bytes == 4 && offset == 0) return SdwaSelect::Dword;
  return std::nullopt;
}

inline SdwaUnused sdwa_unused(const Instruction& instruction) {
  if (instruction.definition().bytes() < 4) return SdwaUnused::Preserve;
  return instruction.valu().sdwa.destination.sign_extend ? SdwaUnused::SignExtend : SdwaUnused::Pad;
}

}  // namespace aco
