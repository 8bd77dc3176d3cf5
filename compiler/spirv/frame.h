// The state that the translation of all instructions shares: one for the module, and one for each function.
#pragma once

#include <deque>

#include "compiler/nir/builder.h"
#include "compiler/spirv/values.h"

namespace aco::spirv {

using nir::Index;
using nir::Op;

/// What all calls of one function of NIR have in common.
struct Signature {
  uint32_t function = 0;
  std::vector<Origin> origins;
  /// For each part of each argument.
  std::vector<bool> is_passed;

  auto operator<=>(const Signature&) const = default;
};

/// A function of NIR.
struct Instance {
  uint32_t number = 0;
  Variable* result = nullptr;
};

class Translation {
public:
  Translation(const Module& module, Program& program, nir::Shader& shader, const Instruction*& current)
      : module(module), program(program), shader(shader), types(module), current(current) {}

  const Module& module;
  Program& program;
  nir::Shader& shader;
  Types types;
  /// What a refusal is about.
  const Instruction*& current;
  /// Constants, whose parts are in no body, and the variables outside functions.
  std::unordered_map<uint32_t, Value> globals;
  std::deque<Variable> variables;
  std::map<Signature, Instance> instances;
  unsigned call_depth = 0;
  /// No float operation may be rewritten in a way that changes its result.
  bool is_all_exact = false;
  /// The shader demands it. Otherwise a conversion to 16 bits may round either way.
  bool rounds_halves_to_even = false;

  /// Counts work, and refuses a module that takes too much.
  void spend(uint64_t work);
  std::span<Node*> make_parts(uint64_t count);
  std::span<Node* const> make_parts(std::initializer_list<Node*> parts);
  /// The first component of a constant, zero-extended.
  uint64_t constant(uint32_t id) const;

  /// For an `OpVariable`.
  Value declare_variable(const Instruction& declaration);
  Variable& add_local(uint64_t bytes, std::string name);
  /// `Variable::place`, which the first call chooses.
  uint32_t place_of(Variable& variable);

private:
  Arena arena_;
  uint64_t work_ = 0;
  uint32_t local_count_ = 0;
};

class Frame : public nir::Builder {
public:
  Frame(Translation& translation, nir::Shader& shader)
      : Builder(shader), translation(translation), module(translation.module) {}

  Translation& translation;
  const Module& module;

  /// What is emitted from now on is for this instruction.
  void start(const Instruction& instruction);
  const Type& type_of(const Instruction& instruction) const { return translation.types[instruction.type()]; }
  bool is_in(SoftwareStage stage) const { return shader().stage == stage; }

  /// A constant is emitted anew for each use.
  Value get(uint32_t id);
  /// Of a value that must be data.
  std::span<Node* const> parts(uint32_t id);
  /// Of a value that must be one part.
  Node& node(uint32_t id);

  /// These give the instruction its result, which must fit its type.
  void define(const Instruction& instruction, std::span<Node* const> parts, const Origin& origin = {});
  void define(const Instruction& instruction, Node& node) { define(instruction, translation.make_parts({&node})); }
  std::span<Node*> make_parts(const Type& type);

  /// Of a local variable. It stands at the top of the function.
  Node& handle_of(Variable& variable);
  /// Puts the handles there, and numbers the values in their order.
  void finish();

  Node& begin_if(Node& condition) { return emit(Op::begin_if, {condition}); }
  /// Some of a vector's components, or the vector itself if that is all of them.
  Node& slice(Node& vector, unsigned first, unsigned count);
  /// A vector of scalars, or the only one.
  Node& gather(std::span<Node* const> scalars);
  /// Combines all components with a binary operation.
  Node& fold(Op op, Node& vector);
  /// An integer with another number of bits.
  Node& resize(Node& integer, unsigned bits, bool is_signed = false);
  /// The same bits, in components of another size.
  Node& bitcast(Node& vector, unsigned bits);

private:
  void name(const Node& node, std::string_view name);

  std::unordered_map<uint32_t, Value> values_;
  std::unordered_map<const Variable*, Node*> handles_;
  std::vector<Node*> top_;
  std::unordered_map<std::string, unsigned> name_counts_;
  size_t paid_for_ = 0;
};

/// A name that NIR's text can hold, or nothing. glslang puts a function's signature after its name.
std::string identifier_from(std::string_view name);

/// Of `first` and the three operations after it, the one for 8, 16, 32 or 64 bits.
Op sized(Op first, unsigned bits, unsigned first_bits = 8);

}  // namespace aco::spirv
