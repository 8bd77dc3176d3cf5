// Which counters an instruction raises, and what it leaves pending on them.
#pragma once

#include "compiler/hw/waitcnt/scoreboard.h"

namespace aco::waitcnt {

/// The class of loads with which this instruction writes its result in order.
WriteOrder write_order_of(const Instruction& instruction, const Target& target);

/// Enters the instruction's operations, if it has any.
void issue(const Instruction& instruction, const Target& target, Scoreboard& scoreboard);

}  // namespace aco::waitcnt
