// Edits that take whole instructions away.

#include <algorithm>

#include "bench/reduce/edits.h"
#include "bench/reduce/values.h"
#include "compiler/ir/edges.h"

namespace aco::reduce {
namespace {

struct Site {
  BlockId block;
  size_t position;

  Instruction*& in(Program& program) const { return program.blocks[block].instructions[position]; }
};

template <typename Predicate>
std::vector<Site> find_sites(const Program& program, Predicate is_wanted) {
  std::vector<Site> sites;
  for (const Block& block : program.blocks)
    for (size_t position = 0; position < block.instructions.size(); ++position)
      if (is_wanted(*block.instructions[position])) sites.push_back({block.id, position});
  return sites;
}

void close_gaps(Program& program) {
  for (Block& block : program.blocks)
    erase(block.instructions, nullptr);
}

// ---- Removing ----

std::vector<Site> find_removable(const Program& program) {
  const std::vector<const Instruction*> keepers = find_mask_keepers(program);
  return find_sites(program, [&](const Instruction& instruction) {
    return !is_scaffolding(instruction) && !instruction.is_branch() &&
           !std::ranges::binary_search(keepers, &instruction);
  });
}

/// Knows which values come from code that stays, and have not been given to a sink yet.
class Witness {
public:
  explicit Witness(const Program& program)
      : by_temp_(is_ssa(program)), is_news_(by_temp_ ? program.temp_count() : PhysReg::count) {}

  void note_results(const Instruction& instruction, bool stays) {
    const bool is_computed = stays && !is_source(instruction) && !instruction.is(Opcode::p_startpgm);
    for (const Definition result : instruction.definitions()) {
      if (by_temp_ && result.is_temp()) is_news_[result.temp().index()] = is_computed;
      if (!by_temp_) std::fill_n(is_news_.begin() + result.reg().index(), result.range().dwords(), is_computed);
    }
  }

