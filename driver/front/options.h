#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/spirv/translate.h"

namespace aco {

/// How GLSL and SPIR-V are read.
struct SourceOptions {
  /// A GLSL extension such as "comp", for an input whose name tells neither its language nor its stage.
  std::string stage;
  /// "NAME" or "NAME=VALUE"
  std::vector<std::string> macros;
  std::vector<std::string> include_folders;
  bool may_include = true;

  std::string entry;
  std::vector<spirv::Specialization> specializations;

  // These two hold for portable NIR as well.
  /// A vertex shader runs in the legacy stage, if the chip has that.
  bool avoids_ngg = false;
  std::optional<uint32_t> color_formats;
};

/// Whether it has the form "NAME" or "NAME=VALUE", on one line. The name may have parameters.
bool is_macro_definition(std::string_view text);

}  // namespace aco
