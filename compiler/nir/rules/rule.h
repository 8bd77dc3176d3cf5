// The tables that utils/generate_nir_rules.py makes of the *.rules files here. docs/nir-rules.md has their syntax.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "compiler/nir/op.h"

namespace aco::nir {

class Match;

/// A rule's values are in slots: the one that it replaces, those that its pattern names, then those that it makes.
inline constexpr unsigned max_slots = 32;
inline constexpr uint8_t no_slot = 0xff;
inline constexpr Op any_op = Op::begin_if;

/// How the result of a rule may differ from what it replaces.
enum class Liberty : uint8_t {
  SignedZeros,
  Nan,       ///< And infinity.
  Rounding,  ///< And with it overflow, so this includes the two above.
  Flushing,  ///< Only one of the two flushes denormals.
};

struct RuleNode {
  enum class Kind : uint8_t { Operation, Variable, Number, Integer, Float, Computed };

  Kind kind = Kind::Variable;
  /// Its size is `bits`, or that of the slot `model`. A node of a pattern may have neither.
  uint8_t bits = 0;
  uint8_t model = no_slot;
  /// In a pattern: where the value goes, and whether it must have no other reader.
  uint8_t slot = no_slot;
  bool is_exclusive = false;
  /// In a result: the slots that it reads.
  std::array<uint8_t, 3> sources = {no_slot, no_slot, no_slot};
  /// A conversion to 32 bits stands for all of its kind.
  Op op = Op::load_const;
  /// An integer, or the bits of a double.
  uint64_t value = 0;
};

struct Rule {
  std::string_view name;
  /// They fill the slots from `first_step` on.
  std::span<const RuleNode> steps;
  uint8_t first_step = 0;
  uint8_t result = 0;
  Flags<Liberty> liberties;
  /// Tests the condition and computes the numbers, if there are any.
  bool (*check)(Match&) = nullptr;
};

/// One order of a rule's commuting sources.
struct Pattern {
  /// What the first sources must be, to refuse most patterns at a glance.
  std::array<Op, 3> source_ops;
  /// An operation comes before its sources.
  std::span<const RuleNode> nodes;
  const Rule* rule = nullptr;
};

enum class RuleSet : uint8_t { Algebraic, LateAlgebraic, LowerFlrp, LowerAlu };

/// Sorted by their operations, and otherwise in the order of the files.
std::span<const Pattern> patterns_of(RuleSet set);
std::span<const Pattern> patterns_for(RuleSet set, Op op);

/// For a conversion, the one of its kind that gives `bits`. Any other operation stays.
Op with_result_size(Op op, unsigned bits);

}  // namespace aco::nir
