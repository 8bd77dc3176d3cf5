// The flags for GLSL and SPIR-V, which all tools that read shaders have.
#pragma once

#include "driver/front/options.h"
#include "tools/common/flag_parser.h"

namespace aco {

/// As they were typed.
struct SourceFlags {
  std::optional<std::string> stage;
  std::vector<std::string> macros;
  std::vector<std::string> include_folders;
  std::optional<std::string> entry;
  std::vector<std::string> specializations;
  bool ngg = true;
  std::optional<std::string> color_formats;

  /// In a section of their own.
  void declare(FlagParser& parser);
  /// Reports misuse to the console.
  SourceOptions to_options(Console& console) const;
};

}  // namespace aco
