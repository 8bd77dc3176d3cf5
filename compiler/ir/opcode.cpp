#include "compiler/ir/opcode.h"

#include <algorithm>

namespace aco {

#include "compiler/ir/opcode_tables.inc"

std::span<const Slot> OpcodeInfo::definitions() const { return {}; }
std::span<const Slot> OpcodeInfo::operands() const { return {}; }
std::string_view name_of(Opcode opcode) { return names[static_cast<unsigned>(opcode)]; }

std::optional<Opcode> find_opcode(std::string_view name) {
  const auto* found = std::ranges::lower_bound(names, name);
  if (found == std::end(names) || *found != name) return std::nullopt;
  return static_cast<Opcode>(found - names);
}

std::string_view llvm_name_of(Opcode opcode, const Chip&) { return name_of(opcode); }
std::optional<Opcode> find_llvm_opcode(std::string_view name, const Chip&) { return find_opcode(name); }
bool is_available(Opcode, const Chip&) { return true; }

}  // namespace aco
