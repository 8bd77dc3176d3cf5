// What other versions of Mesa print differently: what is read as 25.0's syntax, and what cannot be read.
#pragma once

#include <optional>
#include <string>

#include "compiler/ir/program.h"
#include "parser/versions/version.h"

namespace aco {

/// A line of ACO IR from another version, as 25.0 spells it.
std::string respell(std::string_view former);

/// Whether only other versions have an opcode of this name.
bool is_former_opcode(std::string_view name);

/// Adds to a program what Mesa 22 means but does not print.
void add_unprinted(Program& program);

/// A construct whose meaning differs from 25.0's, or is not in the text.
struct Obstacle {
  Location location;
  /// Names the construct, and says that it is from another version.
  std::string message;
};

/// The first thing that keeps one of a shader's dumps from being read.
std::optional<Obstacle> find_obstacle(const ShaderText& shader, const Dump& dump);

/// Whether the shader computes with floats, in a mode that its log does not state.
bool hides_float_mode(const ShaderText& shader);

}  // namespace aco
