#pragma once

#include <algorithm>

#include "compiler/ir/program.h"

namespace aco::emulator {

template <typename Predicate>
bool any_instruction(const Program& program, Predicate predicate) {
  return std::ranges::any_of(program.blocks, [&](const Block& block) {
    return std::ranges::any_of(block.instructions,
                               [&](const Instruction* instruction) { return predicate(*instruction); });
  });
}

}  // namespace aco::emulator
