// lower-phis: from what each lane sees to what the wave's scalar registers hold.
//
// Needs the selected form, in which an SGPR may follow the logical CFG. Leaves that form, but every phi of SGPRs is a
// p_linear_phi, every SGPR's definition dominates its uses on the linear CFG, and a sub-dword phi's operands have its
// size. From here on, the bits that a comparison gives to inactive lanes matter: they are 0.
//
// First, uses that a definition dominates only for lanes get linear phis (dominance_repair.cpp). Then each phi of SGPRs
// is lowered. Where lanes arrive together it only changes its opcode. Elsewhere it becomes a variable that each logical
// predecessor assigns, wholly or for its active lanes (mask_merger.cpp), in SSA form on the linear CFG.

#include "compiler/wave/lower_phis.h"

#include <algorithm>
#include <optional>

#include "compiler/ir/edges.h"
#include "compiler/wave/phis/dominance_repair.h"
#include "compiler/wave/phis/mask_merger.h"

namespace aco {
namespace {

using namespace phis;

class PhiLowering {
public:
  PhiLowering(Program& program, PassContext& context)
      : program_(program), editor_(program, context), phis_(context.scratch), arrivals_(context.scratch) {}

  void run() {
    if (!std::ranges::all_of(program_.blocks, is_uniform_merge)) repair_dominance(editor_);
    for (const Block& block : program_.blocks) {
      // A block that precedes itself grows while its phis are lowered.
      const std::span<Instruction* const> phis = phis_of(block);
      phis_.assign(phis.begin(), phis.end());
      for (Instruction* phi : phis_) {
        if (editor_.diagnostics().has_errors()) return;
        if (phi->is(Opcode::p_linear_phi)) continue;
        if (phi->definition().is_sgpr())
          lower_scalar(block, *phi);
        else if (phi->definition().reg_class().is_subdword())
          narrow_operands(block, *phi);
      }
    }
    editor_.commit();
  }

private:
  void narrow_operands(const Block& block, Instruction& phi) {
    const RegClass narrow = phi.definition().reg_class();
    for (size_t i = 0; i < phi.operands().size(); ++i) {
      Operand& operand = phi.operand(i);
      if (operand.bytes() == narrow.bytes()) continue;
      const Operand known = editor_.resolve_constant(operand);
      operand = known.is_constant() && narrow.bytes() <= 2
                    ? Operand::constant(known.bits(), narrow.bytes())
                    : editor_.append(block.logical_preds[i], Opcode::p_extract_vector, narrow,
                                     {known.is_temp() ? known : operand, Operand::constant(0)}, phi.line());
    }
  }

  void lower_scalar(const Block& block, Instruction& phi) {
    gather_arrivals(block, phi);
    const std::optional<Operand> sole = sole_value(phi);
    if (!is_uniform_merge(block)) return lower_divergent({block, phi, arrivals_, scope_of(block)}, sole);
    if (sole && editor_.is_available(*sole, editor_.dominators().immediate_dominator(block.id)))
      editor_.replace(block.id, phi, *sole);
    else
      phi.set_opcode(Opcode::p_linear_phi);
  }

  void lower_divergent(const DivergentPhi& phi, std::optional<Operand> sole) {
    const Block& block = phi.block;
    const bool is_mask = phi.instruction.is(Opcode::p_boolean_phi);
    // A loop computes its values anew after some lanes have left. That changes nothing in a uniform value, unless the
    // loop has an exit for the wave alone, after an iteration that ran without lanes.
    const bool takes_latest = !is_mask && block.linear_preds.size() == block.logical_preds.size();
    if (sole &&
        editor_.is_available(*sole, takes_latest ? editor_.dominators().immediate_dominator(block.id) : phi.scope))
      return editor_.replace(block.id, phi.instruction, *sole);
    if (is_mask) {
      if (!masks_) masks_.emplace(editor_);
      return masks_->lower(phi);
    }

    const Definition result = phi.instruction.definition();
    SsaBuilder& ssa = editor_.ssa();
    ssa.begin(result.reg_class(), phi.scope, phi.instruction.line());
    if (is_loop_header(block)) ssa.define(block.id, Operand::undefined(result.reg_class()));
    for (const Arrival arrival : phi.arrivals)
      ssa.define(arrival.block, arrival.value);
    editor_.replace(block.id, phi.instruction, ssa.value_at_start(block.id, result));
    editor_.finish_variable();
  }

  void gather_arrivals(const Block& block, Instruction& phi) {
    arrivals_.clear();
    if (!editor_.dominators().is_reachable(block.id)) return;
    for (size_t i = 0; i < phi.operands().size(); ++i) {
      const BlockId pred = block.logical_preds[i];
      Operand& operand = phi.operand(i);
      if (operand.is_undefined() || !editor_.dominators().is_reachable(pred)) continue;
      if (operand.is_vgpr())
        operand = editor_.append(pred, Opcode::p_as_uniform, phi.definition().reg_class(), {operand}, phi.line());
      // A bare register, such as exec, may change between the end of the logical part and the edge.
      if (operand.is_value() && !operand.is_temp())
        operand = editor_.append(pred, Opcode::p_parallelcopy, operand.reg_class(), {operand}, phi.line());
      arrivals_.push_back(
          {pred, phi.is(Opcode::p_boolean_phi) ? editor_.resolve_constant(operand) : editor_.resolve(operand)});
    }
    std::ranges::sort(arrivals_, {}, &Arrival::block);
  }

  /// The one value that arrives, apart from the phi's own result: undefined if there is none.
  std::optional<Operand> sole_value(const Instruction& phi) const {
    Operand sole = Operand::undefined(phi.definition().reg_class());
    for (const Arrival arrival : arrivals_) {
      if (is_same(arrival.value, Operand(phi.definition()))) continue;
      if (!sole.is_undefined() && !is_same(arrival.value, sole)) return std::nullopt;
      sole = arrival.value;
    }
    return sole;
  }

  /// The wave takes a loop's back edge only when no lane waits in its body. So lanes can wait for a block from the
  /// common dominator of its predecessors on, or from before the loops that they leave.
  BlockId scope_of(const Block& block) const {
    BlockId scope = editor_.dominators().immediate_dominator(block.id);
    for (const Arrival arrival : arrivals_)
      scope = editor_.common_dominator(scope, arrival.block);
    return editor_.leave_loops_without(scope, block.id);
  }

  Program& program_;
  Editor editor_;
  std::optional<MaskMerger> masks_;
  InstructionList phis_;
  ArenaVector<Arrival> arrivals_;
};

}  // namespace

void lower_phis(Program& program, PassContext& context) {
  const auto has_work = [](const Block& block) { return !is_uniform_merge(block) || !phis_of(block).empty(); };
  if (std::ranges::any_of(program.blocks, has_work)) PhiLowering(program, context).run();
}

}  // namespace aco
