// Computes NIR's operations on operands, on one of the two ALUs.
#pragma once

#include <array>
#include <initializer_list>
#include <optional>

#include "compiler/isel/selector.h"

namespace aco::isel::alu {

struct Way;

/// One component of an operation.
///
/// A value of 8 or 16 bits may lie in a larger register, with garbage above it. A boolean is a lane mask on the VALU,
/// and 0 or 1 on the SALU.
struct Step {
  nir::Op op;
  /// Of the first source, or of the result if that source is a condition.
  unsigned bits;
  /// A source of several components gives one of these for each.
  Operand a, b, c;

  bool is(nir::Op wanted) const { return op == wanted; }
  /// Whether the operation reads its first source as a signed integer.
  bool is_signed() const { return nir::info_of(op).source(0).base == nir::BaseType::Int; }
  unsigned result_bits() const {
    const unsigned fixed = nir::info_of(op).result.bits;
    return fixed == nir::Slot::shared ? bits : fixed;
  }
};

/// An operand, or a number of 32 bits. Lists of these are evaluated in order, unlike a function's arguments.
struct Term {
  Term(Operand operand) : operand(operand) {}
  Term(Emitted emitted) : operand(emitted) {}
  Term(uint32_t bits) : operand(Operand::constant(bits)) {}
  Term(int bits) : Term(static_cast<uint32_t>(bits)) {}

  Operand operand;
};

/// It serves one instruction. What takes several machine instructions is written in terms of other operations, as in
/// `calculate(Op::imax, {x, calculate(Op::ineg, {x})})`, and so holds for both ALUs and every generation.
class Calculator {
public:
  Calculator(Selector& selector, const nir::Instruction& instruction)
      : selector_(selector), instruction_(instruction), is_vector_(!selector.is_scalar(instruction)) {}

  Selector& selector() const { return selector_; }
  const nir::Instruction& instruction() const { return instruction_; }
  bool is_vector() const { return is_vector_; }
  bool has(Opcode opcode) const { return selector_.has(opcode); }
  bool has(Feature feature) const { return selector_.has(feature); }
  FloatMode float_mode() const { return selector_.program().info.float_mode; }

  /// A component of the instruction, for which the table has a way.
  Operand compute_component(unsigned component);
  Operand operator()(nir::Op op, unsigned bits, std::initializer_list<Term> sources);
  Operand operator()(nir::Op op, std::initializer_list<Term> sources) { return (*this)(op, 32, sources); }
  Emitted emit(Opcode opcode, std::initializer_list<AluSource> sources) { return note(selector_.alu(opcode, sources)); }

  // ---- What is known of an operand: only constants and the instruction's own sources tell anything ----

  std::optional<uint64_t> constant_of(Operand operand) const;
  /// For 32 bits.
  uint32_t upper_bound(Operand operand) const;
  /// A double as what it is the negation or the magnitude of. `opt` finds these modifiers only for smaller floats.
  AluSource with_sign_changes(Operand operand);

  // ---- Parts ----

  Operand number(uint64_t value, unsigned bits) {
    return bits == 64 ? selector_.constant(value, 8) : Operand::constant(selector_.target(), sign_extend(value, bits));
  }
  Operand low(Operand wide) { return selector_.low(wide); }
  Operand high(Operand wide) { return selector_.high(wide); }
  Operand pair(std::initializer_list<Term> halves) {
    return selector_.concatenate({halves.begin()[0].operand, halves.begin()[1].operand});
  }
  /// A value of up to 32 bits as one of 32.
  Operand extend(Operand value, unsigned bits, bool is_signed);

private:
  /// A source of the instruction, and the operand that holds it.
  struct Known {
    nir::Source source;
    TempId temp;
  };

  Operand compute(const Step& step);
  Operand compute_widened(const Step& step);
  Operand emit_way(const Step& step, const Way& way, Opcode opcode);
  Emitted note(Emitted emitted) {
    last_ = &*emitted;
    return emitted;
  }
  Operand narrowed(Operand result);
  Operand read(nir::Source source, bool is_condition);
  const nir::Source* source_in(Operand operand) const;

  Selector& selector_;
  const nir::Instruction& instruction_;
  bool is_vector_;
  std::array<Known, 3> known_;
  Instruction* last_ = nullptr;
};

/// False unless the operation has one component, reads 32 bits and takes one instruction. Most do, and need no
/// `Calculator`.
bool select_directly(Selector& selector, const nir::Instruction& instruction);

/// What `Step::bits` is for an instruction.
inline unsigned step_bits(const nir::Instruction& instruction) {
  return instruction.info().source(0).base == nir::BaseType::Bool ? instruction.bits : instruction.sources[0]->bits;
}

}  // namespace aco::isel::alu
