// The spellings of NIR's enumerations, each in the order of its members.
#pragma once

#include <string_view>

#include "compiler/nir/argument.h"
#include "compiler/nir/instruction.h"

namespace aco::nir::keywords {

/// By `SoftwareStage`. The kinds of ray-tracing shader come last, and share a stage.
inline constexpr std::string_view stages[] = {
    "MESA_SHADER_VERTEX",       "MESA_SHADER_TESS_CTRL", "MESA_SHADER_TESS_EVAL",   "MESA_SHADER_GEOMETRY",
    "MESA_SHADER_FRAGMENT",     "MESA_SHADER_COMPUTE",   "MESA_SHADER_TASK",        "MESA_SHADER_MESH",
    "MESA_SHADER_RAYGEN",       "MESA_SHADER_ANY_HIT",   "MESA_SHADER_CLOSEST_HIT", "MESA_SHADER_MISS",
    "MESA_SHADER_INTERSECTION", "MESA_SHADER_CALLABLE",
};

inline constexpr std::string_view roles[] = {
    "",
#define ROLE(name, ...) #name,
#include "compiler/nir/roles.def"
#undef ROLE
};

inline constexpr std::string_view texture_roles[] = {
    "coord",    "projector", "comparator", "offset",         "bias",           "lod",      "min_lod",
    "ms_index", "ddx",       "ddy",        "texture_handle", "sampler_handle", "backend1", "backend2",
};

/// Mesa writes these in a comment, before the brace.
inline constexpr std::string_view if_controls[] = {"", "flatten", "don't flatten", "divergent always taken"};
inline constexpr std::string_view loop_controls[] = {"", "unroll", "don't unroll"};

/// What may follow the name of an ALU operation, in this order.
struct Suffix {
  std::string_view text;
  Mark mark;
};
inline constexpr Suffix suffixes[] = {{"!", Mark::Exact}, {".nsw", Mark::NoSignedWrap}, {".nuw", Mark::NoUnsignedWrap}};

/// The names of the components of a value that has `count`.
constexpr std::string_view component_letters(unsigned count) { return count > 4 ? "abcdefghijklmnop" : "xyzw"; }

}  // namespace aco::nir::keywords
