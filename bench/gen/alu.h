// Patterns for single ALU instructions, made from the rows of the opcode table.
#pragma once

#include <string>
#include <vector>

#include "bench/gen/random.h"
#include "compiler/ir/opcode.h"

namespace aco::gen {

class AluPatterns {
public:
  explicit AluPatterns(const Target& target);

  std::string draw(Random& random) const;

private:
  /// Opcodes by unit and kind, since the table has more comparisons than all else together.
  enum Group : uint8_t { Scalar, ScalarComparison, Vector, VectorComparison, GroupCount };

  std::vector<Opcode> groups_[GroupCount];
};

}  // namespace aco::gen
