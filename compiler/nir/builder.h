#pragma once

#include <bit>
#include <concepts>
#include <initializer_list>

#include "compiler/nir/module.h"

namespace aco::nir {

/// A source for `Builder::compute`: a value, one component of a value, or a literal that takes the size of its place.
struct Term {
  Term(Instruction& value) : value(&value), components(value.components) {}
  Term(Source component) : value(component.value), swizzle(component.swizzle) {}
  /// These are bits, even where a float is read.
  template <std::integral Integer>
  Term(Integer constant) : constant(static_cast<uint64_t>(constant)) {}
  Term(double number) : is_float(true), constant(std::bit_cast<uint64_t>(number)) {}

  Instruction* value = nullptr;
  Swizzle swizzle;
  uint8_t components = 1;
  bool is_float = false;
  uint64_t constant = 0;

  bool is(uint64_t wanted) const { return !value && constant == wanted; }
};

/// Makes instructions and appends them to a list.
class Builder {
public:
  Builder(Shader& shader, std::vector<Instruction*>& list) : shader_(shader), list_(list) {}
  /// Appends to the body.
  explicit Builder(Shader& shader) : Builder(shader, shader.body) {}

  Shader& shader() const { return shader_; }
  /// New instructions carry this source line.
  void set_line(uint32_t line) { line_ = line; }
  /// New ALU operations are exact.
  void set_exact(bool is_exact) { is_exact_ = is_exact; }

  /// An operation whose result has the given size, or none. The caller sets its indices.
  Instruction& emit(Op op, std::span<const Source> sources = {}, unsigned bits = 0, unsigned components = 0);
  Instruction& emit(Op op, std::initializer_list<Source> sources, unsigned bits = 0, unsigned components = 0) {
    return emit(op, std::span(sources), bits, components);
  }
  /// An ALU operation on `components` at a time, whose result's size follows from the table and the sources.
  Instruction& alu(Op op, std::initializer_list<Source> sources, unsigned components = 1);
  /// Likewise, on as many components as the widest term has. A term of one component serves for all of them:
  /// `compute(Op::ffma, {vector, Source(other).component(1), 0.5})`. Where no value gives a size, it is 32 bits.
  Instruction& compute(Op op, std::span<const Term> terms);
  Instruction& compute(Op op, std::initializer_list<Term> terms) { return compute(op, std::span(terms)); }
  Instruction& constant(uint64_t value, unsigned bits = 32);
  /// The term as a value of its own. `bits` is for a literal.
  Instruction& value(Term term, unsigned bits = 32);
  Instruction& component(Instruction& vector, unsigned index) { return value(Source(vector).component(index)); }
  Instruction& undefined(unsigned bits = 32, unsigned components = 1);
  /// A `vecN`, or for one component a `mov`.
  Instruction& vector(std::span<const Source> components);

  Instruction& append(Instruction& instruction) { return *list_.emplace_back(&instruction); }

private:
  Shader& shader_;
  std::vector<Instruction*>& list_;
  uint32_t line_ = 0;
  bool is_exact_ = false;
};

/// Rewrites a body in one sweep. An instruction that is not appended is dropped.
///
///     Rewriter rewriter(shader);
///     for (Instruction* instruction : shader.body) {
///       rewriter.visit(*instruction);
///       if (is_simple(*instruction)) rewriter.append(*instruction);
///       else rewriter.replace(*instruction, expand(rewriter, *instruction));
///     }
///     rewriter.commit();
class Rewriter : public Builder {
public:
  explicit Rewriter(Shader& shader);
  Rewriter(const Rewriter&) = delete;
  Rewriter& operator=(const Rewriter&) = delete;

  /// Brings the sources of `instruction` up to date with the replacements so far, and takes its line.
  void visit(Instruction& instruction);
  /// Whatever reads `old` will read `replacement`, which has the same size, and takes over its name if it has none.
  void replace(const Instruction& old, Instruction& replacement);
  /// Makes what was appended the body, and applies the remaining replacements.
  void commit();

private:
  void update_sources(Instruction& instruction) const;

  std::vector<Instruction*> buffer_;
  IdVector<ValueId, Instruction*> replacements_;
};

}  // namespace aco::nir
