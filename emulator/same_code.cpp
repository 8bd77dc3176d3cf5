#include "emulator/same_code.h"

#include <algorithm>
#include <span>

#include "emulator/step.h"

namespace aco::emulator {
namespace {

bool has_meaning(const Instruction* instruction) { return !instruction->is_salu() || !has_no_effect(*instruction); }

/// Equal bytes are equal values. Padding may make equal values differ, which only costs an execution.
template <typename T>
bool have_same_bytes(std::span<const T> first, std::span<const T> second) {
  return std::ranges::equal(std::as_bytes(first), std::as_bytes(second));
}

template <typename T>
bool have_same_bytes(const T& first, const T& second) {
  return have_same_bytes(std::span(&first, 1), std::span(&second, 1));
}

bool are_same(const Instruction& first, const Instruction& second) {
  return have_same_bytes(first, second) && have_same_bytes(first.operands(), second.operands()) &&
         have_same_bytes(first.definitions(), second.definitions());
}

bool have_same_instructions(const InstructionList& first, const InstructionList& second) {
  for (auto a = first.begin(), b = second.begin();; ++a, ++b) {
    a = std::find_if(a, first.end(), has_meaning);
    b = std::find_if(b, second.end(), has_meaning);
    if (a == first.end() || b == second.end()) return a == first.end() && b == second.end();
    if (!are_same(**a, **b)) return false;
  }
}

bool are_same_blocks(const Block& first, const Block& second) {
  return first.kind == second.kind && first.logical_preds == second.logical_preds &&
         first.linear_preds == second.linear_preds && first.logical_succs == second.logical_succs &&
         first.linear_succs == second.linear_succs && have_same_instructions(first.instructions, second.instructions);
}

}  // namespace

bool have_same_code(const Program& first, const Program& second) {
  return first.form == second.form && have_same_bytes(first.info, second.info) &&
         first.constant_data == second.constant_data &&
         std::ranges::equal(first.blocks, second.blocks, are_same_blocks);
}

}  // namespace aco::emulator
