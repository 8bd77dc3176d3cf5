#include "printer/liveness_printer.h"

#include <algorithm>
#include <vector>

#include "compiler/analysis/liveness.h"
#include "compiler/ir/names.h"
#include "compiler/verify/verify.h"
#include "printer/ir_printer.h"

namespace aco {
namespace {

std::string spell_demand(RegisterDemand demand) { return fmt::format("s:{} v:{}", demand.sgprs, demand.vgprs); }

/// Analyses a copy, since the analysis marks the instructions.
class LivenessComments final : public Commentator {
public:
  LivenessComments(const Program& original, Program& copy, Arena& arena)
      : program_(copy), liveness_(copy, arena), late_reads_(copy.blocks.size()) {
    for (Block& block : copy.blocks)
      for (size_t i = 0; i < block.instructions.size(); ++i)
        late_reads_[block.id.index()].push_back(
            take_late_marks(*block.instructions[i], *original.blocks[block.id].instructions[i]));
  }

  void comment_on_program(std::string& text) const override {
    text += fmt::format("; max demand: {}\n", spell_demand(liveness_.max_demand()));
  }

  void comment_on_block(std::string& text, const Block& block) const override {
    text += fmt::format("; demand in: {}, max: {}\n", spell_demand(liveness_.demand_in(block.id)),
                        spell_demand(liveness_.max_demand(block.id)));
    list_live_in(text, "; logical live-in:", liveness_.live_in(block.id, Cfg::Logical));
    list_live_in(text, "; linear live-in:", liveness_.live_in(block.id, Cfg::Linear));
  }

  std::string comment_on_instruction(const Block& block, size_t index) const override {
    const std::string& late = late_reads_[block.id.index()][index];
    return spell_demand(liveness_.demands(block.id)[index]) + (late.empty() ? "" : " late:") + late;
  }

private:
  /// A printed `(latekill)` would be a constraint on later passes, so those that the analysis added become a list.
  std::string take_late_marks(Instruction& marked, const Instruction& original) const {
    std::string names;
    for (size_t i = 0; i < marked.operands().size(); ++i) {
      Operand& operand = marked.operands()[i];
      if (!operand.has(OperandFlag::LateKill) || original.operand(i).has(OperandFlag::LateKill)) continue;
      operand.set(OperandFlag::LateKill, false);
      if (operand.has(OperandFlag::Kill)) append_name(names += ' ', program_, operand.temp());
    }
    return names;
  }

  void list_live_in(std::string& text, std::string_view title, std::span<const TempId> live) const {
    if (live.empty()) return;
    std::vector<TempId> values(live.begin(), live.end());
    // Numbers first, in their order; then names, in theirs.
    std::ranges::sort(values, {}, [&](TempId value) { return std::pair(program_.name_of(value), value); });
    text += title;
    for (const TempId value : values)
      append_name(text += ' ', program_, value);
    text += '\n';
  }

  const Program& program_;
  Liveness liveness_;
  /// For each instruction of each block.
  std::vector<std::vector<std::string>> late_reads_;
};

}  // namespace

void print_with_liveness(std::string& text, const Program& program) {
  if (program.form == Form::Input || program.form > Form::Allocated) return print_program(text, program);
  Program copy = program.clone();
  Arena arena;
  Diagnostics faults;
  PassContext context{faults, arena};
  verify_structure(copy, context);
  if (faults.has_errors()) return print_program(text += "; no liveness: the program's structure is unsound\n", program);
  const LivenessComments comments(program, copy, arena);
  print_program(text, copy, &comments);
}

}  // namespace aco