  /// A sink for the operands that may show a fault, or null.
  Instruction* sink_for(Program& program, const Instruction& instruction) {
    std::vector<Operand> observed;
    for (const Operand operand : instruction.operands()) {
      if (by_temp_ ? !operand.is_temp() : !operand.has_reg() || operand.reg() == reg::exec) continue;
      const size_t key = by_temp_ ? operand.temp().index() : operand.reg().index();
      if (!is_news_[key] || operand.reg_class().is_linear_vgpr()) continue;
      is_news_[key] = false;
      observed.emplace_back(operand.temp(), operand.reg_class(), program.has_registers() ? operand.reg() : PhysReg());
    }
    return observed.empty() ? nullptr : &make_test(program, {}, observed);
  }

private:
  bool by_temp_;
  std::vector<bool> is_news_;
};

/// The second way puts sinks in the place of what it removes, so that a wrong value needs no path to an output.
bool remove(Program& program, Chunk chunk, unsigned way) {
  const bool observes = way == 1;
  const std::vector<Site> sites = find_removable(program);
  std::vector<const Instruction*> doomed;
  for (const Site site : chunk.of(sites))
    if (!observes || !is_sink(*site.in(program))) doomed.push_back(site.in(program));
  std::vector<uint32_t> uses = count_uses(program);
  for (const Instruction* instruction : doomed)
    for (const Operand operand : instruction->operands())
      if (operand.is_temp()) --uses[operand.temp().index()];

  Witness witness(program);
  auto next = doomed.begin();
  bool has_sink = false;
  for (Block& block : program.blocks) {
    const std::vector<Instruction*> old(block.instructions.begin(), block.instructions.end());
    std::vector<Instruction*> for_phis;
    block.instructions.clear();
    for (Instruction* instruction : old) {
      const bool stays = next == doomed.end() || *next != instruction;
      if (stays) {
        block.instructions.push_back(instruction);
      } else {
        ++next;
        Instruction* sink = observes && !instruction->is_phi() ? witness.sink_for(program, *instruction) : nullptr;
        Instruction* source = source_for(program, *instruction, uses);
        has_sink |= sink != nullptr;
        if (sink) block.instructions.push_back(sink);
        if (source && instruction->is_phi()) for_phis.push_back(source);
        if (source && !instruction->is_phi()) block.instructions.push_back(source);
      }
      witness.note_results(*instruction, stays);
    }
    for (Instruction* source : for_phis)
      block.instructions.insert(place_after_phis(block, source->definition().reg_class()), source);
  }
  if (Block& last = program.blocks.back(); falls_through(last)) {
    last.kind.set(BlockKind::EndWithRegs, false);
    last.instructions.push_back(&Instruction::create(program.arena(), Opcode::s_endpgm, 0, 0, 0));
  }
  return !observes || has_sink;
}

// ---- Bypassing ----

std::vector<Site> find_bypassable(const Program& program) {
  if (!is_ssa(program)) return {};
  const std::vector<const Instruction*> keepers = find_mask_keepers(program);
  return find_sites(program, [&](const Instruction& instruction) {
    return !instruction.operands().empty() && !instruction.definitions().empty() &&
           instruction.definition().is_temp() && !std::ranges::binary_search(keepers, &instruction);
  });
}

/// The readers of an instruction's result read its operand number `way` instead.
bool bypass(Program& program, Chunk chunk, unsigned way) {
  const std::vector<Site> sites = find_bypassable(program);
  const std::vector<uint32_t> uses = count_uses(program);
  std::vector<Operand> replacements(program.temp_count());
  bool has_changed = false;
  for (const Site site : chunk.of(sites)) {
    const Instruction& instruction = *site.in(program);
    if (way >= instruction.operands().size()) continue;
    Operand operand = instruction.operand(way);
    if (!operand.is_temp() || operand.reg_class() != instruction.definition().reg_class()) continue;
    if (replacements[operand.temp().index()].is_temp()) operand = replacements[operand.temp().index()];
    replacements[instruction.definition().temp().index()] = operand;
    site.in(program)->remove_definition(0);
    site.in(program) = source_for(program, instruction, uses);
    has_changed = true;
  }
  close_gaps(program);
  for (Block& block : program.blocks) {
    for (Instruction* instruction : block.instructions) {
      for (Operand& operand : instruction->operands()) {
        if (!operand.is_temp() || !replacements[operand.temp().index()].is_temp()) continue;
        if (program.has_registers()) operand.set_reg(replacements[operand.temp().index()].reg());
        operand.set_temp(replacements[operand.temp().index()].temp());
      }
    }
  }
  return has_changed;
}

// ---- Merging sources and sinks ----

std::vector<Site> find_tests(const Program& program) {
  return find_sites(program, [](const Instruction& each) { return is_source(each) || is_sink(each); });
}

Instruction& join(Program& program, const Instruction& first, const Instruction& second) {
  std::vector<Definition> results(first.definitions().begin(), first.definitions().end());
  std::vector<Operand> operands(first.operands().begin(), first.operands().end());
  results.insert(results.end(), second.definitions().begin(), second.definitions().end());
  operands.insert(operands.end(), second.operands().begin(), second.operands().end());
  return make_test(program, results, operands);
}

/// A source moves up into the first one, or the second way into the nearest. A sink moves down into the next.
bool merge(Program& program, Chunk chunk, unsigned way) {
  constexpr size_t most_values = 64;
  const std::vector<Site> sites = find_tests(program);
  bool has_changed = false;
  for (size_t index = chunk.begin; index < chunk.end; ++index) {
    Instruction*& test = sites[index].in(program);
    const bool moves_up = is_source(*test);
    Instruction** partner = nullptr;
    for (size_t other = moves_up ? 0 : index + 1; other < (moves_up ? index : sites.size()); ++other) {
      Instruction*& each = sites[other].in(program);
      if (!each || is_source(*each) != moves_up || each->operands().size() + each->definitions().size() > most_values)
        continue;
      partner = &each;
      if (!moves_up || way == 0) break;
    }
    if (!partner) continue;
    *partner = moves_up ? &join(program, **partner, *test) : &join(program, *test, **partner);
    test = nullptr;
    has_changed = true;
  }
  close_gaps(program);
  return has_changed;
}

}  // namespace

const Edit remove_instructions{"instructions", [](const Program& program) { return find_removable(program).size(); },
                               remove, 2};
const Edit bypass_instructions{"data flow", [](const Program& program) { return find_bypassable(program).size(); },
                               bypass, 3};
const Edit merge_tests{"sources and sinks", [](const Program& program) { return find_tests(program).size(); }, merge,
                       2};

}  // namespace aco::reduce
