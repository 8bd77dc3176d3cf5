// Compiles a main shader and its parts one by one, and makes one program of them.
#pragma once

#include <functional>
#include <span>

#include "driver/batch/jobs.h"
#include "driver/compiler.h"

namespace aco {

struct JoinedResult {
  /// Its diagnostics are those of the joining.
  Result whole;
  /// By shader.
  std::vector<Diagnostics> diagnostics;
};

using CompileOne = std::function<Result(const Shader&, const Options&)>;

/// `shaders` are in the order in which a wave runs them. The first that is no description is the main shader. It is
/// compiled first, and gives the descriptions its GPU, wave size, stage and modes.
JoinedResult compile_and_join(std::span<const Shader> shaders, const Options& options, const CompileOne& compile,
                              Arena& scratch);

}  // namespace aco
