// How the address operands of an image instruction spread over the fields that name them.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "compiler/ir/instruction.h"

namespace aco {

/// Consecutive VGPRs for each field that is in use.
struct ImageAddresses {
  static constexpr unsigned max_fields = 13;

  std::array<RegRange, max_fields> fields;
  unsigned count = 0;

  std::span<const RegRange> ranges() const { return {fields.data(), count}; }
  /// Before gfx12, the first field is in the instruction proper, and each of the others takes a byte after it.
  unsigned nsa_dwords() const { return count > 1 ? divide_rounding_up(count - 1, 4) : 0; }
};

/// How many dwords of addresses the opcode reads with this dimension and these flags.
unsigned image_address_dwords(Opcode opcode, const MemoryFields& memory, Level level);

/// How many dwords a field names. From gfx11 on the last takes all that remain, and a ray's vectors take one each.
unsigned address_field_capacity(unsigned field, Opcode opcode, Level level);

/// Nothing if the target cannot name addresses that are scattered so.
std::optional<ImageAddresses> image_addresses(const Instruction& instruction, const Target& target);

/// Whether gfx12 encodes the image instruction as VSAMPLE, not VIMAGE.
inline bool is_vsample(const Instruction& instruction) {
  return !instruction.operand(1).is_undefined() || instruction.is(Opcode::image_msaa_load);
}

}  // namespace aco
