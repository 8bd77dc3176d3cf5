// The `decl_arg` lines, which our text adds to Mesa's.
#pragma once

#include <vector>

#include "compiler/nir/builder.h"
#include "compiler/syntax/cursor.h"

namespace aco::nir {

/// "32x4". Without `bits`, none was written.
struct WrittenSize {
  uint8_t bits = 0;
  uint8_t components = 0;
};

/// Reads a size and the spaces after it, if one is next.
WrittenSize accept_size(Cursor& cursor);
/// "32"
uint8_t read_bits(Cursor& cursor);
/// Reads "%sum" or "%7", and returns what follows the percent sign.
std::string_view read_label(Cursor& cursor);

/// An argument that instructions may use as a value.
struct NamedArgument {
  std::string_view label;
  uint32_t position = 0;
  uint32_t line = 0;
  WrittenSize size;
};

class Declarations {
public:
  Declarations(Module& module, const Target& target) : module_(module), target_(target) {}

  /// Reads what follows `decl_arg`: "s4 s[0-3] descriptors 32x4 %buffer", or a part of that.
  void read_argument(Cursor& cursor);

  std::span<const Argument> arguments() const { return module_.arguments; }
  std::span<const NamedArgument> named() const { return named_; }
  const NamedArgument* find(std::string_view label) const;
  /// Emits the load of an argument, and whatever gives it the declared size.
  Instruction& load(const NamedArgument& argument, Builder& builder) const;

private:
  PhysReg next_free(RegClass reg_class) const;
  void read_name(Cursor& cursor, RegClass reg_class);

  Module& module_;
  const Target& target_;
  std::vector<NamedArgument> named_;
  RegSet taken_;
};

}  // namespace aco::nir
