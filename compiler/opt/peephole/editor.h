#pragma once

#include "compiler/opt/peephole/expression.h"
#include "compiler/opt/peephole/facts.h"
#include "compiler/support/pass_context.h"

namespace aco::opt {

/// Changes the current instruction, and keeps the facts true. Each change has a name and can be refused, for bisection.
class Editor {
public:
  Editor(Facts& facts, PassContext& context) : facts_(facts), context_(context), preludes_(context.scratch) {}

  Facts& facts() const { return facts_; }
  const Target& target() const { return facts_.target(); }
  const FloatMode& float_mode() const { return facts_.program().info.float_mode; }
  Denormals denormals(ValueType type) const {
    return type == ValueType::F32 ? float_mode().denormals32 : float_mode().denormals16_64;
  }
  bool flushes_denormals(ValueType type) const { return denormals(type) == Denormals::Flush; }

  void move_to(Instruction& instruction) {
    current_ = &instruction;
    sources_ = facts_.origins_of(instruction);
    has_changed_ = false;
    preludes_.clear();
  }
  Instruction& current() const { return *current_; }
  /// The origins of its operands, and of any that `set_operand` has replaced.
  Origins sources() const { return sources_; }
  bool reads(Origins any) const { return sources_.has_any(any); }
  bool has_changed() const { return has_changed_; }
  /// New instructions that must stand before the current one.
  std::span<Instruction* const> preludes() const { return preludes_; }

  bool allow(std::string_view rule) const { return context_.allow_rewrite(rule, current_->location()); }

  // These return whether they did it.

  /// The instruction's first result comes from `expression`, if that can be encoded. A second result that is read must
  /// mean the same there.
  bool replace(std::string_view rule, Expression expression);
  /// The first result is a copy of `source`, and the others are not read.
  bool replace_with_copy(std::string_view rule, Operand source);
  bool replace_operand(std::string_view rule, size_t index, Operand operand);

  // These are steps of a rewrite that has been allowed.

  void set_operand(size_t index, Operand operand);
  /// The current instruction gives way to `replacement`.
  void set_current(Instruction& replacement);
  Instruction& make(Opcode opcode, std::initializer_list<Definition> results, std::span<const Operand> operands);
  void add_prelude(Instruction& instruction);

private:
  void note_change() {
    sources_ = facts_.origins_of(*current_);
    has_changed_ = true;
  }

  Facts& facts_;
  PassContext& context_;
  Instruction* current_ = nullptr;
  Origins sources_;
  bool has_changed_ = false;
  InstructionList preludes_;
};

/// The bits that a source of an expression reads, with its neg and abs, if they are constant. Not for packed math.
std::optional<uint64_t> constant_of(const Facts& facts, const Source& source, ValueType type);

/// The bits of the float of that type that is two to the power of `exponent`.
constexpr uint64_t float_bits(ValueType type, int exponent, bool is_negative = false) {
  const unsigned width = type == ValueType::F64 ? 64 : type == ValueType::F32 ? 32 : 16;
  const unsigned significand = width == 64 ? 52 : width == 32 ? 23 : 10;
  const uint64_t bias = low_bits(width - significand - 2);
  return (bias + exponent) << significand | uint64_t{is_negative} << (width - 1);
}

}  // namespace aco::opt
