#include "compiler/opt/peephole/facts.h"

#include <algorithm>

#include "compiler/analysis/effects.h"
#include "compiler/analysis/wqm.h"
#include "compiler/ir/edges.h"
#include "compiler/opt/peephole/masks.h"

namespace aco::opt {
namespace {

using enum Opcode;

constexpr OpcodeSet additions{v_add_f32,    v_sub_f32, v_subrev_f32,  v_add_f16,   v_sub_f16,
                              v_subrev_f16, v_add_f64, v_add_f64_e64, v_pk_add_f16};
constexpr OpcodeSet arithmetic{v_add_f32, v_sub_f32, v_subrev_f32, v_mul_f32, v_fma_f32, v_mad_f32, v_fma_mix_f32};

}  // namespace

bool is_empty(const Block& block) {
  static constexpr OpcodeSet markers{p_logical_start, p_logical_end, p_branch};
  return std::ranges::all_of(block.instructions,
                             [&](const Instruction* each) { return markers.contains(each->opcode()); });
}

Facts::Facts(Program& program, Arena& scratch)
    : program_(program),
      availability_(program, scratch),
      facts_(scratch),
      released_(scratch),
      has_helper_lanes_(needs_wqm(program)) {
  facts_.reserve(program.temp_count() + program.temp_count() / 8 + 8);
  facts_.resize(program.temp_count());
  for (const Block& block : program.blocks)
    for (const Instruction* instruction : block.instructions)
      has_one_float_mode_ &= !changes_float_mode(*instruction);
}

Definition Facts::add_temp(RegClass reg_class, PhysReg reg) {
  facts_.emplace_back();
  return {program_.add_temp(reg_class), reg_class, reg};
}

void Facts::define(Instruction& instruction) {
  const bool has_fleeting_source =
      instruction.is_valu() && std::ranges::any_of(instruction.operands(), [](Operand source) {
        return source.is_temp() ? source.reg_class().is_linear_vgpr() : source.is_value();
      });
  for (const Definition result : instruction.definitions()) {
    if (!result.is_temp()) continue;
    Fact& fact = (*this)[result.temp()];
    fact.definer = &instruction;
    fact.block = block_;
    fact.region = region_;
    fact.has_fleeting_source = has_fleeting_source;
    fact.is_uniform_mask = false;
  }
  if (!instruction.is_salu() || instruction.definitions().empty() || !instruction.definition().is_temp()) return;
  const auto is_uniform = [&](Operand mask) {
    const std::optional<uint64_t> bits = constant_of(mask);
    return bits ? *bits == 0 || *bits == low_bits(8 * mask.bytes())
                : mask.is_temp() && (*this)[mask.temp()].is_uniform_mask;
  };
  const auto operands = instruction.operands();
  (*this)[instruction.definition().temp()].is_uniform_mask =
      is_scalar_select(instruction) ? std::ranges::all_of(operands.first(2), is_uniform)
                                    : is_bitwise(instruction) && std::ranges::all_of(operands, is_uniform);
}

bool Facts::reaches_here(const Fact& fact) const {
  const bool is_scalar = fact.definer->is_salu();
  return (is_scalar || is_in_logical_part_) && !availability_.leaves_loop(fact.block, block_) &&
         availability_.dominates(fact.block, block_, Cfg::Linear) &&
         (is_scalar || availability_.dominates(fact.block, block_, Cfg::Logical));
}

bool Facts::is_dead(const Instruction& instruction) const {
  return std::ranges::all_of(instruction.definitions(), [&](Definition result) { return is_unused(result); }) &&
         !has_side_effects(instruction);
}

bool Facts::is_only_reader(Operand operand) const {
  const Instruction* definer = definer_of(operand);
  return definer && std::ranges::all_of(definer->definitions(), [&](Definition result) {
           return result.temp() == operand.temp() ? uses_of(operand) == 1 : is_unused(result);
         });
}

Flags<Reader> Facts::reader_kinds(const Instruction& instruction, size_t index) const {
  const Operand operand = instruction.operand(index);
  Flags<Reader> kinds;
  kinds.set(Reader::NotAddition, !additions.contains(instruction.opcode()));
  kinds.set(Reader::NotArithmetic, !arithmetic.contains(instruction.opcode()));
  if (operand.reg_class() != program_.lane_mask())
    return kinds | Flags<Reader>{Reader::AllLanes, Reader::NotUniformLogic};
  const Fact* logic = narrow_form(instruction.opcode()) != none && instruction.definition().is_temp()
                          ? &(*this)[instruction.definition().temp()]
                          : nullptr;
  kinds.set(Reader::NotUniformLogic, !logic || !logic->is_uniform_mask || logic->readers.has(Reader::NotUniformLogic));

  bool is_per_lane = false;
  if (instruction.is_valu()) {
    const auto slots = instruction.info().operands();
    is_per_lane = index < slots.size() && slots[index].type == ValueType::LaneMask;
  } else if (anded_with_exec(instruction, target())) {
    is_per_lane = true;
  } else if (is_bitwise(instruction) || (is_scalar_select(instruction) && index < 2)) {
    const auto results = instruction.definitions();
    is_per_lane = results[0].is_temp() && !(*this)[results[0].temp()].readers.has(Reader::AllLanes) &&
                  (results.size() == 1 || is_unused(results[1]));
  } else if (instruction.is(p_discard_if) || instruction.is(p_demote_to_helper) || instruction.is_branch()) {
    is_per_lane = !operand.has_reg();
  }
  kinds.set(Reader::AllLanes, !is_per_lane || !is_from_outside_loop(operand.temp()));
  return kinds;
}

void Facts::count_reads(const Instruction& instruction) {
  const auto operands = instruction.operands();
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!operands[i].is_temp()) continue;
    Fact& fact = (*this)[operands[i].temp()];
    ++fact.uses;
    fact.readers |= reader_kinds(instruction, i);
  }
}

void Facts::count_uses() {
  // A backward sweep meets every reader before the definer, except for what goes backwards itself.
  for (const Block& block : program_.blocks) {
    move_to(block.id);
    if (has_back_edge(block))
      for (const Instruction* phi : phis_of(block))
        count_reads(*phi);
  }
  for (size_t index = program_.blocks.size(); index-- > 0;) {
    Block& block = program_.blocks[BlockId(index)];
    move_to(block.id);
    const bool has_counted_phis = has_back_edge(block);
    auto kept = block.instructions.end();
    for (auto position = kept; position != block.instructions.begin();) {
      Instruction* instruction = *--position;
      if (!has_counted_phis || !instruction->is_phi()) {
        if (is_dead(*instruction)) continue;
        count_reads(*instruction);
      }
      *--kept = instruction;
    }
    block.instructions.erase(block.instructions.begin(), kept);
  }
  has_counts_ = true;
}

void Facts::trade_reads(std::span<const Operand> old_operands, std::span<const Operand> new_operands) {
  if (!has_counts_) return;
  for (const Operand operand : new_operands)
    if (operand.is_temp()) ++(*this)[operand.temp()].uses;
  released_.assign(old_operands.begin(), old_operands.end());
  while (!released_.empty()) {
    const Operand operand = released_.back();
    released_.pop_back();
    if (!operand.is_temp() || uses_of(operand) == 0 || --(*this)[operand.temp()].uses != 0) continue;
    const Instruction* definer = definer_of(operand);
    if (definer && !definer->is_phi() && is_dead(*definer))
      released_.insert(released_.end(), definer->operands().begin(), definer->operands().end());
  }
}

}  // namespace aco::opt
