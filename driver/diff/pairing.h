// Which programs aco-diff compares with which.
#pragma once

#include <span>
#include <vector>

#include "driver/batch/jobs.h"

namespace aco {

/// One dump of a shader.
struct Side {
  const Shader* shader = nullptr;
  /// Null if the shader has none that can be executed.
  const Dump* dump = nullptr;
};

/// A side has no shader where the other found no partner.
struct Pairing {
  Side sides[2];

  /// The first shader that is present.
  const Shader& shader() const { return *sides[sides[0].shader ? 0 : 1].shader; }
};

/// Each dump with the next, in the order of compilation. Executing NIR takes our own selection, so it must be asked
/// for.
std::vector<Pairing> pair_dumps(std::span<const Shader> shaders, bool includes_nir);

/// The first shader with the second, the third with the fourth, and so on.
std::vector<Pairing> pair_neighbours(std::span<const Shader> shaders);

/// The last dumps of the shaders that the two files compile from the same source.
std::vector<Pairing> pair_by_source(std::span<const Shader> first, std::span<const Shader> second);

/// The dump that shows the shader at its latest.
Side last_dump_of(const Shader& shader);

}  // namespace aco
