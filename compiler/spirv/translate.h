// From SPIR-V to portable NIR. docs/spirv.md describes what is accepted and what comes out.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"

namespace aco::spirv {

/// A value for a specialisation constant.
struct Specialization {
  /// Its `SpecId` in decimal, or its name.
  std::string constant;
  /// It is read according to the constant's type: `true`, `-3`, `0x10`, `1.5`.
  std::string value;
};

struct Request {
  /// May be empty if the module has only one entry point.
  std::string_view entry;
  std::vector<Specialization> specializations;
};

struct EntryPoint {
  std::string name;
  /// In words: "compute", "vertex", "fragment", "geometry", "ray generation" and so on.
  std::string_view stage;
};

/// In the order of the module.
std::vector<EntryPoint> entry_points(std::span<const uint32_t> words);

/// `words` are a valid module, in the host's byte order. A message has the line of the `OpLine` in force, if there is
/// one, and otherwise names its instruction and that one's offset in words.
std::optional<Program> translate(std::span<const uint32_t> words, const Request& request, Target target,
                                 Diagnostics& diagnostics);

}  // namespace aco::spirv
