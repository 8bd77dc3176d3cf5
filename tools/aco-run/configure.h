#pragma once

#include <optional>

#include "driver/batch/batch.h"
#include "tools/aco-run/flags.h"

namespace aco {

/// Looks up the names on a command line, and checks that its flags fit together. Reports each misuse.
std::optional<Batch> configure_batch(const Tool& tool, const CommandLine& line, Console& console);

/// What `--nir-pipeline` names. Any other name is reported.
Pipeline pipeline_of(const CommandLine& line, Console& console);

}  // namespace aco
