// How each operation is computed, by ALU and size.
#pragma once

#include "compiler/ir/opcode.h"
#include "compiler/ir/operand.h"
#include "compiler/nir/op.h"

namespace aco::isel::alu {

class Calculator;
struct Step;

/// Computes what no one instruction does.
using Recipe = Operand (*)(Calculator& calculate, const Step& step);

/// The first of the opcodes that the chip has, or else the recipe.
struct Way {
  constexpr Way() = default;
  constexpr Way(Opcode first, Opcode second = Opcode::none, Recipe recipe = nullptr)
      : opcodes{first, second}, recipe(recipe) {}
  constexpr Way(Opcode opcode, Recipe recipe) : Way(opcode, Opcode::none, recipe) {}
  constexpr Way(Recipe recipe) : recipe(recipe) {}

  Opcode opcodes[2] = {Opcode::none, Opcode::none};
  /// The recipe is only for chips that have this.
  Opcode needed = Opcode::none;
  /// The opcodes take the first two sources the other way round.
  bool is_swapped = false;
  /// The opcodes saturate integers.
  bool is_clamped = false;
  Recipe recipe = nullptr;

  /// No opcode is for 8 bits.
  Opcode opcode_for(const Target& target, unsigned bits) const {
    if (bits == 8 || (is_clamped && !target.has(Feature::IntegerClamp))) return Opcode::none;
    for (const Opcode opcode : opcodes)
      if (opcode == Opcode::none || is_available(opcode, target.chip())) return opcode;
    return Opcode::none;
  }
  bool has_recipe_for(const Target& target) const {
    return recipe && (needed == Opcode::none || is_available(needed, target.chip()));
  }
};

/// What narrow sources need for the way of 32 bits to serve, where they have none of their own.
enum class Widening : uint8_t { Never, Garbage, Zero, Sign, Float };

struct Row {
  /// For 8 and 16, 32, and 64 bits.
  struct Ways {
    Way narrow{}, single{}, wide{};
  };

  nir::Op op = nir::Op::undefined;
  Widening widening = Widening::Never;
  Ways scalar{};
  Ways vector{};
  /// For two components of 16 bits.
  Way packed{};

  const Way& way(bool is_vector, unsigned bits) const {
    const Ways& ways = is_vector ? vector : scalar;
    return bits < 32 ? ways.narrow : bits == 32 ? ways.single : ways.wide;
  }
};

/// It has no ways if the table lacks the operation.
const Row& row_of(nir::Op op);

/// Whether a `Calculator` can take such a step.
bool has_way(nir::Op op, unsigned bits, bool is_vector, const Target& target);

}  // namespace aco::isel::alu
