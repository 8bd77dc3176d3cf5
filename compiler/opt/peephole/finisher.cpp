#include "compiler/opt/peephole/finisher.h"

#include <algorithm>
#include <utility>

#include "compiler/opt/peephole/edge_copies.h"
#include "compiler/opt/peephole/topics.h"

namespace aco::opt {
namespace {

using enum Opcode;

class Finisher {
public:
  Finisher(Editor& editor, Arena& scratch)
      : editor_(editor),
        facts_(editor.facts()),
        program_(facts_.program()),
        kept_(scratch),
        flag_readers_(scratch),
        edge_copies_(scratch) {}

  void run() {
    for (const Block& block : program_.blocks)
      for (const Instruction* phi : loop_phis_of(block))
        note_reads(*phi);
    for (size_t index = program_.blocks.size(); index-- > 0;)
      finish(program_.blocks[BlockId(index)]);
    hoist_edge_copies(editor_, edge_copies_);
  }

private:
  Flags<FinalRead>& reads_of(TempId value) { return facts_[value].final_reads; }
  bool is_read(Definition result) { return result.is_temp() && !reads_of(result.temp()).empty(); }
  void note_reads(const Instruction& instruction) {
    for (const Operand& operand : instruction.operands())
      if (operand.is_temp())
        reads_of(operand.temp()).set(operand.reg() == reg::scc ? FinalRead::InScc : FinalRead::Anywhere);
  }

  void finish(Block& block) {
    facts_.move_to(block.id);
    if (is_empty(block)) return;
    facts_.set_in_logical_part(false);
    kept_.clear();
    for (size_t i = block.instructions.size(); i-- > 0;) {
      Instruction& instruction = *block.instructions[i];
      if (is_marker(instruction)) {
        if (!instruction.is(p_branch)) facts_.set_in_logical_part(instruction.is(p_logical_end));
        kept_.push_back(&instruction);
        continue;
      }
      if (!flag_readers_.empty() && defines_awaited_flag(instruction)) keep_flag();
      if (std::ranges::any_of(instruction.definitions(), [&](Definition result) { return is_read(result); }) ||
          has_side_effects(instruction))
        finish(instruction);
    }
    if (!flag_readers_.empty()) repeat_comparison();
    block.instructions.assign(kept_.rbegin(), kept_.rend());
  }

  void finish(Instruction& original) {
    if (original.is(p_split_vector) && extract_parts(original)) return;
    if (original.is_phi()) note_edge_copies(original);
    Instruction& instruction = select(original);
    const auto operands = instruction.operands();
    const Operand* flag = !operands.empty() && operands.back().is_temp() && operands.back().reg() == reg::scc
                              ? &operands.back()
                              : nullptr;
    if (!flag_readers_.empty() &&
        (instruction.writes({reg::scc, 4}) || (flag && flag->temp() != awaited_flag().temp())))
      repeat_comparison();
    if (flag && can_repeat(*flag)) {
      flag_readers_.push_back(kept_.size());
      for (const Operand operand : operands.first(operands.size() - 1))
        if (operand.is_temp()) reads_of(operand.temp()).set(FinalRead::Anywhere);
    } else {
      note_reads(instruction);
    }
    kept_.push_back(&instruction);
  }

  void note_edge_copies(Instruction& phi) {
    for (uint32_t edge = 0; edge < phi.operands().size(); ++edge) {
      const Operand source = phi.operand(edge);
      const bool is_other_bank = source.is_temp() && source.is_vgpr() != phi.definition().is_vgpr();
      if (source.is_constant() || is_other_bank || (source.is_temp() && !reads_of(source.temp()).empty()))
        edge_copies_.push_back({facts_.block(), &phi, edge});
    }
  }

