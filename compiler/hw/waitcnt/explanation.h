#pragma once

#include <span>
#include <string>

#include "compiler/hw/waitcnt/scoreboard.h"

namespace aco::waitcnt {

/// Why `counts` are awaited before `waiting`: the instructions that share the wait, or none at the end of a part.
std::string explain_wait(std::span<Instruction* const> waiting, const WaitCounts& counts, const Scoreboard& pending);

}  // namespace aco::waitcnt
