#include "compiler/codec/image_addresses.h"

#include <algorithm>

#include "compiler/ir/constraints.h"

namespace aco {
namespace {

constexpr size_t first_address = 3;

bool are_consecutive(std::span<const Operand> operands) {
  const auto is_gap = [](Operand a, Operand b) { return b.reg() != a.reg().plus_dwords(static_cast<int>(a.dwords())); };
  return std::ranges::adjacent_find(operands, is_gap) == operands.end();
}

/// How many dwords a field names. From gfx11 on the last takes all that remain, and a ray's vectors take one each.
unsigned capacity(unsigned field, const Instruction& instruction, Level level) {
  if (level < Level::Gfx11) return 1;
  const unsigned last = level >= Level::Gfx12 && is_vsample(instruction) ? 3 : 4;
  if (field == last) return RegClass::max_size;
  if (tests_node_pair(instruction.opcode())) return field > 1 ? 3 : 2;
  if (!instruction.has(Trait::Bvh) || field == 1) return 1;
  return field > 1 ? 3 : instruction.is(Opcode::image_bvh64_intersect_ray) ? 2 : 1;
}

}  // namespace

std::optional<ImageAddresses> image_addresses(const Instruction& instruction, const Target& target) {
  if (instruction.operands().size() <= first_address) return std::nullopt;
  const auto operands = instruction.operands().subspan(first_address);
  ImageAddresses addresses;
  if (target.level() < Level::Gfx12 && are_consecutive(operands)) {
    addresses.fields[addresses.count++].first = operands[0].reg();
    for (const Operand& operand : operands)
      addresses.fields[0].bytes += 4 * operand.dwords();
    return addresses;
  }
  if (!target.has(Feature::NonSequentialAddresses)) return std::nullopt;

  unsigned room = 0;
  for (const Operand& operand : operands) {
    for (unsigned i = 0; i < operand.dwords(); ++i, --room) {
      // An undefined address may be any register.
      const bool is_defined = operand.has_reg();
      const PhysReg reg = is_defined ? operand.reg().plus_dwords(static_cast<int>(i)) : PhysReg::vgpr(0);
      if (room == 0) {
        if (addresses.count == ImageAddresses::max_fields) return std::nullopt;
        room = capacity(addresses.count, instruction, target.level());
        addresses.fields[addresses.count++].first = reg;
      }
      RegRange& field = addresses.fields[addresses.count - 1];
      if (is_defined && field.end_address() != reg.address()) return std::nullopt;
      field.bytes += 4;
    }
  }
  return addresses;
}

}  // namespace aco
