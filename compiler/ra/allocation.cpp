// Gives every value a register.
//
// It needs SSA with exec masks, whose demand is within the limits. It leaves SSA in which each temporary has one
// register for life, and uses no more registers than the occupancy for that demand allows.
//
// The live ranges of SSA values are subtrees of the dominator tree, so taking the instructions in order and giving each
// result any free register never runs out (Hack, "Register Allocation for Programs in SSA Form"). Vectors, alignment
// and fixed registers can still leave no gap of the right shape. Then live ranges are split: a parallel copy moves
// other values, which go on under new names. The parts are in assign/:
//
//   requests                the registers that the text and the encodings ask for
//   affinities, placer      which free register to take, so that phis and vectors need no copies
//   instructions            the steps for one instruction
//   packing, mover          making room; the area of the linear VGPRs
//   joins                   block boundaries, and phis for the values that moved
//   subdword, short_forms   the encodings that follow from the registers
#include "compiler/ra/allocation.h"

#include "compiler/analysis/register_budget.h"
#include "compiler/ir/edges.h"
#include "compiler/ra/assign/instructions.h"
#include "compiler/ra/assign/joins.h"
#include "compiler/ra/assign/requests.h"
#include "compiler/support/plural.h"

namespace aco {
namespace {

using namespace ra;

bool check_demand(const Program& program, const Liveness& liveness, RegisterDemand limit, Diagnostics& diagnostics) {
  const RegisterDemand most = liveness.max_demand();
  if (!most.exceeds(limit)) return true;
  const auto report = [&](Location location, RegisterDemand demand) {
    const bool is_scalar = demand.sgprs > limit.sgprs;
    diagnostics.error(location, "{} {} are needed here, but the limit is {}", is_scalar ? demand.sgprs : demand.vgprs,
                      is_scalar ? "SGPRs" : "VGPRs", is_scalar ? limit.sgprs : limit.vgprs);
    return false;
  };
  for (const Block& block : program.blocks)
    for (size_t i = 0; i < block.instructions.size(); ++i)
      if (const RegisterDemand demand = liveness.demands(block.id)[i]; demand.exceeds(limit))
        return report(block.instructions[i]->location(), demand);
  return report({program.blocks.front().line}, most);
}

class Allocator {
public:
  Allocator(Program& program, const Liveness& liveness, const RegisterBudget& budget, bool may_use_vcc,
            PassContext& context)
      : program_(program),
        most_vgprs_(liveness.max_demand().vgprs),
        rewriter_(program, context.scratch),
        affinities_(program, context.scratch),
        state_(program, starting_limit(liveness.max_demand(), budget), context.scratch),
        placer_(state_, affinities_, may_use_vcc),
        mover_(state_, rewriter_, budget.limit(), context),
        assigner_(state_, placer_, mover_, context.scratch),
        joins_(state_, liveness, placer_, mover_, context.scratch) {}

  void run() {
    if (!std::ranges::all_of(program_.blocks, [&](Block& block) { return allocate(block); })) return;
    joins_.finish();
    if (mover_.largest_linear_area()) lower_linear_area();
  }

private:
  static RegisterDemand starting_limit(RegisterDemand demand, const RegisterBudget& budget) {
    RegisterDemand limit = budget.allowance(budget.waves_for(demand));
    limit.raise_to(demand);
    return limit;
  }

  bool allocate(Block& block) {
    for (BlockId pred : block.linear_preds)
      loop_end_ = std::max(loop_end_, pred);
    placer_.move_to(block.id, 0);
    if (!joins_.enter(block, rewriter_)) return false;
    assigner_.enter_block(block.id <= loop_end_);

    // The copies for logical phis will stand at the logical end, and must name the registers of that point.
    bool has_fed_phis = false;
    for (size_t i = phis_of(block).size(); i < block.instructions.size(); ++i) {
      Instruction& instruction = *block.instructions[i];
      if (instruction.is(Opcode::p_logical_end)) {
        if (state_.bounds.linear_vgprs && block.is(BlockKind::TopLevel) && !block.linear_succs.empty()) {
          mover_.move_to(block, instruction);
          mover_.close_linear_gaps(most_vgprs_);
        }
        joins_.feed_phis(block, Cfg::Logical);
        has_fed_phis = true;
      } else if (!names_nothing(&instruction)) {
        placer_.move_to(block.id, i);
        if (!assigner_.assign(block, instruction)) return false;
        // A phi may not get a register that a linear VGPR still holds where the phi's copy stands.
        if (state_.bounds.linear_vgprs && block.is(BlockKind::TopLevel) && !has_fed_phis) mover_.shrink_linear_area();
      }
      rewriter_.append(instruction);
    }
    rewriter_.commit(block);
    if (!has_fed_phis) joins_.feed_phis(block, Cfg::Logical);
    joins_.feed_phis(block, Cfg::Linear);
    joins_.leave(block);
    return true;
  }

  /// Slides the linear VGPRs down from v255 to just above the others.
  void lower_linear_area() {
    const unsigned end =
        std::min<unsigned>(state_.bounds.limit.vgprs, state_.vgprs_used() + mover_.largest_linear_area());
    const int shift = static_cast<int>(PhysReg::first_vgpr + end) - static_cast<int>(PhysReg::count);
    const auto slide = [&](auto& value) {
      if (value.is_temp() && value.reg_class().is_linear_vgpr()) value.set_reg(value.reg().plus_dwords(shift));
    };
    for (Block& block : program_.blocks) {
      for (Instruction* instruction : block.instructions) {
        std::ranges::for_each(instruction->operands(), slide);
        std::ranges::for_each(instruction->definitions(), slide);
      }
    }
  }

  Program& program_;
  int32_t most_vgprs_;
  BlockRewriter rewriter_;
  Affinities affinities_;
  State state_;
  Placer placer_;
  Mover mover_;
  InstructionAssigner assigner_;
  Joins joins_;
  BlockId loop_end_;  // The last block of the loops that have begun.
};

}  // namespace

void allocate_registers(Program& program, PassContext& context) {
  const unsigned known_errors = context.diagnostics.error_count();
  const BareReads bare_reads = prepare_requests(program, context.diagnostics);
  if (context.diagnostics.error_count() != known_errors) return;
  const Liveness liveness(program, context.scratch);
  const RegisterBudget budget(program);
  if (!check_demand(program, liveness, budget.limit(), context.diagnostics)) return;
  if (const RegisterDemand demand = liveness.max_demand(); context.remarks)
    context.remark({}, "a demand of {} and {} allows {}", counted(demand.sgprs, "SGPR"), counted(demand.vgprs, "VGPR"),
                   counted(budget.waves_for(demand), "wave"));
  Allocator(program, liveness, budget, !bare_reads.has(BareRead::Vcc), context).run();
  if (!bare_reads.empty() && context.diagnostics.error_count() == known_errors)
    check_bare_reads(program, context.diagnostics);
}

}  // namespace aco
