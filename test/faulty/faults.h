#pragma once

#include <vector>

#include "compiler/pipeline/pass_table.h"

namespace aco {

/// Passes for `PassSelection::added`, each with one mistake of a kind that compilers really have.
std::vector<Pass> faulty_passes();

}  // namespace aco
