// Instructions that compute a mask, or save exec, merged with the write of exec that follows them.
#include <algorithm>
#include <string>

#include "compiler/opt/postra/rewrites.h"

namespace aco::postra {
namespace {

using enum Opcode;

struct MaskOpcode {
  Opcode wave64;
  Opcode wave32;

  Opcode on(const Target& target) const { return for_lane_mask(target, wave64, wave32); }
};

constexpr MaskOpcode mask_and{s_and_b64, s_and_b32};
constexpr MaskOpcode mask_andn2{s_andn2_b64, s_andn2_b32};
constexpr MaskOpcode mask_not{s_not_b64, s_not_b32};
constexpr MaskOpcode and_saveexec{s_and_saveexec_b64, s_and_saveexec_b32};
constexpr MaskOpcode andn1_saveexec{s_andn1_saveexec_b64, s_andn1_saveexec_b32};

/// Logic on exec and a mask, and the opcodes that put its result into exec while they return the old or the new exec.
struct ExecLogic {
  MaskOpcode plain;
  uint8_t exec_operand;
  MaskOpcode returning_old;
  MaskOpcode returning_new{none, none};
};

constexpr ExecLogic exec_logic[] = {
    {mask_and, 0, and_saveexec},
    {mask_and, 1, and_saveexec},
    {{s_or_b64, s_or_b32}, 0, {s_or_saveexec_b64, s_or_saveexec_b32}},
    {{s_or_b64, s_or_b32}, 1, {s_or_saveexec_b64, s_or_saveexec_b32}},
    {{s_xor_b64, s_xor_b32}, 0, {s_xor_saveexec_b64, s_xor_saveexec_b32}},
    {{s_xor_b64, s_xor_b32}, 1, {s_xor_saveexec_b64, s_xor_saveexec_b32}},
    {mask_andn2, 0, andn1_saveexec, {s_andn1_wrexec_b64, s_andn1_wrexec_b32}},
    {mask_andn2, 1, {s_andn2_saveexec_b64, s_andn2_saveexec_b32}, {s_andn2_wrexec_b64, s_andn2_wrexec_b32}},
};

const ExecLogic* find_exec_logic(const Cursor& cursor, const Instruction& instruction) {
  const auto* row = std::ranges::find_if(exec_logic, [&](const ExecLogic& each) {
    return instruction.is(each.plain.on(cursor.target())) && cursor.is_exec(instruction.operand(each.exec_operand));
  });
  return row == std::end(exec_logic) ? nullptr : row;
}

bool exists(Opcode opcode, const Target& target) { return opcode != none && is_available(opcode, target.chip()); }

/// Whether the result is all of exec, under no name.
bool is_plain_exec(const Cursor& cursor, Definition result) {
  return !result.is_temp() && cursor.is_exec(Operand(result));
}

// ---- Comparisons ----

/// A comparison that can write exec in place of the current instruction.
class Narrowing {
public:
  /// exec is to keep the lanes of `mask`, or with `inverted`, the others.
  Narrowing(Cursor& cursor, Operand mask, bool inverted)
      : cursor_(cursor),
        comparison_(cursor.definer_of(mask)),
        keeps_mask_(!cursor.target().has(Feature::CmpxWritesExecOnly)) {
    // On gfx10.1 it would first have to wait until other units have read exec, which costs what it saves.
    if (cursor.target().level() == Level::Gfx10) return;
    if (!comparison_ || comparison_->format() != Format::Vopc || comparison_->writes_exec()) return;
    if (comparison_->valu().variant != Variant::Plain || comparison_->reads({reg::exec, 8})) return;
    const bool has_other_uses = !cursor.is_used_once(mask);
    if (has_other_uses && (inverted || !keeps_mask_)) return;
    sinks_ = !has_other_uses && cursor.can_sink(comparison_);
    if (!sinks_ && cursor.is_exec_used_after(comparison_)) return;
    const Opcode plain = inverted ? comparison_->info().inverted : comparison_->opcode();
    if (plain == none) return;
    const std::string_view test = name_of(plain).substr(std::string_view("v_cmp").size());
    opcode_ = find_opcode(std::string("v_cmpx").append(test)).value_or(none);
  }

  bool is_possible() const { return exists(opcode_, cursor_.target()); }

  /// Whether a write of `range` can come directly before it.
  bool can_follow_write_of(RegRange range) const {
    return sinks_ && !comparison_->reads(range) && !(keeps_mask_ && comparison_->writes(range));
  }

