// NIR is structured SSA. A body is one flat list, in which markers open and close ifs and loops, so every pass is a
// sweep and nothing recurses. Blocks are the stretches between markers; structure.h finds them and their edges.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/ir/program.h"
#include "compiler/nir/argument.h"
#include "compiler/nir/instruction.h"

namespace aco::nir {

inline constexpr std::string_view portable_field = "portable";

/// A `key: value` line of a shader's header.
struct HeaderField {
  std::string_view key;
  std::string_view value;
};

/// One stage of the API, or a function of one.
class Shader {
public:
  Shader(Arena& arena, SoftwareStage stage) : stage(stage), arena_(&arena) {}

  SoftwareStage stage;
  uint32_t line = 0;
  /// In the order of the text. Those that `ShaderInfo` has are read into it when the text is parsed.
  std::vector<HeaderField> header;
  /// Mesa's `decl_var` lines, after that word. No instruction refers to them.
  std::vector<std::string_view> variables;
  /// The marks of divergence are there and true. A pass that adds values without marks clears this.
  bool has_divergence = false;
  /// Where its part of the program's constant data starts.
  uint32_t constant_data_offset = 0;
  /// Phis stand first in their block. They have a source for each predecessor, in the order of the blocks.
  std::vector<Instruction*> body;
  /// What `call` counts. Each has its own values, and calls only those before it. `nir-inline` removes them.
  std::vector<Shader> functions;
  /// Of a function.
  std::string_view name;

  /// This invalidates references to functions.
  Shader& add_function(std::string_view function_name);
  /// It has no arguments yet, and nothing in it depends on how the hardware or the driver passes things.
  bool is_portable() const { return number_field(portable_field) != 0; }

  /// Empty if the header lacks it.
  std::string_view field(std::string_view key) const;
  /// A decimal or hexadecimal field, or 1 for `true`. 0 if it is absent or something else.
  uint64_t number_field(std::string_view key) const;
  void set_field(std::string_view key, std::string_view value);
  void remove_field(std::string_view key);

  /// An instruction that is in no list yet, with null sources and zeroed data.
  Instruction& create(Op op, size_t sources, unsigned bits = 0, unsigned components = 0);
  /// Likewise, with all that `original` has but its id and number.
  Instruction& copy(const Instruction& original);
  /// The size of a side table.
  size_t id_count() const { return id_count_; }

  void set_number(Instruction& value, uint32_t number);
  /// The `sum` of a hand-written `%sum`, or nothing.
  std::string_view name_of(const Instruction& value) const;
  void set_name(const Instruction& value, std::string_view name);
  /// Copies text into the module's arena.
  std::string_view intern(std::string_view text) const;

private:
  friend class Module;

  void copy_from(const Shader& original);

  Arena* arena_;
  uint32_t id_count_ = 0;
  uint32_t next_number_ = 0;
  IdVector<ValueId, std::string_view> names_;
};

/// What becomes one program: a shader, or two that the hardware runs merged.
class Module final : public Input {
public:
  std::vector<Shader> shaders;
  /// `base` of `load_scalar_arg_amd` and its kin counts these.
  std::vector<Argument> arguments;

  /// This invalidates references to shaders.
  Shader& add_shader(SoftwareStage stage) { return shaders.emplace_back(arena_, stage); }
  /// The position of the first argument with a role.
  std::optional<unsigned> find_argument(Role role) const;

  std::unique_ptr<Input> clone() const override;

private:
  Arena arena_;
};

/// Null unless the program is NIR.
Module* module_of(Program& program);
const Module* module_of(const Program& program);
/// Empty unless the program is NIR.
std::span<Shader> shaders_of(Program& program);

}  // namespace aco::nir
