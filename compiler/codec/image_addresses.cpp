#include "compiler/codec/image_addresses.h"

#include <algorithm>
#include <string>

#include "compiler/ir/constraints.h"

namespace aco {
namespace {

constexpr size_t first_address = 3;

bool are_consecutive(std::span<const Operand> operands) {
  const auto is_gap = [](Operand a, Operand b) { return b.reg() != a.reg().plus_dwords(static_cast<int>(a.dwords())); };
  return std::ranges::adjacent_find(operands, is_gap) == operands.end();
}

unsigned ray_dwords(Opcode opcode, bool is_a16) {
  if (tests_node_pair(opcode)) return opcode == Opcode::image_bvh8_intersect_ray ? 11 : 12;
  return (opcode == Opcode::image_bvh64_intersect_ray ? 12 : 11) - (is_a16 ? 3 : 0);
}

}  // namespace

unsigned image_address_dwords(Opcode opcode, const MemoryFields& memory, Level level) {
  const bool is_a16 = memory.has(MemoryFlag::A16);
  if (info_of(opcode).has(Trait::Bvh)) return ray_dwords(opcode, is_a16);
  if (opcode == Opcode::image_get_resinfo) return 1;

  // The parts of the name say which addresses there are.
  const std::string name = std::string(name_of(opcode)) + '_';
  const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  const auto packed = [](unsigned count, bool is_16_bit) { return is_16_bit ? divide_rounding_up(count, 2) : count; };
  constexpr unsigned coordinates[] = {1, 2, 3, 3, 2, 3, 3, 4};
  constexpr unsigned gradients[] = {1, 2, 3, 2, 1, 2, 2, 2};
  const auto dim = static_cast<unsigned>(memory.dim);
  unsigned dwords = has("_o_") + has("_b_") + has("_c_");
  if (has("_d_") || has("_cd_")) dwords += 2 * packed(gradients[dim], has("_g16_") || (is_a16 && level < Level::Gfx10));
  return dwords + packed(coordinates[dim] + (has("_l_") || has("_cl_") || has("_mip_")), is_a16);
}

unsigned address_field_capacity(unsigned field, Opcode opcode, Level level) {
  if (level < Level::Gfx11) return 1;
  const bool has_sampler_field = info_of(opcode).has(Trait::Sample) || opcode == Opcode::image_msaa_load;
  const unsigned last = level >= Level::Gfx12 && has_sampler_field ? 3 : 4;
  if (field == last) return RegClass::max_size;
  if (tests_node_pair(opcode)) return field > 1 ? 3 : 2;
  if (!info_of(opcode).has(Trait::Bvh) || field == 1) return 1;
  return field > 1 ? 3 : opcode == Opcode::image_bvh64_intersect_ray ? 2 : 1;
}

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
        room = address_field_capacity(addresses.count, instruction.opcode(), target.level());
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