  void apply() const {
    const Operand first = comparison_->operand(0);
    const Operand second = comparison_->operand(1);
    Instruction& merged = keeps_mask_
                              ? cursor_.make(opcode_, {comparison_->definition(), cursor_.exec()}, {first, second})
                              : cursor_.make(opcode_, {cursor_.exec()}, {first, second});
    merged.valu() = comparison_->valu();
    if (sinks_) {
      cursor_.remove(comparison_);
      cursor_.replace_current(merged);
    } else {
      cursor_.replace_with_exec_write(comparison_, merged);
      cursor_.remove_current();
    }
  }

private:
  Cursor& cursor_;
  Earlier comparison_;
  Opcode opcode_ = none;
  bool keeps_mask_;
  bool sinks_ = false;
};

/// The current instruction has just set scc to whether any lane is left. Returns the only reader of that, if it is the
/// next to act and may as well test exec.
Instruction* find_test_for_lanes(const Cursor& cursor, Definition scc) {
  if (!cursor.is_used_once(Operand(scc))) return nullptr;
  const Block* block = &cursor.block();
  auto rest = cursor.rest();
  for (uint32_t step = 0; step < search_limit && !rest.empty(); ++step) {
    Instruction& next = *rest.front();
    rest = rest.subspan(1);
    if (next.is(p_branch)) {
      block = &cursor.program().blocks[next.branch().targets[0]];
      if (block->id <= cursor.block().id || block->linear_preds.size() != 1) break;
      rest = block->instructions;
    } else if (!next.is(p_logical_start) && !next.is(p_logical_end)) {
      // A p_cbranch_z on exec is a mere skip, which may be dropped; and lanes part where a branch tests exec.
      const bool can_test_exec =
          next.is(p_exit_early_if_not) || (next.is(p_cbranch_nz) && block->logical_succs.size() < 2);
      return can_test_exec && next.operand(0).temp() == scc.temp() ? &next : nullptr;
    }
  }
  return nullptr;
}

/// The current instruction takes the lanes that are not in `mask`, or with `inverted` are, out of exec.
bool narrow_by_comparison(Cursor& cursor, Operand mask, bool inverted, Definition scc) {
  const Narrowing narrowing(cursor, mask, inverted);
  if (!narrowing.is_possible()) return false;
  Instruction* test = find_test_for_lanes(cursor, scc);
  if ((!test && !cursor.is_unused(scc)) || !cursor.allow("cmpx")) return false;
  if (test) cursor.set_operand(*test, 0, Operand(cursor.exec()));
  narrowing.apply();
  return true;
}

// ---- Scalar results ----

bool is_plain_arithmetic(const Instruction& instruction) {
  const bool is_computed = instruction.format() == Format::Sop2 || instruction.is(s_not_b32) ||
                           instruction.is(s_not_b64) || instruction.is(s_wqm_b32) || instruction.is(s_wqm_b64) ||
                           instruction.is(s_mov_b32) || instruction.is(s_mov_b64);
  const auto slots = instruction.info().operands();
  return is_computed && instruction.info().cost == CostClass::Salu && !instruction.is(p_constaddr_addlo) &&
         !instruction.is(p_resumeaddr_addlo) && slots.size() == instruction.operands().size();
}

/// The current instruction copies `mask` to exec.
void compute_into_exec(Cursor& cursor, Operand mask) {
  const Earlier definer = cursor.definer_of(mask);
  if (!definer || !is_plain_arithmetic(*definer) || definer->definition().temp() != mask.temp()) return;
  if (!cursor.is_used_once(mask)) {
    const ExecLogic* logic = find_exec_logic(cursor, *definer);
    const Opcode opcode = logic ? logic->returning_new.on(cursor.target()) : none;
    if (!exists(opcode, cursor.target()) || cursor.is_exec_used_after(definer) || !cursor.allow("wrexec")) return;
    cursor.replace_with_exec_write(definer,
                                   cursor.make(opcode, {definer->definition(0), definer->definition(1), cursor.exec()},
                                               {definer->operand(1 - logic->exec_operand), Operand(cursor.exec())}));
    return cursor.remove_current();
  }

  const bool spares_scc =
      definer->definitions().size() == 1 || (cursor.is_unused(definer->definition(1)) && cursor.is_scc_free());
  const bool sinks = spares_scc && cursor.can_sink(definer);
  if ((!sinks && cursor.is_exec_used_after(definer)) || !cursor.allow("result-into-exec")) return;
  definer->definition() = cursor.exec();
  if (sinks) {
    cursor.remove(definer);
    cursor.replace_current(*definer);
  } else {
    cursor.replace_with_exec_write(definer, *definer);
    cursor.remove_current();
  }
}

/// The current instruction is `logic` into exec. Takes in a copy of exec that stands directly before it.
void absorb_save(Cursor& cursor, const ExecLogic& logic) {
  const Earlier save = cursor.previous();
  if (!save || !save->is(p_parallelcopy) || save->operands().size() != 1 || !cursor.is_exec(save->operand(0))) return;
  const Instruction& write = cursor.current();
  const Definition saved = save->definition();
  const Opcode opcode = logic.returning_old.on(cursor.target());
  if (!exists(opcode, cursor.target()) || saved.reg() > reg::vcc_hi || write.reads(saved.range())) return;
  if (!cursor.allow("saveexec")) return;
  cursor.replace_current(cursor.make(opcode, {saved, write.definition(1), cursor.exec()},
                                     {write.operand(1 - logic.exec_operand), Operand(cursor.exec())}));
  cursor.remove(save);
}

// ---- s_and_saveexec ----

/// `if %c { break }` enters its arm only to take the arm's lanes out of the saved mask. If the arm has no code and
/// gets no copies, they can leave exec at once.
bool skip_empty_arm(Cursor& cursor) {
  const Instruction& enter = cursor.current();
  const Operand saved(enter.definition(0));
  if (cursor.rest().size() != 1 || !cursor.rest()[0]->is(p_branch)) return false;
  Block& arm = cursor.program().blocks[cursor.rest()[0]->branch().targets[0]];
  if (arm.id <= cursor.block().id || arm.linear_preds.size() != 1 || cursor.gets_phi_copies(arm)) return false;
  const InstructionList& list = arm.instructions;
  if (list.size() < 3 || !list[0]->is(p_logical_start) || !list[1]->is(p_logical_end)) return false;
  const Instruction& leave = *list[2];
  if (!leave.is(mask_andn2.on(cursor.target())) || !is_plain_exec(cursor, leave.definition())) return false;
  if (!cursor.is_used_once(saved) || leave.operand(0).temp() != saved.temp() || !cursor.is_exec(leave.operand(1)))
    return false;
  if (!cursor.is_unused(enter.definition(1)) || !cursor.allow("empty-arm")) return false;
  cursor.replace_current(
      cursor.make(leave.opcode(), {cursor.exec(), leave.definition(1)}, {Operand(cursor.exec()), enter.operand(0)}));
  cursor.remove_from(arm, 2);
  return true;
}

/// The value in `range` that exec was last set from, if both are still intact.
std::optional<Operand> copy_of_exec_in(const Cursor& cursor, RegRange range) {
  const Earlier restore = cursor.last_writer(reg::exec);
  if (!restore || !restore->is(p_parallelcopy) || restore->operands().size() != 1) return std::nullopt;
  const Operand source = restore->operand(0);
  if (!source.is_temp() || source.range() != range || !cursor.is_intact(range, restore) ||
      !cursor.is_intact(cursor.exec().range(), restore))
    return std::nullopt;
  return source;
}

/// A separate save does not wait for the comparison. It costs nothing if its registers hold exec already, and
/// `ssa-elim` removes it if no restore is left.
bool save_then_compare(Cursor& cursor) {
  const Instruction& write = cursor.current();
  const Definition saved = write.definition(0);
  const Narrowing narrowing(cursor, write.operand(0), false);
  if (!narrowing.is_possible() || !narrowing.can_follow_write_of(saved.range()) ||
      !cursor.is_unused(write.definition(1)))
    return false;
  const std::optional<Operand> copy = copy_of_exec_in(cursor, saved.range());
  if (!cursor.allow("save-and-cmpx")) return false;
  cursor.insert_before_current(cursor.make(p_parallelcopy, {saved}, {copy.value_or(Operand(cursor.exec()))}));
  narrowing.apply();
  return true;
}

void absorb_not(Cursor& cursor) {
  Instruction& write = cursor.current();
  const Earlier inversion = cursor.definer_of(write.operand(0));
  const Opcode opcode = andn1_saveexec.on(cursor.target());
  if (!inversion || !inversion->is(mask_not.on(cursor.target())) || !exists(opcode, cursor.target())) return;
  if (write.operand(0).reg() == reg::scc || !cursor.is_used_once(write.operand(0))) return;
  if (!cursor.is_unused(inversion->definition(1)) || !cursor.can_sink(inversion) || !cursor.allow("andn1-saveexec"))
    return;
  write.set_opcode(opcode);
  cursor.set_operand(write, 0, inversion->operand(0));
  cursor.remove(inversion);
}

}  // namespace

void simplify_exec_copy(Cursor& cursor) {
  const Instruction& copy = cursor.current();
  if (copy.operands().size() != 1 || !is_plain_exec(cursor, copy.definition())) return;
  if (!narrow_by_comparison(cursor, copy.operand(0), false, {reg::scc, rc::s1}))
    compute_into_exec(cursor, copy.operand(0));
}

void simplify_exec_logic(Cursor& cursor) {
  const Instruction& write = cursor.current();
  if (!is_plain_exec(cursor, write.definition())) return;
  const ExecLogic* logic = find_exec_logic(cursor, write);
  if (!logic) return;
  const bool removes = write.is(mask_andn2.on(cursor.target())) && logic->exec_operand == 0;
  const bool narrows = removes || write.is(mask_and.on(cursor.target()));
  if (!narrows || !narrow_by_comparison(cursor, write.operand(1 - logic->exec_operand), removes, write.definition(1)))
    absorb_save(cursor, *logic);
}

void simplify_saveexec(Cursor& cursor) {
  const Instruction& write = cursor.current();
  if (!write.is(and_saveexec.on(cursor.target())) || write.operands().size() != 2) return;
  if (!is_plain_exec(cursor, write.definition(2))) return;
  if (skip_empty_arm(cursor)) return simplify_exec_logic(cursor);
  if (cursor.is_unused(write.definition(0)) &&
      narrow_by_comparison(cursor, write.operand(0), false, write.definition(1)))
    return;
  if (!save_then_compare(cursor)) absorb_not(cursor);
}

}  // namespace aco::postra
