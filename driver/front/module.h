// The way in for GLSL and SPIR-V. An input becomes a valid module once, and that becomes NIR for each target.
#pragma once

#include <optional>
#include <vector>

#include "driver/front/options.h"
#include "driver/input/source.h"
#include "parser/parser.h"

namespace aco {

/// Whether the input is SPIR-V, its assembly or GLSL.
bool is_source_code(const Source& source, const SourceOptions& options);

/// The valid module of a part of such an input, or nothing after an error. It records in `source` the files that the
/// module has lines in. A binary has only one part, which is empty.
std::vector<uint32_t> make_module(Source& source, Excerpt part, const SourceOptions& options, Diagnostics& diagnostics);

/// The shader points into both.
ShaderText shader_of_module(std::span<const uint32_t> words, Excerpt part, const SourceOptions& options);

/// Reads the directives in the comments of a module's text.
Header read_module_header(const Dump& dump, Diagnostics& diagnostics);

std::optional<Program> load_module(const Dump& dump, const SourceOptions& options, Target target,
                                   Diagnostics& diagnostics);

/// Gives portable NIR what the options say of the pipeline around it.
void apply_pipeline_state(Program& program, const SourceOptions& options);

}  // namespace aco
