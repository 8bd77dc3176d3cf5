#include "compiler/ir/instruction.h"

#include <algorithm>
#include <cstring>
#include <memory>

namespace aco {
namespace {

size_t size_with_slots(size_t slots) { return sizeof(Instruction) + slots * sizeof(Operand); }

/// Whether a pseudo-instruction works on VGPRs, and so in the active lanes only.
bool moves_lanes(const Instruction& instruction) {
  switch (instruction.opcode()) {
  case Opcode::p_spill:
  case Opcode::p_reload:
  case Opcode::p_end_linear_vgpr:
  case Opcode::p_startpgm:
  case Opcode::p_logical_start:
  case Opcode::p_logical_end:
  case Opcode::p_end_wqm:
  case Opcode::p_debug_info:
  case Opcode::p_init_scratch:
  case Opcode::p_constaddr:
  case Opcode::p_barrier: return false;
  case Opcode::p_start_linear_vgpr: return !instruction.operands().empty();
  case Opcode::p_parallelcopy:
  case Opcode::p_create_vector:
  case Opcode::p_extract_vector:
  case Opcode::p_split_vector:
  case Opcode::p_extract:
  case Opcode::p_insert:
  case Opcode::p_phi:
  case Opcode::p_linear_phi: return std::ranges::any_of(instruction.definitions(), &Definition::is_vgpr);
  default: return !instruction.is_branch();
  }
}

/// `null` stands for a value of any size, but takes no registers: a pair in it does not reach exec, which comes next.
template <typename Value>
bool touches(Value value, RegRange range) {
  return value.has_reg() && value.reg() != reg::null && value.range().overlaps(range);
}

}  // namespace

Instruction::Instruction(Opcode opcode, size_t definitions, size_t operands, uint32_t line)
    : opcode_(opcode),
      format_(info_of(opcode).format),
      operand_count_(static_cast<uint16_t>(operands)),
      definition_count_(static_cast<uint16_t>(definitions)),
      line_(line),
      memory_() {
  if (format_ == Format::Pseudo) return;
  if (is_valu()) {
    std::construct_at(&valu_);
    // Packed math takes the high halves for the high result unless told otherwise.
    if (format_ == Format::Vop3p && !has(Trait::Mix)) valu_.opsel_hi = 0b111;
  } else if (is_branch()) {
    std::construct_at(&branch_);
  } else if (is_salu()) {
    std::construct_at(&salu_);
  } else if (has_attribute()) {
    std::construct_at(&attribute_);
  } else if (format_ == Format::Mimg) {
    memory_.dmask = 0xf;
  } else if (format_ == Format::Export) {
    std::construct_at(&exported_);
  } else if (format_ == Format::PseudoBarrier) {
    std::construct_at(&barrier_);
  } else if (format_ == Format::PseudoReduction) {
    std::construct_at(&reduction_);
  }
}

Instruction& Instruction::create(Arena& arena, Opcode opcode, size_t definitions, size_t operands, uint32_t line) {
  assert(definitions <= max_slots && operands <= max_slots);
  void* memory = arena.allocate(size_with_slots(definitions + operands), alignof(Instruction));
  auto* instruction = new (memory) Instruction(opcode, definitions, operands, line);
  std::uninitialized_default_construct_n(instruction->operands().data(), operands);
  std::uninitialized_default_construct_n(instruction->definitions().data(), definitions);
  return *instruction;
}

Instruction& Instruction::clone(Arena& arena) const {
  void* memory = arena.allocate(size_with_slots(definition_count_ + operand_count_), alignof(Instruction));
  auto* copy = new (memory) Instruction(*this);
  std::ranges::uninitialized_copy(operands(), copy->operands());
  std::ranges::uninitialized_copy(definitions(), copy->definitions());
  return *copy;
}

void Instruction::remove_operand(size_t index) {
  Operand* gap = operands().data() + index;
  const size_t later_slots = operand_count_ - index - 1 + definition_count_;
  std::memmove(gap, gap + 1, later_slots * sizeof(Operand));
  --operand_count_;
}

void Instruction::remove_definition(size_t index) {
  std::ranges::copy(definitions().subspan(index + 1), definitions().data() + index);
  --definition_count_;
}

MemorySync Instruction::sync() const {
  if (is_memory()) return memory_.sync;
  if (format_ == Format::PseudoBarrier) return barrier_.sync;
  if (format_ == Format::LdsDir) return attribute_.sync;
  return {};
}

bool Instruction::reads(RegRange range) const {
  return std::ranges::any_of(operands(), [&](Operand op) { return touches(op, range); });
}

bool Instruction::writes(RegRange range) const {
  return std::ranges::any_of(definitions(), [&](Definition def) { return touches(def, range); });
}

bool Instruction::depends_on_exec() const {
  if (is(Opcode::s_cbranch_execz) || is(Opcode::s_cbranch_execnz)) return true;
  const bool is_scalar = is_salu() || format_ == Format::Smem;
  const bool per_lane = is_pseudo() ? moves_lanes(*this) : !is_scalar && !has(Trait::IgnoresExec);
  return per_lane || reads({reg::exec, 8});
}

}  // namespace aco
