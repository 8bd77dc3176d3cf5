// Instructions that only bring a condition into scc, where it is already or can be had for less.
#include <algorithm>
#include <utility>

#include "compiler/ir/opcode_set.h"
#include "compiler/opt/postra/rewrites.h"

namespace aco::postra {
namespace {

using enum Opcode;

/// They set scc to whether their result is not zero.
constexpr OpcodeSet tests_own_result{
    s_and_b32,       s_and_b64,       s_or_b32,        s_or_b64,        s_xor_b32,  s_xor_b64,
    s_andn2_b32,     s_andn2_b64,     s_orn2_b32,      s_orn2_b64,      s_nand_b32, s_nand_b64,
    s_nor_b32,       s_nor_b64,       s_xnor_b32,      s_xnor_b64,      s_not_b32,  s_not_b64,
    s_lshl_b32,      s_lshl_b64,      s_lshr_b32,      s_lshr_b64,      s_ashr_i32, s_ashr_i64,
    s_bfe_u32,       s_bfe_i32,       s_bfe_u64,       s_bfe_i64,       s_abs_i32,  s_absdiff_i32,
    s_bcnt0_i32_b32, s_bcnt0_i32_b64, s_bcnt1_i32_b32, s_bcnt1_i32_b64, s_wqm_b32,  s_wqm_b64};

constexpr OpcodeSet selects{s_cselect_b32, s_cselect_b64};
constexpr OpcodeSet branches{p_cbranch_z, p_cbranch_nz};
constexpr RegRange scc_range{reg::scc, 4};

/// The instructions after the cursor up to the last that reads `condition`, a result of the current one. Empty if
/// some reader is elsewhere, or if `inverted` and one cannot take the opposite condition.
std::span<Instruction* const> readers_of(const Cursor& cursor, Definition condition, bool inverted) {
  uint32_t left = cursor.uses_of(Operand(condition));
  const auto rest = cursor.rest();
  for (size_t index = 0; left != 0 && index < std::min<size_t>(rest.size(), search_limit); ++index) {
    const Instruction& next = *rest[index];
    const auto reads = static_cast<uint32_t>(std::ranges::count(next.operands(), condition.temp(), &Operand::temp));
    const bool can_invert = branches.contains(next.opcode()) || (selects.contains(next.opcode()) && reads == 1 &&
                                                                 next.operands().back().temp() == condition.temp());
    if (reads != 0 && inverted && !can_invert) break;
    left -= reads;
    if (left == 0) return rest.first(index + 1);
  }
  return {};
}

/// Has the readers of `old` read `condition`, which is its opposite if `inverted`.
void redirect(Cursor& cursor, std::span<Instruction* const> readers, TempId old, Operand condition, bool inverted) {
  for (Instruction* reader : readers) {
    for (size_t i = 0; i < reader->operands().size(); ++i) {
      if (reader->operand(i).temp() != old) continue;
      cursor.set_operand(*reader, i, condition);
      if (inverted && reader->is_branch())
        reader->set_opcode(reader->is(p_cbranch_z) ? p_cbranch_nz : p_cbranch_z);
      else if (inverted)
        std::swap(reader->operand(0), reader->operand(1));
    }
  }
}

/// A way to read an ALU instruction's scc. If that has no name, it takes one whose definition is about to go.
Operand revive(Definition& scc, TempId spare) {
  if (!scc.is_temp()) scc.set_temp(spare);
  scc.set(DefinitionFlag::Kill, false);
  return Operand(scc);
}

/// Where a value that is zero exactly if some condition is false, or exactly if it is true, was made from scc.
struct Saved {
  Earlier saver;
  size_t slot = 0;
  Operand condition;
  bool inverted = false;
};

Saved find_save(const Cursor& cursor, Operand value) {
  const Earlier saver = cursor.definer_of(value);
  if (!saver) return {};
  if (saver->is(p_parallelcopy)) {
    const auto results = saver->definitions();
    const auto slot =
        static_cast<size_t>(std::ranges::find(results, value.temp(), &Definition::temp) - results.begin());
    return saver->operand(slot).reg() == reg::scc ? Saved{saver, slot, saver->operand(slot)} : Saved();
  }
  if (!selects.contains(saver->opcode()) || saver->operands().size() != 3) return {};
  const Operand if_set = saver->operand(0);
  const Operand if_clear = saver->operand(1);
  if (!if_set.is_constant() || !if_clear.is_constant() || (if_set.bits64() == 0) == (if_clear.bits64() == 0)) return {};
  return {saver, 0, saver->operand(2), if_set.bits64() == 0};
}

/// The current instruction sets `condition` to whether `value` is not zero, or with `inverted`, is zero. Points the
/// readers at an equivalent that scc still holds, and returns whether it did.
bool reuse_scc(Cursor& cursor, Operand value, Definition condition, bool inverted) {
  const Earlier definer = cursor.definer_of(value);
  if (!definer || !cursor.is_intact(scc_range, definer)) return false;
  const Saved saved = find_save(cursor, value);
  const bool is_saved = saved.saver && saved.condition.is_temp() && !saved.saver->writes(scc_range);
  if (!is_saved && (!tests_own_result.contains(definer->opcode()) || value.reg() == reg::scc)) return false;
  inverted ^= saved.inverted;
  const auto readers = readers_of(cursor, condition, inverted);
  if (readers.empty() || !cursor.allow(is_saved ? "scc-still-set" : "scc-from-alu")) return false;
  const Operand held = is_saved ? saved.condition : revive(definer->definition(1), condition.temp());
  redirect(cursor, readers, condition.temp(), held, inverted);
  if (is_saved && cursor.is_used_once(value)) cursor.remove_copy(saved.saver, saved.slot);
  return true;
}

/// Likewise, but moves the instruction that computes `value` here, for its scc.
bool sink_definer(Cursor& cursor, Operand value, Definition condition, bool inverted) {
  const Earlier definer = cursor.definer_of(value);
  if (!definer || !tests_own_result.contains(definer->opcode()) || value.reg() == reg::scc) return false;
  if (!cursor.is_used_once(value) || !cursor.is_unused(definer->definition(1)) || !cursor.can_sink(definer))
    return false;
  const auto readers = readers_of(cursor, condition, inverted);
  if (readers.empty() || !cursor.allow("sink-for-scc")) return false;
  redirect(cursor, readers, condition.temp(), Operand(condition), inverted);
  cursor.remove(definer);
  definer->definition(1) = condition;
  cursor.replace_current(*definer);
  return true;
}

/// Likewise, but moves here the comparison that `value` was saved from.
bool sink_comparison(Cursor& cursor, Operand value, Definition condition, bool inverted) {
  const Saved saved = find_save(cursor, value);
  const Earlier comparison = cursor.definer_of(saved.condition);
  if (!comparison || comparison->format() != Format::Sopc || !cursor.is_used_once(value)) return false;
  if (!cursor.can_sink(comparison) || comparison->reads(scc_range)) return false;
  const Opcode opcode = inverted != saved.inverted ? comparison->info().inverted : comparison->opcode();
  if (opcode == none || !is_available(opcode, cursor.target().chip()) || !cursor.allow("compare-again")) return false;
  cursor.replace_current(cursor.make(opcode, {condition}, {comparison->operand(0), comparison->operand(1)}));
  cursor.remove_copy(saved.saver, saved.slot);
  if (cursor.is_unused(comparison->definition())) cursor.remove(comparison);
  return true;
}

/// Returns whether the current instruction, which only tests `value`, is gone.
bool replace_test(Cursor& cursor, Operand value, Definition condition, bool inverted) {
  if (!condition.is_temp()) return false;
  if (!reuse_scc(cursor, value, condition, inverted))
    return sink_definer(cursor, value, condition, inverted) || sink_comparison(cursor, value, condition, inverted);
  cursor.remove_current();
  return true;
}

/// Whether the mask has no bit outside the present exec, as comparisons and some logic on them have not.
bool is_within_exec(const Cursor& cursor, Operand mask, unsigned depth = 3) {
  if (cursor.is_exec(mask)) return true;
  const Earlier definer = cursor.definer_of(mask);
  if (!definer || depth == 0 || mask.reg() == reg::scc) return false;
  if (definer->writes_exec() || !cursor.is_intact(cursor.exec().range(), definer)) return false;
  if (definer->format() == Format::Vopc) return !definer->valu().is_dpp();
  const auto source_is = [&](size_t index) { return is_within_exec(cursor, definer->operand(index), depth - 1); };
  switch (definer->opcode()) {
  case s_and_b32:
  case s_and_b64: return source_is(0) || source_is(1);
  case s_andn2_b32:
  case s_andn2_b64: return source_is(0);
  case s_or_b32:
  case s_or_b64:
  case s_xor_b32:
  case s_xor_b64: return source_is(0) && source_is(1);
  default: return false;
  }
}

void branch_on_vcc(Cursor& cursor, Operand mask, Definition condition) {
  // Where SMEM spoils vccz, refreshing it costs as much as the test.
  if (mask.reg() != reg::vcc || cursor.target().has(Feature::SmemCorruptsVccz)) return;
  const auto readers = readers_of(cursor, condition, false);
  if (readers.empty() || !branches.contains(readers.back()->opcode()) || !cursor.is_used_once(Operand(condition)))
    return;
  const auto may_write_vcc = [&](const Instruction* each) {
    return each->writes(mask.range()) || (each->is(p_logical_end) && cursor.gets_phi_copies(cursor.block()));
  };
  if (std::ranges::any_of(readers, may_write_vcc) || !cursor.allow("branch-on-vcc")) return;
  cursor.set_operand(*readers.back(), 0, mask);
  cursor.remove_current();
}

}  // namespace

void simplify_zero_test(Cursor& cursor) {
  const Instruction& test = cursor.current();
  const size_t zero = test.operand(0).is_constant(0) ? 0 : 1;
  if (!test.operand(zero).is_constant() || test.operand(zero).bits64() != 0) return;
  const bool inverted = test.is(s_cmp_eq_i32) || test.is(s_cmp_eq_u32) || test.is(s_cmp_eq_u64);
  replace_test(cursor, test.operand(1 - zero), test.definition(), inverted);
}

void simplify_mask_test(Cursor& cursor) {
  const Instruction& test = cursor.current();
  const size_t lanes = cursor.is_exec(test.operand(0)) ? 0 : 1;
  const Operand mask = test.operand(1 - lanes);
  if (!cursor.is_exec(test.operand(lanes)) || !mask.is_temp() || !cursor.is_unused(test.definition(0))) return;
  const Definition condition = test.definition(1);
  if (!condition.is_temp() || !is_within_exec(cursor, mask)) return;
  if (!replace_test(cursor, mask, condition, false)) branch_on_vcc(cursor, mask, condition);
}

void simplify_scc_restore(Cursor& cursor) {
  const Instruction& copy = cursor.current();
  const auto results = copy.definitions();
  const auto slot = static_cast<size_t>(std::ranges::find(results, reg::scc, &Definition::reg) - results.begin());
  if (slot == results.size() || !results[slot].is_temp() || !copy.operand(slot).is_temp()) return;
  if (results.size() == 1)
    replace_test(cursor, copy.operand(0), results[0], false);
  else if (reuse_scc(cursor, copy.operand(slot), results[slot], false))
    cursor.remove_copy_from_current(slot);
}

}  // namespace aco::postra
