#include "compiler/syntax/constant_width.h"

#include <algorithm>
#include <bit>

namespace aco {
namespace {

bool is_constant_size(unsigned bytes) { return bytes <= 8 && std::has_single_bit(bytes); }

/// The size that only one spelling gives: Mesa pads bytes and 16-bit literals with zeros, and prints bytes in hex.
unsigned size_shown_by_spelling(Operand constant) {
  if (constant.bytes() == 1 && constant.bits() <= 64) return 1;
  if (constant.bytes() == 2 && constant.is_literal() && constant.bits() < 0x1000) return 2;
  return 0;
}

unsigned least_size(Operand constant) {
  if (constant.bytes() == 1) return 1;
  if (!constant.is_literal()) return constant.code() >= constant_code::first_float ? 2 : 1;
  return constant.bits() > 0xffff ? 4 : constant.bits() > 0xff ? 2 : 1;
}

/// Sizes the open constants, those with size 0, from left to right: each aligned, and a dword where that can work.
void share_unevenly(const Instruction& instruction, std::vector<uint8_t>& sizes, int spare, int open) {
  int least_of_rest = 0;
  size_t next = 0;
  for (Operand operand : instruction.operands())
    if (operand.is_constant() && !sizes[next++]) least_of_rest += static_cast<int>(least_size(operand));

  unsigned offset = 0;
  next = 0;
  for (Operand operand : instruction.operands()) {
    if (operand.is_constant() && !sizes[next]) {
      const auto least = static_cast<int>(least_size(operand));
      least_of_rest -= least;
      --open;
      sizes[next] = static_cast<uint8_t>(least);
      for (const int size : {4, 8, 2, 1}) {
        const int left = spare - size;
        if (size < least || offset % std::min(size, 4) || left < least_of_rest || left > 8 * open) continue;
        sizes[next] = static_cast<uint8_t>(size);
        break;
      }
      spare -= sizes[next];
    }
    offset += operand.is_constant() ? sizes[next++] : operand.bytes();
  }
}

}  // namespace

ValueType operand_type(const Instruction& instruction, size_t index) {
  const std::span<const Slot> slots = instruction.info().operands();
  if (index < slots.size()) return slots[index].type;
  if (instruction.format() != Format::Vopd) return ValueType::Any;
  const std::span<const Slot> y_slots = info_of(instruction.valu().opcode_y).operands();
  return index - slots.size() < y_slots.size() ? y_slots[index - slots.size()].type : ValueType::Any;
}

unsigned implied_constant_bytes(const Instruction& instruction, size_t index, const Target& target) {
  const std::span<const Definition> results = instruction.definitions();
  unsigned bytes = 0;
  switch (instruction.opcode()) {
  case Opcode::p_parallelcopy: bytes = index < results.size() ? results[index].bytes() : 0; break;
  case Opcode::p_phi:
  case Opcode::p_linear_phi:
  case Opcode::p_boolean_phi:
  case Opcode::p_as_uniform: bytes = results.empty() ? 0 : results[0].bytes(); break;
  case Opcode::p_split_vector:
    for (Definition result : results)
      bytes += result.bytes();
    break;
  case Opcode::p_discard_if:
  case Opcode::p_demote_to_helper: bytes = target.lane_mask_bytes(); break;
  default:
    bytes = bytes_of(operand_type(instruction, index), target);
    if (instruction.has(Trait::Mix) && index < 3) bytes = instruction.valu().opsel_hi >> index & 1 ? 2 : 4;
  }
  return is_constant_size(bytes) ? bytes : 4;
}

bool gathers_vector(const Instruction& instruction) {
  return (instruction.is(Opcode::p_create_vector) || instruction.is(Opcode::p_start_linear_vgpr)) &&
         !instruction.definitions().empty();
}

std::vector<uint8_t> implied_part_bytes(const Instruction& instruction) {
  std::vector<uint8_t> sizes;
  auto spare = static_cast<int>(instruction.definition().bytes());
  for (Operand operand : instruction.operands()) {
    if (operand.is_constant())
      sizes.push_back(static_cast<uint8_t>(size_shown_by_spelling(operand)));
    else
      spare -= static_cast<int>(operand.bytes());
  }
  if (spare == static_cast<int>(4 * sizes.size())) {
    std::ranges::fill(sizes, 4);
    return sizes;
  }

  for (const uint8_t size : sizes)
    spare -= size;
  const auto open = static_cast<int>(std::ranges::count(sizes, 0));
  if (open && spare > 0 && spare % open == 0 && is_constant_size(spare / open))
    std::ranges::replace(sizes, uint8_t{0}, static_cast<uint8_t>(spare / open));
  else
    share_unevenly(instruction, sizes, spare, open);
  return sizes;
}

}  // namespace aco
