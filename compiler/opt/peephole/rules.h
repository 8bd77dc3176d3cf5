// The table of rules, as utils/generate_rules.py makes it from rules/*.rules. docs/optimiser.md has their syntax.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "compiler/ir/opcode.h"

namespace aco::opt {

/// A tree is its root followed by the trees of its sources.
struct RuleNode {
  enum class Kind : uint8_t {
    Operation,
    Variable,  ///< Any source, with its modifiers.
    Number,    ///< In a pattern any constant; in a result one that the rule computes.
    Constant,
    Exec,
  };

  Kind kind;
  /// Which variable, number or inner operation of its rule this is.
  uint8_t index = 0;
  bool neg = false;
  bool abs = false;
  /// An inner operation that may have other readers.
  bool may_be_shared = false;
  Opcode opcode = Opcode::none;
  uint64_t bits = 0;
};

/// For each source of an operation, the canonical opcode that makes it.
using Makers = std::array<Opcode, 3>;
/// What counts as the maker of every constant.
inline constexpr Opcode constant_maker = Opcode::p_parallelcopy;

class Conditions;

/// A row of the table has one of these for each order of its sources.
struct Rule {
  std::string_view name;
  const RuleNode* pattern;
  const RuleNode* result;
  /// Checks the condition, and computes the result's numbers. Null if there is neither.
  bool (Conditions::*check)();
  /// A quick test of the root. `none` takes any source.
  Makers makers;
};

/// Those with the same root stand together, in the order of the rows.
std::span<const Rule> all_rules();

}  // namespace aco::opt
