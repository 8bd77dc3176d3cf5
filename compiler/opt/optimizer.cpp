// The peephole optimiser. It needs and leaves SSA without exec masks, and changes no control flow.
//
//   1. Forwards: each instruction takes in what costs nothing, such as copies, inline constants, signs and offsets.
//   2. Backwards: dead code goes, and the readers of each value are counted.
//   3. Forwards: instructions fuse with those that make their operands, which pays only if those then die.
//   4. Backwards: SGPRs, literals, SDWA and DPP compete for what room the encodings have left; dead code goes again.
//
// The rewrites are in peephole/ and rules/, by topic.
#include "compiler/opt/optimizer.h"

#include <utility>

#include "compiler/analysis/exec_regions.h"
#include "compiler/ir/builder.h"
#include "compiler/opt/peephole/canonical.h"
#include "compiler/opt/peephole/finisher.h"
#include "compiler/opt/peephole/masks.h"
#include "compiler/opt/peephole/topics.h"

namespace aco {
namespace {

using namespace opt;

class Optimizer {
public:
  Optimizer(Program& program, PassContext& context)
      : program_(program),
        scratch_(context.scratch),
        facts_(program, scratch_),
        editor_(facts_, context),
        rewriter_(program, scratch_) {}

  void run() {
    forward_all();
    facts_.count_uses();
    fuse_all();
    finish(editor_, scratch_);
  }

private:
  void forward_all() {
    ExecRegions regions(program_, scratch_);
    for (Block& block : program_.blocks) {
      regions.enter(block);
      sweep(block, [&](const Instruction& instruction) {
        regions.visit(instruction);
        facts_.set_region(regions.current());
        if (!instruction.operands().empty()) forward();
        if (!instruction.definitions().empty()) define_current();
      });
    }
    forward_back_edges();
  }

  void fuse_all() {
    for (Block& block : program_.blocks) {
      sweep(block, [&](const Instruction& instruction) {
        if (instruction.operands().empty()) return;
        facts_.set_region_of(instruction);
        const bool has_news = editor_.reads(Origin::Twin) || (has_new_constants_ && editor_.reads(Origin::Constant));
        if (has_news) forward();
        fuse();
        // What is known of phis and of masks follows from what is known of their operands.
        if (has_news || editor_.has_changed() || instruction.is_phi() || is_mask_logic(instruction)) define_current();
      });
    }
    forward_back_edges();
  }

  template <typename Step>
  void sweep(Block& block, Step step) {
    facts_.move_to(block.id);
    facts_.set_in_logical_part(false);
    const std::span<Instruction*> list(block.instructions);
    auto copied = list.begin();  // Few blocks grow, and the others are edited in place.
    for (auto position = list.begin(); position != list.end(); ++position) {
      Instruction& instruction = **position;
      if (is_marker(instruction)) {
        if (!instruction.is(Opcode::p_branch)) facts_.set_in_logical_part(instruction.is(Opcode::p_logical_start));
        continue;
      }
      editor_.move_to(instruction);
      step(instruction);
      if (!editor_.has_changed()) continue;
      *position = &editor_.current();
      if (editor_.preludes().empty()) continue;
      append({std::exchange(copied, position), position});
      append(editor_.preludes());
    }
    if (rewriter_.list().empty()) return;
    append({copied, list.end()});
    rewriter_.commit(block);
  }

  void append(std::span<Instruction* const> instructions) {
    rewriter_.list().insert(rewriter_.list().end(), instructions.begin(), instructions.end());
  }

  /// They bring values that were seen after their phis.
  void forward_back_edges() {
    for (Block& block : program_.blocks) {
      for (Instruction* phi : loop_phis_of(block)) {
        facts_.move_to(block.id);
        editor_.move_to(*phi);
        read_twins();
        forward_pseudo(editor_);
      }
    }
  }

  void define_current() {
    for (Instruction* prelude : editor_.preludes())
      define(*prelude, facts_.origins_of(*prelude));
    define(editor_.current(), editor_.sources());
  }

  void define(Instruction& instruction, Origins sources) {
    facts_.define(instruction, sources);
    if (instruction.is_pseudo()) note_copies(editor_, instruction);
  }

  void read_twins() {
    if (!editor_.reads(Origin::Twin)) return;
    for (size_t i = 0; i < editor_.current().operands().size(); ++i) {
      for (Operand operand = editor_.current().operand(i); facts_.is(operand, Origin::Twin);) {
        operand.set_temp(facts_[operand.temp()].twin);
        editor_.set_operand(i, operand);
      }
    }
  }

  void forward() {
    read_twins();
    const Instruction& instruction = editor_.current();
    if (instruction.is_memory()) return fold_address(editor_);
    if (instruction.is_salu() || instruction.is_branch()) forward_condition(editor_);
    if (instruction.is_pseudo()) return forward_pseudo(editor_);
    if (instruction.is_valu() || instruction.is_salu()) fold_free_sources(editor_);
  }

  void fuse() {
    if (editor_.current().is_memory() || editor_.current().definitions().empty()) return;
    // A rule's result may match another rule. No chain of them is longer.
    constexpr unsigned most_rewrites = 4;
    for (unsigned round = 0; round < most_rewrites && fuse_once(); ++round)
      has_new_constants_ |= editor_.current().is(Opcode::p_parallelcopy) && editor_.current().operand(0).is_constant();
  }

  bool fuse_once() {
    const Instruction& instruction = editor_.current();
    if (instruction.is(Opcode::p_create_vector)) return rejoin_vector(editor_);
    if (is_field(instruction)) return fold_extension_into_load(editor_) || apply_rules(editor_);
    if (instruction.is_salu()) return invert_comparison(editor_) || apply_rules(editor_);
    return instruction.is_valu() && (fold_output_modifier(editor_) || fuse_packed(editor_) || apply_rules(editor_));
  }

  Program& program_;
  Arena& scratch_;
  Facts facts_;
  Editor editor_;
  BlockRewriter rewriter_;
  bool has_new_constants_ = false;  // A rule has folded something that the first sweep could not.
};

}  // namespace

void optimize(Program& program, PassContext& context) {
  if (is_in_dominance_order(program) && context.allow_rewrite("dead-code", {})) Optimizer(program, context).run();
}

}  // namespace aco
