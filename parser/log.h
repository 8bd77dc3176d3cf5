// Finds the shaders in a text, and each shader's dumps. A file of bare IR is a log of one shader with one dump.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parser/excerpt.h"

namespace aco {

/// In the order in which Mesa prints them.
enum class DumpKind : uint8_t {
  Nir,
  AfterSelection,
  AfterSpilling,
  AfterRa,
  Disassembly,
  Final,  ///< "After lowering to hw instructions"
  Bare,   ///< IR or NIR in a file with no titles: hand-written, or printed by us.
  Spirv,  ///< A valid module. The excerpt is the GLSL or assembly that it was made from, if any.
  RawCode,
  Elf,
};

/// "isel"
std::string_view name_of(DumpKind kind);

struct Dump {
  DumpKind kind;
  /// From the line after the title. In a log, noise may follow the dump's end.
  Excerpt excerpt;
  /// What precedes a log's first title. Directives there apply to every dump.
  Excerpt preamble = {};
  /// A binary's excerpt is its whole file. In an ELF object, this names the kernel or function, if it has any.
  std::string_view symbol = {};
  /// RADV also prints NIR with no title, before the set-up for selection.
  bool lacks_title = false;
  /// Of SPIR-V: the module, and the stage of its entry point, as in "CS".
  std::span<const uint32_t> words = {};
  std::string_view stage = {};

  bool is_machine_code() const { return kind == DumpKind::Disassembly || kind >= DumpKind::RawCode; }
};

struct ShaderText {
  /// In the order of the text. Merged stages have two NIR dumps.
  std::vector<Dump> dumps;

  /// The last dump of a kind.
  const Dump* find(DumpKind kind) const;
  /// The last dump that is ACO IR.
  const Dump* last_ir() const;
  /// "FS PIXEL_SHADER", or nothing if no dump names them.
  std::string stages() const;
  /// The stages, and the name and source hash if known.
  std::string identity() const;
  /// One line for a list of shaders: the identity, the dumps, the first line.
  std::string summary() const;
};

/// The first line of any NIR. RADV also prints NIR with no title, before the set-up for selection.
inline constexpr std::string_view nir_opening = "shader: MESA_SHADER_";

/// Where the line has what a program that is not from a log may start with; else `npos`.
size_t find_opening(std::string_view line);

/// A quick test, which nearly all lines fail.
inline bool may_end_with_title(std::string_view line) { return trim_end(line).ends_with(':'); }
/// Where the title of a dump starts, if the line ends with one; else `npos`.
size_t find_title(std::string_view line);

/// Whether it starts as the names of some family of opcodes do.
bool starts_with_opcode(std::string_view text);
/// Whether a line of a dump is meant as an instruction, whatever its opcode. Mesa starts those with a tab, for which
/// an editor may have put spaces.
bool is_indented_instruction(std::string_view line);

/// A place between two shaders, with all that a reader needs to know of the text before it.
struct LogPosition {
  uint32_t line = 1;
  size_t shader = 0;
  bool has_titles = false;
  std::string preamble = {};
  uint32_t preamble_line = 1;
  /// False if the text from here on is known to have none, which saves the search.
  bool may_have_titles = true;
};

/// Yields the shaders of a text one by one. They point into the text, and into the position that it starts from.
class LogReader {
public:
  explicit LogReader(Excerpt input, const LogPosition& start = {});

  std::optional<ShaderText> next();

  Excerpt rest() const { return rest_; }
  size_t shaders_read() const { return shaders_read_; }
  LogPosition position() const;

private:
  std::optional<ShaderText> next_bare();
  std::optional<ShaderText> next_titled();

  Excerpt rest_;
  Excerpt preamble_;
  size_t shaders_read_;
  bool has_titles_;
};

}  // namespace aco
