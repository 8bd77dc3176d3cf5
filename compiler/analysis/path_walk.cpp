#include "compiler/analysis/path_walk.h"

#include "compiler/ir/builder.h"

namespace aco {

CodeMap::CodeMap(const Program& program, Arena& scratch) : targets_(scratch, program.blocks.size()) {
  constexpr Flags<Format, uint32_t> control_formats = {Format::PseudoBranch, Format::Sop1, Format::Sopk, Format::Sopp};
  Flags<Format, uint32_t> formats;
  bool contains_dpp = false;
  for (const Block& block : program.blocks) {
    for (const Instruction* instruction : block.instructions) {
      const Format format = instruction->format();
      formats |= format;
      if (is_valu(format))
        contains_dpp |= instruction->valu().is_dpp();
      else if (control_formats.has(format))
        note_control(*instruction);
    }
    if (block.is(BlockKind::Resume)) targets_[block.id] = 1;
    leaves_part_ |= falls_out_of_part(program, block);
  }
  formats_ = formats;
  contains_dpp_ = contains_dpp;
}

inline void CodeMap::note_control(const Instruction& instruction) {
  leaves_part_ |= aco::leaves_part(instruction);
  if (!instruction.is_branch()) return;
  branches_on_vcc_ |= instruction.is(Opcode::s_cbranch_vccz) || instruction.is(Opcode::s_cbranch_vccnz);
  for (BlockId destination : instruction.branch().targets)
    if (destination) targets_[destination] = 1;
}

void EditPlan::add(Edit edit) {
  if (edits_.empty()) edits_.reserve(32);
  edits_.push_back(edit);
  const auto order = [](const Edit& each) { return 2 * uint64_t{each.position} + each.removes; };
  // Edits arrive nearly in order.
  for (size_t i = current_->end++; i > current_->begin && order(edits_[i - 1]) > order(edit); --i)
    std::swap(edits_[i - 1], edits_[i]);
}

void EditPlan::apply() {
  if (edits_.empty()) return;
  BlockRewriter rewriter(program_, scratch_);
  InstructionList& edited = rewriter.list();
  for (Block& block : program_.blocks) {
    const Range range = ranges_[block.id];
    if (range.begin == range.end) continue;
    const auto original = block.instructions.begin();
    uint32_t copied = 0;
    for (const Edit& edit : std::span(edits_).subspan(range.begin, range.end - range.begin)) {
      if (copied < edit.position) {
        edited.insert(edited.end(), original + copied, original + edit.position);
        copied = edit.position;
      }
      if (edit.inserted) edited.push_back(edit.inserted);
      if (edit.removes) copied = edit.position + 1;
    }
    edited.insert(edited.end(), original + copied, block.instructions.end());
    rewriter.commit(block);
  }
}

}  // namespace aco
