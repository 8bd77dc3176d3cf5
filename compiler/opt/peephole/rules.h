// The table of rules, as utils/generate_rules.py makes it from rules/*.rules. docs/optimiser.md has their syntax.
#pragma once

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

class Conditions;

/// A row of the table has one of these for each order of its sources.
struct Rule {
  std::string_view name;
  const RuleNode* pattern;
  const RuleNode* result;
  /// Checks the condition, and computes the result's numbers. Null if there is neither.
  bool (Conditions::*check)();
  /// A quick test: this source of the root is made by that opcode. `none` if there is no inner operation.
  uint8_t inner_source;
  Opcode inner_opcode;
};

/// Those with the same root stand together, in the order of the rows.
std::span<const Rule> all_rules();

}  // namespace aco::opt
