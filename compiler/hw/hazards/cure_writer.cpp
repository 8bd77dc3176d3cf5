#include "compiler/hw/hazards/cure_writer.h"

namespace aco::hazards {
namespace {

constexpr unsigned longest_nop = 7;

// `s_delay_alu` may name a second instruction, by its distance from the first.
constexpr unsigned skip_shift = 4;
constexpr unsigned longest_skip = 5;
unsigned skip_of(const Instruction& delay) { return delay.salu().immediate >> skip_shift & 7; }

}  // namespace

void CureWriter::move_to(uint32_t position) {
  const InstructionList& instructions = block_->instructions;
  position_ = gap_ = position;
  is_gap_untouched_ = true;
  line_ =
      instructions.empty() ? block_->line : instructions[std::min<size_t>(position, instructions.size() - 1)]->line();
  // An announced delay stays with its instruction.
  if (preceding(Opcode::s_delay_alu)) --gap_;
}

Instruction& CureWriter::create(Opcode opcode, std::initializer_list<Definition> definitions,
                                std::initializer_list<Operand> operands) const {
  Instruction& instruction = Instruction::create(program_.arena(), opcode, definitions.size(), operands.size(), line_);
  std::ranges::copy(definitions, instruction.definitions().begin());
  std::ranges::copy(operands, instruction.operands().begin());
  return instruction;
}

Instruction& CureWriter::make(Opcode opcode, unsigned immediate) const {
  Instruction& instruction = create(opcode, {}, {});
  instruction.salu().immediate = static_cast<uint16_t>(immediate);
  return instruction;
}

Instruction& CureWriter::make_filler(const Cure& cure) const {
  const Definition null(reg::null, rc::s1);
  switch (cure.filler) {
  case Filler::VectorMove: {
    const Definition vgpr(PhysReg::vgpr(cure.filler_register), rc::v1);
    return create(Opcode::v_mov_b32, {vgpr}, {Operand(vgpr)});
  }
  case Filler::ScalarRead: {
    const Definition vgpr(PhysReg::vgpr(0), rc::v1);
    const Operand sgpr(PhysReg::sgpr(cure.filler_register), rc::s1);
    return create(Opcode::v_xor3_b32, {vgpr}, {Operand(vgpr), sgpr, sgpr});
  }
  case Filler::MoveToNull: return create(Opcode::s_mov_b32, {null}, {Operand::constant(0)});
  case Filler::StoreCountZero: return create(Opcode::s_waitcnt_vscnt, {}, {Operand(null)});
  default: return create(Opcode::v_nop, {}, {});
  }
}

Instruction& CureWriter::insert(Instruction& instruction) {
  plan_.insert_before(gap_, instruction);
  is_gap_untouched_ = false;
  if (program_.target.has(Feature::DelayAlu)) keep_delay_on_target();
  return instruction;
}

void CureWriter::put_nop_directly_before() {
  gap_ = position_;
  if (!preceding(Opcode::s_nop)) insert(make(Opcode::s_nop, 0));
}

bool CureWriter::strengthen_depctr(uint16_t immediate) {
  if (!preceding(Opcode::s_waitcnt_depctr)) return false;
  edit(gap_ - 1).salu().immediate &= immediate;
  is_gap_untouched_ = false;
  return true;
}

bool CureWriter::lengthen_nop(unsigned states) {
  const Instruction* nop = preceding(Opcode::s_nop);
  if (!nop || nop->salu().immediate + states > longest_nop) return false;
  edit(gap_ - 1).salu().immediate += states;
  is_gap_untouched_ = false;
  return true;
}

const Instruction* CureWriter::wait_in_place(const Instruction& instruction, const Cure& cure) {
  if (instruction.format() != Format::LdsDir) return nullptr;
  const unsigned valus = depctr::va_vdst.read(cure.depctr);
  const bool awaits_sources =
      depctr::vm_vsrc.read(cure.depctr) == 0 && program_.target.has(Feature::LdsDirectWaitsForSources);
  if (valus == depctr::va_vdst.limit() && !awaits_sources) return nullptr;
  Instruction& waiting = edit(position_);
  AttributeFields& fields = waiting.attribute();
  fields.wait_vdst = static_cast<uint8_t>(std::min<unsigned>(fields.wait_vdst, valus));
  if (awaits_sources) fields.wait_vsrc = 0;
  return &waiting;
}

const Instruction* CureWriter::preceding(Opcode opcode) const {
  if (gap_ == 0 || !is_gap_untouched_) return nullptr;
  const Instruction* previous = block_->instructions[gap_ - 1];
  return previous->is(opcode) ? previous : nullptr;
}

Instruction& CureWriter::edit(uint32_t position) {
  Instruction& copy = block_->instructions[position]->clone(program_.arena());
  plan_.replace(position, copy);
  return copy;
}

void CureWriter::keep_delay_on_target() {
  for (uint32_t distance = 2; distance <= std::min(longest_skip + 1, gap_); ++distance) {
    const uint32_t position = gap_ - distance;
    const Instruction& original = *block_->instructions[position];
    if (!original.is(Opcode::s_delay_alu)) continue;
    if (position + 1 + skip_of(original) < gap_) return;
    if (!delay_ || delay_position_ != position) delay_ = &edit(position);
    delay_position_ = position;
    // A hint that can no longer reach its instruction is dropped.
    uint16_t& immediate = delay_->salu().immediate;
    const unsigned skip = skip_of(*delay_);
    immediate = skip == 0 || skip >= longest_skip ? immediate & low_bits(skip_shift) : immediate + (1 << skip_shift);
    return;
  }
}

}  // namespace aco::hazards
