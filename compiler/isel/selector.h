// What the families of operations work with: the emitter, and the operands that hold NIR's values.
#pragma once

#include <optional>

#include "compiler/isel/banks.h"
#include "compiler/isel/emitter.h"
#include "compiler/nir/ranges.h"

namespace aco::isel {

/// A value that a shader leaves in registers for the next stage of the same wave, or for an epilog.
struct Output {
  uint8_t location;
  uint8_t component;
  bool is_high_half = false;
  nir::ScalarType type;
  Operand value;
};

/// What a shader has done to its quads.
struct Quads {
  /// Coordinates that are valid in inactive lanes too, up to the last block that samples with them.
  struct Coordinates {
    const nir::Instruction* value;
    Operand linear_vgprs;
    BlockId last_reader;
  };

  explicit Quads(Arena& scratch) : coordinates(scratch) {}

  ArenaVector<Coordinates> coordinates;
  /// For each value, the last block that reads it. Empty until there are coordinates.
  std::span<BlockId> last_readers;
  /// Some lanes may have terminated while their neighbours go on.
  bool have_gaps = false;
};

/// A value of the scalar bank is never in VGPRs. One of the vector bank may still be an SGPR or a constant.
class Selector : public Emitter {
public:
  Selector(Program& program, const nir::Module& module, PassContext& context);

  const nir::Module& module() const { return module_; }
  /// Forgets the values of the shader before.
  void start_shader(const nir::Shader& shader);
  const nir::Shader& shader() const { return *shader_; }
  const nir::Structure& structure() const { return *structure_; }
  /// Takes the line and the float rules of the instruction that is selected next.
  void start_instruction(const nir::Instruction& instruction);
  /// What the shader's float controls demand for a size. Where they are silent, the float mode is only a choice.
  bool must_keep_signed_zeros(unsigned bits) const { return float_controls_ & bits / 16; }
  bool must_flush_denormals(unsigned bits) const { return float_controls_ >> 12 & bits / 16; }

  template <typename... Args>
  void error(const nir::Instruction& cause, fmt::format_string<Args...> text, const Args&... args) {
    context().diagnostics.error(cause.location(), text, args...);
  }

  // ---- Reading values ----

  bool is_scalar(const nir::Instruction& value) const { return banks_->of(value) == Bank::Scalar; }
  /// A bit for each component that something reads.
  unsigned used_components(const nir::Instruction& value) const { return banks_->used_components(value); }
  /// The registers for a whole result in its bank. Not for a vector of booleans.
  RegClass class_of(const nir::Instruction& value) const;

  /// The first component that the source reads. Not for a boolean.
  Operand get(nir::Source source) { return source->components == 1 ? values_[source->id].whole : component(source); }
  /// The first `count` components that it reads, side by side.
  Operand get(nir::Source source, unsigned count);
  Operand whole(nir::Source source) { return get(source, source->components); }
  /// Likewise in VGPRs of exactly their size.
  Operand vgprs(nir::Source source, unsigned count = 1);
  /// A boolean as a lane mask, which may be constant. Its bits for inactive lanes are unknown.
  Operand mask(nir::Source source);
  /// A uniform boolean as 0 or 1, in an SGPR or a constant.
  Operand bit(nir::Source source);
  uint32_t upper_bound(nir::Source source);

  // ---- Defining values ----

  /// The value is moved to SGPRs if its bank demands that. It may be larger than the result, whose low bytes it holds.
  void define(const nir::Instruction& instruction, Operand whole);
  /// A vector, by components. It is put together only if something reads it so.
  void define_components(const nir::Instruction& instruction, std::span<const Operand> components);
  /// A component of a boolean.
  void define_mask(const nir::Instruction& instruction, Operand mask, unsigned component = 0);
  void define_bit(const nir::Instruction& instruction, Operand bit, unsigned component = 0);
  void define_undefined(const nir::Instruction& instruction);

  // ---- What the stage provides and leaves ----

  /// One for each of the module's arguments. It is undefined for one that has no register.
  std::span<Operand> arguments() { return arguments_; }
  /// For each argument, whether this shader has stored to it.
  std::span<bool> stored_arguments() { return stored_arguments_; }
  /// If the module lacks the argument, that is an error at `reader`, and the result is undefined.
  Operand argument(nir::Role role, const nir::Instruction& reader);
  ArenaVector<Output>& outputs() { return outputs_; }
  Quads& quads() { return quads_; }

private:
  struct Value {
    Operand whole;
    /// Null if they are to be split off `whole`.
    Operand* components = nullptr;
    /// `whole` holds only while this is open. `none` if it is yet to be put together.
    ScopeId scope = none;
    /// For each component of a boolean: it is a lane mask.
    uint16_t masks = 0;

    static constexpr ScopeId none = UINT32_MAX;
  };

  Operand component(nir::Source source);
  void fit_to_bank(const nir::Instruction& instruction, Operand& operand, unsigned bytes);
  Operand& boolean_slot(const nir::Instruction& instruction, unsigned component, bool is_mask);
  Operand gather(nir::Source source, unsigned count, bool in_vgprs);
  void pass_name_on(const nir::Instruction& instruction, const Operand& operand);

  const nir::Module& module_;
  const nir::Shader* shader_ = nullptr;
  std::optional<nir::Structure> structure_;
  std::optional<Banks> banks_;
  std::optional<nir::Ranges> ranges_;
  IdTable<nir::ValueId, Value> values_;
  uint32_t float_controls_ = 0;
  std::span<Operand> arguments_;
  std::span<bool> stored_arguments_;
  ArenaVector<Output> outputs_;
  Quads quads_{scratch()};
};

}  // namespace aco::isel