  Instruction& select(Instruction& instruction) {
    if (instruction.is_pseudo() || (instruction.is_memory() && !instruction.has(Trait::Store))) return instruction;
    editor_.move_to(instruction);
    if (instruction.is_valu()) {
      constexpr Origins foldable{Origin::Constant, Origin::Scalar, Origin::Part, Origin::LaneMove, Origin::Widening};
      if (!editor_.reads(foldable) && !instruction.is(v_cvt_f16_f32)) return instruction;
      facts_.set_region_of(instruction);
      mix_precisions(editor_);
      fold_parts(editor_);
      fold_scalar_sources(editor_);
      if (!fold_lane_move(editor_)) fold_parts_by_sdwa(editor_);
    } else if (instruction.is_salu() && !instruction.definitions().empty()) {
      if (!is_read(instruction.definition()) && narrow_logic(editor_)) prefer_result_to_flag(editor_.current());
      fold_scalar_sources(editor_);
      shorten_comparison(editor_);
    } else if (instruction.is_memory()) {
      fold_parts(editor_);
    }
    return editor_.current();
  }

  /// Both results of logic on conditions are the same, and the one in scc might have to be saved.
  void prefer_result_to_flag(Instruction& logic) {
    const TempId flag = logic.definition(1).temp();
    if (reads_of(flag).has(FinalRead::InScc)) return;
    logic.definition(1).set_temp(logic.definition().temp());
    logic.definition().set_temp(flag);
  }

  /// A split copies every part of a vector that lives on, even those that nothing reads.
  bool extract_parts(Instruction& split) {
    const auto parts = split.definitions();
    const Operand whole = split.operand(0);
    const auto wanted =
        static_cast<size_t>(std::ranges::count_if(parts, [&](Definition part) { return is_read(part); }));
    if (!whole.is_temp() || wanted == parts.size() || reads_of(whole.temp()).empty()) return false;
    unsigned offset = 0;
    for (const Definition part : parts)
      if (std::exchange(offset, offset + part.bytes()) % part.bytes() != 0 && is_read(part)) return false;
    editor_.move_to(split);
    if (!editor_.allow("unused-parts")) return false;
    for (size_t i = parts.size(); i-- > 0;) {
      offset -= parts[i].bytes();
      const Operand element[] = {whole, Operand::constant(offset / parts[i].bytes())};
      if (is_read(parts[i])) kept_.push_back(&editor_.make(p_extract_vector, {parts[i]}, element));
    }
    return true;
  }

  // ---- Comparing again is cheaper than saving and restoring scc ----

  bool can_repeat(Operand flag) const {
    const Instruction* comparison = facts_.look_through(flag);
    return comparison && comparison->format() == Format::Sopc && !has_side_effects(*comparison) &&
           facts_.has_one_float_mode() && std::ranges::all_of(comparison->operands(), [](Operand source) {
             return source.is_constant() || (source.is_temp() && !source.has_reg());
           });
  }
  Operand& flag_of(size_t reader) { return kept_[reader]->operands().back(); }
  Operand awaited_flag() { return flag_of(flag_readers_.front()); }
  bool defines_awaited_flag(const Instruction& instruction) {
    return instruction.format() == Format::Sopc && instruction.definition().temp() == awaited_flag().temp();
  }
  void keep_flag() {
    reads_of(awaited_flag().temp()).set(FinalRead::InScc);
    flag_readers_.clear();
  }

  /// Gives the waiting readers a comparison of their own, before the earliest of them.
  void repeat_comparison() {
    const size_t earliest = flag_readers_.back();
    editor_.move_to(*kept_[earliest]);
    if (!editor_.allow("repeated-comparison")) return keep_flag();
    Instruction& twin = facts_.definer_of(awaited_flag())->clone(program_.arena());
    twin.definition() = facts_.add_temp(rc::s1, reg::scc);
    for (const size_t reader : flag_readers_)
      flag_of(reader).set_temp(twin.definition().temp());
    flag_readers_.clear();
    facts_.trade_reads({}, twin.operands());
    reads_of(twin.definition().temp()).set(FinalRead::InScc);
    Instruction& comparison = select(twin);
    note_reads(comparison);
    kept_.insert(kept_.begin() + static_cast<ptrdiff_t>(earliest) + 1, &comparison);
  }

  Editor& editor_;
  Facts& facts_;
  Program& program_;
  InstructionList kept_;  // The block's finished instructions, last first.
  /// Positions in `kept_` of readers of one comparison, with no write of scc between here and them.
  ArenaVector<size_t> flag_readers_;
  ArenaVector<EdgeCopy> edge_copies_;
};

}  // namespace

void finish(Editor& editor, Arena& scratch) { Finisher(editor, scratch).run(); }

}  // namespace aco::opt
