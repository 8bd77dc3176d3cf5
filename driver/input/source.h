// An input file, and the shaders in it.
#pragma once

#include <string>
#include <vector>

#include "compiler/support/diagnostics.h"
#include "parser/log.h"

namespace aco {

struct Source {
  /// What messages call it. Its extension tells GLSL and raw code from other inputs.
  std::string name;
  std::string text;
  /// The other files that its shaders have lines in: see `locate`. Their text is empty if it is not known.
  std::vector<Source> referenced = {};
  /// A long log comes in pieces.
  LogPosition start = {};
};

inline constexpr std::string_view standard_input_name = "<stdin>";

/// The whole text as one part, or the parts between lines that read `// -----` or `; -----`.
std::vector<Excerpt> parts_of(const Source& source, bool split);

/// Whether the file is an ELF object, or by its name raw code.
bool is_binary(const Source& source);

/// Whether the file is a binary SPIR-V module, or by its name should be one.
bool is_spirv(const Source& source);

/// Whether the file is text or a binary that we read. If not, an error says what it is instead.
bool check_is_readable(const Source& source, Diagnostics& diagnostics);

/// The one shader of raw code, or those of an ELF object. There are none only after an error.
std::vector<ShaderText> find_binary_shaders(const Source& source, Diagnostics& diagnostics);

/// The shaders of a log, or the one of bare IR. A part that has only comments holds none.
std::vector<ShaderText> find_shaders(Excerpt part, const LogPosition& start = {});

}  // namespace aco
