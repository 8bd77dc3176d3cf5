// GLSL for Vulkan, through glslang.
#pragma once

#include <vector>

#include "driver/front/lines.h"
#include "driver/front/options.h"

namespace aco {

/// The stage in a file's name, as "comp" in blur.comp or blur.comp.glsl. Empty if there is none.
std::string_view glsl_stage_in(std::string_view file);

/// Compiles `text`, which is a part of `file`. The module has an OpLine for each statement, and is empty after an
/// error.
std::vector<uint32_t> compile_glsl(std::string_view text, const std::string& file, std::string_view stage,
                                   const SourceOptions& options, LineNumbering& lines, Diagnostics& diagnostics);

}  // namespace aco
