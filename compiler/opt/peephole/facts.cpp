#include "compiler/opt/peephole/facts.h"

#include <algorithm>

#include "compiler/analysis/wqm.h"
#include "compiler/opt/peephole/canonical.h"
#include "compiler/opt/peephole/masks.h"

namespace aco::opt {
namespace {

using enum Opcode;

/// What follows from an opcode alone.
struct OpcodeFacts {
  Opcode canonical = none;
  /// What its results may be, until `confirm` has looked at the operands.
  Origins origins;
  Flags<Reader> reader{Reader::NotAddition, Reader::NotArithmetic};
};

constexpr auto opcode_facts = [] {
  std::array<OpcodeFacts, opcode_count> table;
  for (unsigned index = 0; index < opcode_count; ++index)
    table[index].canonical = canonical_opcode(static_cast<Opcode>(index));
  const auto make = [&](Origin origin, std::initializer_list<Opcode> opcodes) {
    for (const Opcode opcode : opcodes)
      table[static_cast<unsigned>(opcode)].origins.set(origin);
  };
  make(Origin::SignChange,
       {v_mul_f32, v_mul_f16, v_mul_f64, v_mul_f64_e64, s_mul_f32, s_mul_f16, v_pk_mul_f16, v_xor_b32, v_and_b32});
  make(Origin::Uniform, {p_as_uniform});
  make(Origin::Scalar, {p_parallelcopy, p_extract_vector});
  make(Origin::Part,
       {v_and_b32, v_lshrrev_b32, v_ashrrev_i32, v_bfe_u32, v_bfe_i32, p_extract, p_extract_vector, p_split_vector});
  make(Origin::LaneMove, {v_mov_b32});
  make(Origin::Widening, {v_cvt_f32_f16});
  const auto exempt = [&](Reader kind, std::initializer_list<Opcode> opcodes) {
    for (const Opcode opcode : opcodes)
      table[static_cast<unsigned>(opcode)].reader.set(kind, false);
  };
  exempt(Reader::NotAddition, {v_add_f32, v_sub_f32, v_subrev_f32, v_add_f16, v_sub_f16, v_subrev_f16, v_add_f64,
                               v_add_f64_e64, v_pk_add_f16});
  exempt(Reader::NotArithmetic, {v_add_f32, v_sub_f32, v_subrev_f32, v_mul_f32, v_fma_f32, v_mad_f32, v_fma_mix_f32});
  return table;
}();

const OpcodeFacts& facts_of(Opcode opcode) { return opcode_facts[static_cast<unsigned>(opcode)]; }

}  // namespace

bool is_empty(const Block& block) {
  return std::ranges::all_of(block.instructions, [](const Instruction* each) { return is_marker(*each); });
}

Facts::Facts(Program& program, Arena& scratch)
    : program_(program), availability_(program, scratch), facts_(scratch), released_(scratch) {
  facts_.reserve(program.temp_count() + program.temp_count() / 8 + 8);
  facts_.resize(program.temp_count());
  for (const Block& block : program.blocks)
    for (const Instruction* instruction : block.instructions)
      if (instruction->is_salu() && changes_float_mode(*instruction)) has_one_float_mode_ = false;
}

bool Facts::has_helper_lanes() const {
  if (!has_helper_lanes_) has_helper_lanes_ = needs_wqm(program_);
  return *has_helper_lanes_;
}

Definition Facts::add_temp(RegClass reg_class, PhysReg reg) {
  facts_.emplace_back();
  return {program_.add_temp(reg_class), reg_class, reg};
}

void Facts::define(Instruction& instruction, Origins sources) {
  const OpcodeFacts& known = facts_of(instruction.opcode());
  const Origins origins = known.origins.empty() ? Origins() : confirm(known.origins, sources, instruction);
  const Opcode maker = is_field(instruction) ? canonical_opcode(instruction) : known.canonical;
  const bool has_fleeting_source = sources.has(Origin::Fleeting) && instruction.is_valu();
  for (const Definition& result : instruction.definitions()) {
    if (!result.is_temp()) continue;
    Fact& fact = (*this)[result.temp()];
    fact.definer = &instruction;
    fact.block = block_;
    fact.region = region_;
    fact.maker = maker;
    fact.origins = (fact.origins & Origins{Origin::Constant, Origin::Twin}) | origins;
    if (result.reg_class().is_linear_vgpr()) fact.origins.set(Origin::Fleeting);
    fact.has_fleeting_source = has_fleeting_source;
    fact.is_uniform_mask = false;
  }
  if (instruction.is_salu() && is_mask_logic(instruction) && instruction.definition().is_temp())
    (*this)[instruction.definition().temp()].is_uniform_mask = makes_uniform_mask(instruction);
}

Origins Facts::confirm(Origins origins, Origins sources, const Instruction& instruction) const {
  const auto operands = instruction.operands();
  if (instruction.is_pseudo()) {
    if (operands.empty() || !operands[0].is_temp()) return {};
    if (!operands[0].is_sgpr() || !instruction.definition().is_vgpr()) origins.set(Origin::Scalar, false);
    if (operands[0].dwords() != 1) origins.set(Origin::Part, false);
    return origins;
  }
  if (!sources.has_any({Origin::Constant, Origin::Immediate}))
    return origins.without({Origin::SignChange, Origin::Part});
  const auto is_unit = [&](Operand factor) {
    return (constant_of(factor).value_or(0) & low_bits(31)) == float_bits(ValueType::F32, 0);
  };
  return instruction.is(v_mul_f32) && std::ranges::none_of(operands, is_unit) ? Origins() : origins;
}

bool Facts::makes_uniform_mask(const Instruction& instruction) const {
  const auto is_uniform = [&](Operand mask) {
    const std::optional<uint64_t> bits = constant_of(mask);
    return bits ? *bits == 0 || *bits == low_bits(8 * mask.bytes())
                : mask.is_temp() && (*this)[mask.temp()].is_uniform_mask;
  };
  const auto operands = instruction.operands();
  return std::ranges::all_of(is_scalar_select(instruction) ? operands.first(2) : operands, is_uniform);
}

bool Facts::reaches_here(const Fact& fact) const {
  const bool is_scalar = fact.definer->is_salu();
  return (is_scalar || is_in_logical_part_) && !availability_.leaves_loop(fact.block, block_) &&
         availability_.dominates(fact.block, block_, Cfg::Linear) &&
         (is_scalar || availability_.dominates(fact.block, block_, Cfg::Logical));
}

bool Facts::is_only_reader(Operand operand) const {
  const Instruction* definer = definer_of(operand);
  return definer && std::ranges::all_of(definer->definitions(), [&](Definition result) {
           return result.temp() == operand.temp() ? uses_of(operand) == 1 : is_unused(result);
         });
}

Flags<Reader> Facts::mask_reader_kinds(const Instruction& instruction, size_t index) const {
  const Operand operand = instruction.operand(index);
  Flags<Reader> kinds;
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
  const Flags<Reader> kinds = facts_of(instruction.opcode()).reader;
  const RegClass lane_mask = program_.lane_mask();
  const auto operands = instruction.operands();
  for (const Operand& operand : operands) {
    if (!operand.is_temp()) continue;
    Fact& fact = (*this)[operand.temp()];
    ++fact.uses;
    const Flags<Reader> as_mask{Reader::AllLanes, Reader::NotUniformLogic};
    const bool may_be_news = operand.reg_class() == lane_mask && !fact.readers.has_all(as_mask);
    fact.readers |= kinds | (may_be_news ? mask_reader_kinds(instruction, &operand - operands.data()) : as_mask);
  }
}

void Facts::count_uses() {
  // A backward sweep meets every reader before the definer, except for what goes backwards itself.
  for (const Block& block : program_.blocks) {
    move_to(block.id);
    for (const Instruction* phi : loop_phis_of(block))
      count_reads(*phi);
  }
  for (size_t index = program_.blocks.size(); index-- > 0;) {
    Block& block = program_.blocks[BlockId(index)];
    move_to(block.id);
    const auto first = block.instructions.begin() + std::ssize(loop_phis_of(block));
    auto kept = block.instructions.end();
    for (auto position = kept; position != first;) {
      Instruction* instruction = *--position;
      if (is_dead(*instruction)) continue;
      if (!instruction->operands().empty()) count_reads(*instruction);
      *--kept = instruction;
    }
    block.instructions.erase(first, kept);
  }
  has_counts_ = true;
}

void Facts::release(TempId unread) {
  for (released_.push_back(unread); !released_.empty();) {
    const Instruction* definer = (*this)[released_.back()].definer;
    released_.pop_back();
    if (!definer || definer->is_phi() || !is_dead(*definer)) continue;
    for (const Operand& operand : definer->operands())
      if (drop_read(operand)) released_.push_back(operand.temp());
  }
}

}  // namespace aco::opt
