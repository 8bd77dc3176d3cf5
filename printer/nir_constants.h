// NIR's values have no types. Like Mesa, the printer shows a constant as a float or an integer by how it is used.
#pragma once

#include <string>

#include "compiler/nir/module.h"

namespace aco::nir {

class ConstantPrinter {
public:
  ConstantPrinter(const Shader& shader, Arena& scratch);

  /// "(0xffffffff = -1 = 4294967295)"
  void print_definition(std::string& text, const Instruction& constant) const;
  /// "(0x1)", "(1.000000)". If the reader gives no type, the constant's other uses decide.
  void print_use(std::string& text, const Instruction& constant, BaseType type) const;

private:
  enum class Use : uint8_t { Integer, Float };

  ValueId group_of(const Instruction& value);
  void note_use(const Instruction& value, BaseType type);
  void note_uses(const Instruction& instruction);

  /// Values that moves, selections and phis connect form a group, which is a tree of these links. Constants stay apart,
  /// since one may serve as both types.
  IdTable<ValueId, ValueId> links_;
  IdTable<ValueId, Flags<Use>> uses_;
};

}  // namespace aco::nir
