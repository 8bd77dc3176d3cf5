#include "printer/html/renames.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/names.h"

namespace aco {
namespace {

constexpr auto place_of = [](const auto& read) {
  return std::pair(reinterpret_cast<uintptr_t>(read.instruction), read.index);
};

}  // namespace

void Renames::observe(const Program& program) {
  // Out of SSA, copies also stand for phis, which join different values.
  if (program.form > Form::Allocated) return;
  const size_t old_temp_count = parents_.size();
  while (parents_.size() < program.temp_count())
    parents_.push_back(static_cast<uint32_t>(parents_.size()));

  std::vector<Read> reads;
  std::vector<const Instruction*> phis;
  for (const Block& block : program.blocks) {
    for (const Instruction* instruction : block.instructions) {
      if (instruction->is(Opcode::p_parallelcopy)) follow_copy(*instruction);
      if (instruction->is_phi()) phis.push_back(instruction);
      for (uint32_t i = 0; i < instruction->operands().size(); ++i)
        if (instruction->operand(i).is_temp()) reads.push_back({instruction, i, instruction->operand(i).temp()});
    }
  }
  std::ranges::sort(reads, {}, place_of);
  follow_replacements(program, reads, old_temp_count);
  for (const Instruction* phi : phis)
    follow_phi(*phi);
  if (program.form != Form::Masked) reads.clear();
  reads_ = std::move(reads);
}

void Renames::follow_copy(const Instruction& copy) {
  for (size_t i = 0; i < std::min(copy.definitions().size(), copy.operands().size()); ++i)
    if (copy.definitions()[i].is_temp() && copy.operand(i).is_temp())
      unite(copy.definitions()[i].temp(), copy.operand(i).temp());
}

void Renames::follow_phi(const Instruction& phi) {
  if (phi.definitions().empty() || !phi.definition().is_temp()) return;
  const TempId result = phi.definition().temp();
  TempId only;
  for (const Operand operand : phi.operands()) {
    if (!operand.is_temp()) return;
    if (root_of(operand.temp()) == root_of(result)) continue;
    if (only && root_of(only) != root_of(operand.temp())) return;
    only = operand.temp();
  }
  if (only) unite(result, only);
}

void Renames::follow_replacements(const Program& program, const std::vector<Read>& reads, size_t old_temp_count) {
  auto old = reads_.begin();
  for (const Read& read : reads) {
    while (old != reads_.end() && place_of(*old) < place_of(read))
      ++old;
    if (old == reads_.end()) return;
    if (place_of(*old) == place_of(read) && read.temp.index() >= old_temp_count &&
        program.class_of(read.temp).bytes() == program.class_of(old->temp).bytes())
      unite(read.temp, old->temp);
  }
}

uint32_t Renames::root_of(TempId temp) {
  uint32_t index = temp.index();
  while (parents_[index] != index) {
    parents_[index] = parents_[parents_[index]];
    index = parents_[index];
  }
  return index;
}

void Renames::unite(TempId a, TempId b) {
  const uint32_t first = root_of(a);
  const uint32_t second = root_of(b);
  parents_[std::max(first, second)] = std::min(first, second);
}

std::vector<std::vector<std::string>> Renames::families(const Program& program) {
  std::vector<std::vector<std::string>> by_root(parents_.size());
  for (uint32_t index = 0; index < parents_.size(); ++index) {
    const uint32_t root = root_of(TempId(index));
    if (root == index) continue;
    if (by_root[root].empty()) by_root[root].push_back(spell(program, TempId(root)));
    by_root[root].push_back(spell(program, TempId(index)));
  }
  std::erase_if(by_root, [](const auto& names) { return names.empty(); });
  return by_root;
}

}  // namespace aco
