#include "compiler/wave/exec/mask_builder.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/edges.h"

namespace aco {
namespace {

using enum Opcode;

Opcode opcode_of(MaskOp op, const Target& target) {
  switch (op) {
  case MaskOp::And: return for_lane_mask(target, s_and_b64, s_and_b32);
  case MaskOp::AndNot: return for_lane_mask(target, s_andn2_b64, s_andn2_b32);
  case MaskOp::WholeQuads: break;
  }
  return for_lane_mask(target, s_wqm_b64, s_wqm_b32);
}

}  // namespace

MaskBuilder::MaskBuilder(Program& program, Arena& scratch)
    : BlockRewriter(program, scratch),
      scratch_(scratch),
      lane_mask_(program.lane_mask()),
      first_temp_(program.temp_count()),
      values_(scratch),
      needed_(scratch) {}

MaskBuilder::Value* MaskBuilder::find(TempId temp) {
  return temp && temp.index() >= first_temp_ && temp.index() - first_temp_ < values_.size()
             ? &values_[temp.index() - first_temp_]
             : nullptr;
}

Definition MaskBuilder::add_temp(RegClass reg_class, PhysReg reg) {
  const TempId temp = program().add_temp(reg_class);
  values_.resize(temp.index() + 1 - first_temp_);
  return {temp, reg_class, reg};
}

Instruction& MaskBuilder::record(Instruction& instruction) {
  bool is_needed = false;
  for (const Definition result : instruction.definitions()) {
    if (Value* value = find(result.temp())) {
      value->definition = &instruction;
      value->block = block_;
    } else {
      is_needed = true;
    }
  }
  if (is_needed) needed_.push_back(&instruction);
  return instruction;
}

// ---- Arithmetic ----

MaskBuilder::Result MaskBuilder::compute_into(Definition result, MaskOp op, Operand first, Operand second) {
  const Definition any = add_temp(rc::s1, reg::scc);
  const Opcode opcode = opcode_of(op, target());
  record(op == MaskOp::WholeQuads ? emit(opcode, {result, any}, {first})
                                  : emit(opcode, {result, any}, {first, second}));
  return {Operand(result), Operand(any)};
}

MaskBuilder::Result MaskBuilder::compute(MaskOp op, Operand first, Operand second) {
  return compute_into(add_temp(lane_mask_), op, first, second);
}

MaskBuilder::Result MaskBuilder::set_exec(MaskOp op, Operand first, Operand second) {
  return compute_into({reg::exec, lane_mask_}, op, first, second);
}

void MaskBuilder::set_exec(Operand mask) { emit_needed(p_parallelcopy, {{reg::exec, lane_mask_}}, {mask}); }

Operand MaskBuilder::save_exec() {
  return Operand(record(emit(p_parallelcopy, {add_temp(lane_mask_)}, {exec()})).definition());
}

Operand MaskBuilder::save_exec_at_end(Block& block) {
  const BlockId current = std::exchange(block_, block.id);
  const Operand saved = save_exec();
  block_ = current;
  block.instructions.insert(block.instructions.end() - (pseudo_branch_of(block) ? 1 : 0), list().back());
  list().pop_back();
  return saved;
}

Operand MaskBuilder::save_and_narrow_exec(Operand mask) {
  const Definition saved = add_temp(lane_mask_);
  record(emit(for_lane_mask(target(), s_and_saveexec_b64, s_and_saveexec_b32),
              {saved, add_temp(rc::s1, reg::scc), {reg::exec, lane_mask_}}, {mask, exec()}));
  return Operand(saved);
}

Instruction& MaskBuilder::emit_needed(Opcode opcode, std::initializer_list<Definition> results,
                                      std::initializer_list<Operand> operands) {
  needed_.push_back(&emit(opcode, results, operands));
  return *needed_.back();
}

// ---- Phis ----

Instruction& MaskBuilder::emit_phi(size_t operands) {
  Instruction& phi = emit_blank(p_linear_phi, 1, operands);
  phi.definition() = add_temp(lane_mask_);
  return record(phi);
}

void MaskBuilder::complete_phi(const Instruction& phi) {
  const Operand itself(phi.definition());
  Operand only;
  for (const Operand operand : phi.operands()) {
    if (is_same(operand, itself)) continue;
    if (!only.is_undefined() && !is_same(operand, only)) return;
    only = resolve(operand);
  }
  values_[itself.temp().index() - first_temp_].replacement = only;
}

Operand MaskBuilder::resolve(Operand mask) {
  const auto replaced = [&](Operand operand) {
    Value* value = find(operand.temp());
    return value && !value->replacement.is_undefined() ? value : nullptr;
  };
  Operand last = mask;
  while (const Value* value = replaced(last))
    last = value->replacement;
  // Nested loops make chains as long as they are deep.
  while (Value* value = replaced(mask))
    mask = std::exchange(value->replacement, last);
  return last;
}

bool MaskBuilder::is_same(Operand first, Operand second) {
  if (first.is_undefined() || second.is_undefined()) return false;
  first = resolve(first);
  second = resolve(second);
  return first.is_constant() ? second.is_constant(first.bits()) : first.is_temp() && first.temp() == second.temp();
}

// ---- Removing what nothing needs ----

void MaskBuilder::mark_needed() {
  while (!needed_.empty()) {
    Instruction& instruction = *needed_.back();
    needed_.pop_back();
    for (Operand& operand : instruction.operands()) {
      if (!find(operand.temp())) continue;
      operand = resolve(operand);
      Value* value = find(operand.temp());
      if (value && !std::exchange(value->is_needed, true)) needed_.push_back(value->definition);
    }
  }
}

bool MaskBuilder::is_needless(const Instruction& instruction) {
  return !instruction.definitions().empty() && std::ranges::all_of(instruction.definitions(), [&](Definition result) {
    const Value* value = find(result.temp());
    return value && value->definition && !value->is_needed;
  });
}

void MaskBuilder::finish() {
  if (values_.empty()) return;
  mark_needed();
  IdTable<BlockId, bool> is_swept(scratch_, program().blocks.size());
  for (const Value& value : values_) {
    if (value.is_needed || !value.definition) continue;
    Instruction& instruction = *value.definition;
    if (instruction.definitions().size() == 3 && find(instruction.definition().temp()) == &value) {
      // s_and_saveexec with no use for the saved mask.
      instruction.definition(0) = instruction.definition(2);
      instruction.remove_definition(2);
      instruction.set_opcode(opcode_of(MaskOp::And, target()));
    } else if (!is_swept[value.block] && is_needless(instruction)) {
      is_swept[value.block] = true;
      erase_if(program().blocks[value.block].instructions, [&](const Instruction* each) { return is_needless(*each); });
    }
  }
}

}  // namespace aco
