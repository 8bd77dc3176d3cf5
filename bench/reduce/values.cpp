#include "bench/reduce/values.h"

#include <algorithm>
#include <utility>

#include "bench/reduce/nir/bodies.h"

namespace aco::reduce {
namespace {

/// The others always hold a value, or none.
bool needs_definition(PhysReg reg) {
  return reg.is_vgpr() || reg.index() <= reg::vcc_hi.index() || reg == reg::m0 || reg == reg::scc;
}

/// Backward data flow over the linear CFG. `kills_vgprs` says whether a write is taken to cover all lanes.
RegSet live_at_entry(const Program& program, bool kills_vgprs) {
  std::vector<RegSet> live_in(program.blocks.size());
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (size_t index = program.blocks.size(); index-- > 0;) {
      const Block& block = program.blocks[BlockId(index)];
      RegSet live;
      for (const BlockId successor : block.linear_succs)
        live |= live_in[successor.index()];
      for (size_t position = block.instructions.size(); position-- > 0;) {
        const Instruction& instruction = *block.instructions[position];
        const bool covers_lanes =
            kills_vgprs || instruction.is(Opcode::p_startpgm) || (index == 0 && is_source(instruction));
        for (const Definition result : instruction.definitions())
          if (result.has_reg() && (result.is_sgpr() || covers_lanes)) live.remove(result.range());
        for (const Operand operand : instruction.operands())
          if (operand.has_reg() && needs_definition(operand.reg().whole()) && !(is_ssa(program) && operand.is_temp()))
            live.add(operand.range());
      }
      has_changed |= live != live_in[index];
      live_in[index] = live;
    }
  }
  return live_in.empty() ? RegSet() : live_in.front();
}

}  // namespace

bool is_source(const Instruction& instruction) {
  return instruction.is(Opcode::p_unit_test) && instruction.operands().empty();
}

bool is_sink(const Instruction& instruction) {
  return instruction.is(Opcode::p_unit_test) && instruction.definitions().empty();
}

bool is_marker(const Instruction& instruction) {
  return instruction.is(Opcode::p_logical_start) || instruction.is(Opcode::p_logical_end);
}

bool is_scaffolding(const Instruction& instruction) {
  return is_marker(instruction) || instruction.is(Opcode::p_branch) || instruction.is(Opcode::s_endpgm);
}

size_t count_instructions(const Program& program) {
  size_t count = 0;
  for (const Block& block : program.blocks)
    for (const Instruction* instruction : block.instructions)
      count += !is_scaffolding(*instruction);
  for (const nir::Shader* shader : bodies_of(program))
    count += shader->body.size() - std::ranges::count_if(shader->body, &nir::Instruction::is_marker);
  return count;
}

Instruction& make_test(Program& program, std::span<const Definition> results, std::span<const Operand> operands) {
  Instruction& test = Instruction::create(program.arena(), Opcode::p_unit_test, results.size(), operands.size(), 0);
  std::ranges::copy(results, test.definitions().begin());
  std::ranges::copy(operands, test.operands().begin());
  return test;
}

std::vector<uint32_t> count_uses(const Program& program) {
  std::vector<uint32_t> uses(program.temp_count());
  for (const Block& block : program.blocks)
    for (const Instruction* instruction : block.instructions)
      for (const Operand operand : instruction->operands())
        if (operand.is_temp()) ++uses[operand.temp().index()];
  return uses;
}

Instruction* source_for(Program& program, const Instruction& instruction, std::span<const uint32_t> uses) {
  if (!is_ssa(program)) return nullptr;
  std::vector<Definition> results;
  for (const Definition result : instruction.definitions()) {
    if (!result.is_temp() || !uses[result.temp().index()]) continue;
    const bool keeps_register = program.has_registers() || result.reg() == reg::scc;
    results.emplace_back(result.temp(), result.reg_class(), keeps_register ? result.reg() : PhysReg());
  }
  return results.empty() ? nullptr : &make_test(program, results, {});
}

InstructionList::iterator place_after_phis(Block& block, RegClass reg_class) {
  InstructionList& list = block.instructions;
  const auto start = std::ranges::find(list, Opcode::p_logical_start, &Instruction::opcode);
  if (!reg_class.is_linear() && start != list.end()) return start + 1;
  return std::ranges::find_if_not(list, &Instruction::is_phi);
}

std::vector<const Instruction*> find_mask_keepers(const Program& program) {
  const auto diverges = [](const Block& block) { return block.logical_preds != block.linear_preds; };
  if (program.form == Form::Selected || !is_ssa(program) || std::ranges::none_of(program.blocks, diverges)) return {};

  std::vector<const Instruction*> keepers;
  std::vector<const Instruction*> scalar_origins(program.temp_count());
  for (const Block& block : program.blocks) {
    bool is_logical = false;
    for (const Instruction* instruction : block.instructions) {
      if (is_marker(*instruction)) is_logical = instruction->is(Opcode::p_logical_start);
      if (!is_logical && instruction->writes_exec()) keepers.push_back(instruction);
      if ((is_logical && !instruction->is(Opcode::p_parallelcopy)) || instruction->is(Opcode::p_startpgm)) continue;
      for (const Definition result : instruction->definitions())
        if (result.is_temp() && result.is_sgpr()) scalar_origins[result.temp().index()] = instruction;
    }
  }
  for (size_t next = 0; next < keepers.size(); ++next)
    for (const Operand operand : keepers[next]->operands())
      if (operand.is_temp() && scalar_origins[operand.temp().index()])
        keepers.push_back(std::exchange(scalar_origins[operand.temp().index()], nullptr));
  std::ranges::sort(keepers);
  return keepers;
}

RegSet registers_read_at_entry(const Program& program) { return live_at_entry(program, true); }

void define_registers(Program& program, const RegSet& arguments) {
  const bool changes_exec = std::ranges::any_of(program.blocks, [](const Block& block) {
    return std::ranges::any_of(block.instructions, &Instruction::writes_exec);
  });
  const RegSet live = live_at_entry(program, !changes_exec);
  std::vector<Definition> results;
  for (unsigned index = 0; index < PhysReg::count; ++index) {
    const PhysReg reg(index);
    if (live.contains(reg) && !arguments.contains(reg)) results.emplace_back(reg, reg.is_vgpr() ? rc::v1 : rc::s1);
  }
  if (results.empty()) return;

  InstructionList& list = program.blocks.front().instructions;
  auto place = std::ranges::find_if_not(list, [](const Instruction* instruction) {
    return instruction->is(Opcode::p_startpgm) || instruction->is(Opcode::p_logical_start);
  });
  if (place != list.end() && is_source(**place)) {
    results.insert(results.begin(), (*place)->definitions().begin(), (*place)->definitions().end());
    place = list.erase(place);
  }
  list.insert(place, &make_test(program, results, {}));
}

}  // namespace aco::reduce
