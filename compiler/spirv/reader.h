// A module's words, cut into instructions and blocks, with its names and decorations indexed.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <fmt/core.h>
#include <spirv/unified1/spirv.hpp11>

namespace aco::spirv {

/// Ends a translation. It never leaves `translate`, which adds the place and reports it.
struct Refusal {
  std::string message;
};

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> text, const Args&... args) {
  throw Refusal{fmt::vformat(text, fmt::make_format_args(args...))};
}

struct Instruction {
  std::span<const uint32_t> words;
  /// In words, from the start of the module.
  uint32_t offset = 0;
  /// Of the `OpLine` in force, or 0.
  uint32_t line = 0;

  spv::Op opcode() const { return static_cast<spv::Op>(words[0] & spv::OpCodeMask); }
  bool is(spv::Op wanted) const { return opcode() == wanted; }
  std::string name() const;
  /// Of the last operand, as an assembler would take it. Only for instructions that need no other to be understood.
  std::string spell_operand() const;

  size_t size() const { return words.size(); }
  /// Word 0 has the opcode. A word that is not there is refused.
  uint32_t operator[](size_t position) const;
  template <typename Enum>
  Enum as(size_t position) const {
    return static_cast<Enum>((*this)[position]);
  }
  std::span<const uint32_t> from(size_t position) const { return words.subspan(std::min(position, size())); }
  std::string string_at(size_t position) const;
  /// Of an instruction that has both.
  uint32_t type() const { return (*this)[1]; }
  uint32_t result() const { return (*this)[2]; }
};

struct BasicBlock {
  std::vector<Instruction> phis;
  /// All but the label, the phis, the merge and the terminator.
  std::vector<Instruction> body;
  std::optional<Instruction> merge;
  Instruction terminator;
};

struct Function {
  Instruction declaration;
  std::vector<Instruction> parameters;
  /// The label of the first block.
  uint32_t entry = 0;
  std::unordered_map<uint32_t, BasicBlock> blocks;

  const BasicBlock& block(uint32_t label) const;
};

/// What can be decorated: an id, or a member of a struct.
struct Subject {
  static constexpr uint32_t whole = UINT32_MAX;
  Subject(uint32_t id, uint32_t member = whole) : id(id), member(member) {}

  uint32_t id;
  uint32_t member;
};

class Module {
public:
  explicit Module(std::span<const uint32_t> words);

  /// All that stands outside functions, but for names, lines and decorations.
  std::vector<Instruction> globals;

  const Function& function(uint32_t id) const;
  /// Empty if it has none.
  std::string_view name_of(uint32_t id) const;
  /// The decoration's first operand, or 0 if it takes none.
  std::optional<uint32_t> decoration(Subject subject, spv::Decoration kind) const;
  bool has(Subject subject, spv::Decoration kind) const { return decoration(subject, kind).has_value(); }
  /// Whether anything has it.
  bool uses(spv::Decoration kind) const;
  /// The name of the set that an `OpExtInst` is from.
  std::string_view set_of(const Instruction& extended) const;
  /// The words that each literal of an `OpSwitch` takes.
  unsigned literal_words(const Instruction& branch) const;

private:
  bool read_annotation(const Instruction& instruction);
  void copy_decorations(uint32_t group, Subject subject);
  void note_width(const Instruction& instruction);

  std::unordered_map<uint32_t, Function> functions_;
  std::unordered_map<uint32_t, std::string> names_;
  std::unordered_map<uint32_t, std::string> sets_;
  std::map<std::tuple<uint32_t, uint32_t, spv::Decoration>, uint32_t> decorations_;
  /// The integer types of 64 bits, and their values.
  std::vector<bool> is_wide_;
};

}  // namespace aco::spirv
