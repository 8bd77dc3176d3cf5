// Edits within an instruction, and of the directives.

#include <algorithm>
#include <bit>

#include "bench/reduce/edits.h"
#include "bench/reduce/values.h"

namespace aco::reduce {
namespace {

/// An operand, a result, or a row of a table.
struct Slot {
  Instruction* instruction;
  size_t index;
};

template <typename Count>
std::vector<Slot> find_slots(const Program& program, Count count) {
  const std::vector<const Instruction*> keepers = find_mask_keepers(program);
  std::vector<Slot> slots;
  for (const Block& block : program.blocks) {
    for (Instruction* instruction : block.instructions) {
      if (std::ranges::binary_search(keepers, instruction)) continue;
      for (size_t index = count(*instruction); index-- > 0;)  // Backwards, so that a removal moves none that follows.
        slots.push_back({instruction, index});
    }
  }
  return slots;
}

// ---- Results ----

std::vector<Slot> find_results(const Program& program) {
  return find_slots(program, [](const Instruction& instruction) {
    const bool has_any_number = instruction.is(Opcode::p_startpgm) || instruction.is(Opcode::p_unit_test) ||
                                instruction.is(Opcode::p_parallelcopy);
    return has_any_number ? instruction.definitions().size() : 0;
  });
}

/// Unused arguments, results of sources and copies.
bool drop_results(Program& program, Chunk chunk, unsigned /*way*/) {
  const std::vector<Slot> slots = find_results(program);
  const std::vector<uint32_t> uses = count_uses(program);
  for (const auto [instruction, index] : chunk.of(slots)) {
    const Definition result = instruction->definition(index);
    if (is_ssa(program) && (!result.is_temp() || uses[result.temp().index()])) continue;
    instruction->remove_definition(index);
    if (instruction->is(Opcode::p_parallelcopy)) instruction->remove_operand(index);
  }
  return true;
}

// ---- Operands ----

std::vector<Slot> find_operands(const Program& program) {
  return find_slots(program, [](const Instruction& each) { return each.is_branch() ? 0 : each.operands().size(); });
}

bool takes_any_number(const Instruction& instruction) {
  return instruction.is(Opcode::p_unit_test) || instruction.is(Opcode::p_end_with_regs) ||
         instruction.is(Opcode::p_jump_to_epilog) || instruction.is(Opcode::p_end_linear_vgpr);
}

/// An operand goes if it can. Otherwise a temporary or a literal becomes 0, or the second way 1.
bool replace_operands(Program& program, Chunk chunk, unsigned way) {
  const std::vector<Slot> slots = find_operands(program);
  for (const auto [instruction, index] : chunk.of(slots)) {
    Operand& operand = instruction->operand(index);
    const bool is_replaceable = operand.is_literal() || (operand.is_temp() && is_ssa(program));
    if (takes_any_number(*instruction))
      instruction->remove_operand(index);
    else if (is_replaceable && operand.bytes() <= 8 && std::has_single_bit(operand.bytes()))
      operand = Operand::constant(way, operand.bytes());
  }
  return true;
}

// ---- Modifiers ----

struct Modifier {
  bool (Instruction::*applies)() const;
  void (*clear)(Instruction&);
};

void clear_flags(Instruction& instruction) {
  for (Definition& result : instruction.definitions())
    result.set(result.flags(), false);
  for (Operand& operand : instruction.operands())
    operand.set(operand.flags().without(OperandFlag::LateKill), false);
}

void clear_halves(Instruction& instruction) {
  instruction.valu().opsel = 0;
  instruction.valu().opsel_hi = instruction.format() == Format::Vop3p && !instruction.has(Trait::Mix) ? 0b111 : 0;
}

void clear_cache_policy(Instruction& instruction) {
  MemoryFields& memory = instruction.memory();
  memory.flags.set({MemoryFlag::Slc, MemoryFlag::Dlc, MemoryFlag::Swizzled, MemoryFlag::Nv}, false);
  memory.cache_scope = CacheScope::ComputeUnit;
  if (instruction.has(Trait::Atomic)) return;
  memory.flags.set(MemoryFlag::Glc, false);
  memory.temporal_hint = 0;
}

void clear_hints(Instruction& instruction) {
  // A branch that is rarely taken guards code against an empty exec mask.
  instruction.branch().never_taken = false;
}

constexpr Modifier modifiers[] = {
    {nullptr, clear_flags},
    {&Instruction::is_valu, [](Instruction& each) { each.valu().neg = 0; }},
    {&Instruction::is_valu, [](Instruction& each) { each.valu().abs = 0; }},
    {&Instruction::is_valu, [](Instruction& each) { each.valu().omod = OutputModifier::None; }},
    {&Instruction::is_valu, [](Instruction& each) { each.valu().clamp = false; }},
    {&Instruction::is_valu, [](Instruction& each) { each.valu().force_vop3 = false; }},
    {&Instruction::is_valu, [](Instruction& each) { each.valu().variant = Variant::Plain; }},
    {&Instruction::is_valu, clear_halves},
    {&Instruction::is_memory, [](Instruction& each) { each.memory().offset = 0; }},
    {&Instruction::is_memory, [](Instruction& each) { each.memory().offset1 = 0; }},
    {&Instruction::is_memory, [](Instruction& each) { each.memory().sync = {}; }},
    {&Instruction::is_memory, clear_cache_policy},
    {&Instruction::is_branch, clear_hints},
};

std::vector<Slot> find_modifiers(const Program& program) {
  std::vector<Slot> slots = find_slots(program, [](const Instruction&) { return std::size(modifiers); });
  std::erase_if(slots, [](Slot slot) {
    const auto applies = modifiers[slot.index].applies;
    return applies && !(slot.instruction->*applies)();
  });
  return slots;
}

bool drop_modifiers(Program& program, Chunk chunk, unsigned /*way*/) {
  const std::vector<Slot> slots = find_modifiers(program);
  for (const auto [instruction, row] : chunk.of(slots))
    modifiers[row].clear(*instruction);
  return true;
}

// ---- Directives ----

bool has_any(const Program& program, bool (*is_wanted)(const Instruction*)) {
  return std::ranges::any_of(program.blocks,
                             [&](const Block& block) { return std::ranges::any_of(block.instructions, is_wanted); });
}

void clear_stage(Program& program) {
  const auto needs_stage = [](const Instruction* each) {
    return each->format() == Format::Export || each->has_attribute();
  };
  if (has_any(program, needs_stage)) return;
  program.info.software_stages = SoftwareStage::Compute;
  program.info.hardware_stage = HardwareStage::Compute;
}

void clear_lds(Program& program) {
  if (!has_any(program, [](const Instruction* each) { return each->format() == Format::Ds; }))
    program.info.lds_bytes = 0;
}

/// Spill slots follow the shader's own scratch memory, and must not come to lie in it.
void clear_scratch(Program& program) {
  if (!has_any(program, [](const Instruction* each) { return each->sync().storage.has(Storage::Scratch); }))
    program.info.scratch_bytes = 0;
}

void clear_constant_data(Program& program) {
  const auto finds_data = [](const Instruction* each) { return each->name().starts_with("p_constaddr"); };
  if (!has_any(program, finds_data)) program.constant_data.clear();
}

constexpr void (*directives[])(Program&) = {
    clear_stage,
    clear_lds,
    clear_scratch,
    clear_constant_data,
    [](Program& program) { std::ranges::fill(program.info.workgroup, 0); },
    [](Program& program) { program.info.float_mode = {}; },
    [](Program& program) { program.info.max_sgprs = 0; },
    [](Program& program) { program.info.max_vgprs = 0; },
    [](Program& program) { program.info.spilled_sgprs = 0; },
    [](Program& program) { program.info.pixel_inputs = 0; },
    [](Program& program) { program.info.pixel_input_enables = 0; },
    [](Program& program) { program.info.first_shared_vgpr = 0; },
    [](Program& program) { program.info.wgp_mode = false; },
    [](Program& program) { program.info.needs_wqm = false; },
    [](Program& program) { program.info.is_later_part = false; },
};

bool drop_directives(Program& program, Chunk chunk, unsigned /*way*/) {
  for (size_t row = chunk.begin; row < chunk.end; ++row)
    directives[row](program);
  return true;
}

}  // namespace

const Edit remove_results{"arguments", [](const Program& program) { return find_results(program).size(); },
                          drop_results};
const Edit simplify_operands{"operands", [](const Program& program) { return find_operands(program).size(); },
                             replace_operands, 2};
const Edit clear_modifiers{"modifiers", [](const Program& program) { return find_modifiers(program).size(); },
                           drop_modifiers};
const Edit clear_directives{"directives", [](const Program&) { return std::size(directives); }, drop_directives};

}  // namespace aco::reduce
