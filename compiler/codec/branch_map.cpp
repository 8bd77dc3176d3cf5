#include "compiler/codec/branch_map.h"

#include <algorithm>

#include "compiler/codec/size.h"

namespace aco {

BranchMap::BranchMap(const Program& program, Arena& scratch)
    : lengths(measure_blocks(program, scratch)), placement(place_blocks(program, lengths, scratch)), branches(scratch) {
  branches.reserve(program.blocks.size());
  for (const Block& block : program.blocks) {
    // Branches are mostly last, so counting back from the end of the block sizes few instructions twice.
    const InstructionList& instructions = block.instructions;
    const auto first = std::ranges::find_if(instructions, &Instruction::is_branch) - instructions.begin();
    const auto earlier_branches = std::ssize(branches);
    uint32_t end = lengths[block.id];
    for (auto index = std::ssize(instructions) - 1; index >= first; --index) {
      Instruction* instruction = instructions[index];
      if (instruction->is_branch()) branches.push_back({instruction, block.id, static_cast<uint32_t>(index), end});
      end -= encoded_dwords(*instruction, program.target);
    }
    std::reverse(branches.begin() + earlier_branches, branches.end());
  }
}

}  // namespace aco
