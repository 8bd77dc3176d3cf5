#include "compiler/isel/emitter.h"

namespace aco::isel {

Emitter::Emitter(Program& program, PassContext& context)
    : program_(program), context_(context), flow_(program), open_scopes_(context.scratch), is_open_(context.scratch) {
  open_scope(false);
}

Emitted Emitter::emit_list(Opcode opcode, std::span<const Definition> results, std::span<const Operand> operands) {
  Instruction& instruction = Instruction::create(program_.arena(), opcode, results.size(), operands.size(), line_);
  for (size_t i = 0; i < results.size(); ++i)
    instruction.definition(i) = results[i];
  for (size_t i = 0; i < operands.size(); ++i)
    instruction.operand(i) = operands[i];
  append(instruction);
  return Emitted(instruction);
}

Emitted Emitter::emit_immediate(Opcode opcode, unsigned immediate, std::initializer_list<Definition> results,
                                std::initializer_list<Operand> operands) {
  const Emitted emitted = emit(opcode, results, operands);
  emitted->salu().immediate = static_cast<uint16_t>(immediate);
  return emitted;
}

Emitted Emitter::active_part(Operand mask) {
  return alu(for_mask(Opcode::s_and_b64, Opcode::s_and_b32), {mask, exec()});
}

Operand Emitter::mask_of_bit(Operand bit) {
  if (!bit.is_value()) return constant_mask(bit.is_constant() && bit.bits() != 0);
  return alu(for_mask(Opcode::s_cselect_b64, Opcode::s_cselect_b32), {-1, 0, bit});
}

// ---- Control flow ----

void Emitter::open_scope(bool is_divergent) {
  open_scopes_.push_back({static_cast<ScopeId>(is_open_.size()), is_divergent});
  is_open_.push_back(true);
  divergent_depth_ += is_divergent;
}

bool Emitter::close_scope() {
  const OpenScope scope = open_scopes_.back();
  open_scopes_.pop_back();
  is_open_[scope.id] = false;
  divergent_depth_ -= scope.is_divergent;
  return scope.is_divergent;
}

void Emitter::hint_last_branch(Skipping skipping) {
  BranchFields& branch = program_.blocks[BlockId(program_.blocks.size() - 2)].instructions.back()->branch();
  branch.rarely_taken = skipping != Skipping::Unknown;
  branch.never_taken = skipping == Skipping::Never;
}

void Emitter::begin_divergent_if(Operand mask, Skipping skipping) {
  flow_.begin_if(in_sgprs(mask));
  hint_last_branch(skipping);
  open_scope(true);
}

void Emitter::begin_uniform_if(Operand bit) {
  flow_.begin_if(fixed(bit, reg::scc));
  open_scope(false);
}

void Emitter::begin_else(Skipping skipping) {
  const bool is_divergent = close_scope();
  flow_.begin_else();
  if (is_divergent) hint_last_branch(skipping);
  open_scope(is_divergent);
}

void Emitter::end_if() {
  close_scope();
  flow_.end_if();
}

void Emitter::begin_loop() {
  flow_.begin_loop();
  open_scope(true);
}

void Emitter::end_loop() {
  close_scope();
  [[maybe_unused]] const bool has_exit = flow_.end_loop();
  assert(has_exit);
}

}  // namespace aco::isel
