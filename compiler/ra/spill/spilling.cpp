// Lowers the register demand to the limits, by keeping values elsewhere for parts of their lives.
//
// It needs SSA with exec masks, and leaves the same with a demand that `ra` can meet, or reports the limits that would
// take. It follows Braun and Hack, "Register Spilling and Live-Range Splitting for SSA-Form Programs", but stores each
// value only once. One round deals with one bank, on that bank's CFG:
//
//   next_uses               how far it is to each value's next use
//   entry_sets, residence   which values are in registers where, and so what is reloaded
//   stores, slots           where each value is stored, and in which slot
//   rewriting               the new instructions, names and phis
//   scratch, lanes          the slots of VGPRs and of SGPRs
//
// The banks depend on each other, since scratch is addressed by SGPRs and SGPRs are kept in VGPRs. VGPRs go first. If
// the SGPRs then take more VGPRs than are left, both rounds start again with that many set aside.
#include "compiler/ra/spill/spilling.h"

#include "compiler/ra/spill/explanation.h"
#include "compiler/ra/spill/lanes.h"
#include "compiler/ra/spill/preparation.h"
#include "compiler/ra/spill/refusal.h"
#include "compiler/ra/spill/residence.h"
#include "compiler/ra/spill/rewriting.h"
#include "compiler/ra/spill/scratch.h"
#include "compiler/ra/spill/slots.h"

namespace aco {
namespace {

using namespace spill;

class Spiller {
public:
  Spiller(Program& program, bool explains) : program_(program), original_(program.clone()), explains_(explains) {}

  /// Spills the original program as far as `limit` asks and its instructions allow. Returns whether it then fits.
  bool fit(RegisterDemand limit) {
    for (int32_t set_aside = 0;; set_aside = lane_vgprs_) {
      attempt(limit, set_aside);
      if (!demand().exceeds(limit_)) return true;
      if (demand().vgprs <= limit_.vgprs || lane_vgprs_ <= set_aside) return false;
    }
  }

  /// After `fit` has failed, raises `limit` until it succeeds. More SGPRs may leave fewer VGPRs needed, so they go
  /// first.
  RegisterDemand least_limit(RegisterDemand limit) {
    do {
      if (demand().sgprs > limit_.sgprs)
        limit.sgprs += demand().sgprs - limit_.sgprs;
      else
        limit.vgprs = demand().vgprs;
    } while (!fit(limit));
    return limit;
  }

  /// About the last attempt.
  const Diagnostics& remarks() const { return remarks_; }
  const Bottlenecks& bottlenecks() const { return bottlenecks_; }
  /// The limit of the last attempt, less the SGPRs that the hardware takes for scratch.
  RegisterDemand limit() const { return limit_; }

private:
  RegisterDemand demand() const { return bottlenecks_.demand(); }

  void attempt(RegisterDemand limit, int32_t set_aside) {
    if (has_attempted_) program_ = original_.clone();
    has_attempted_ = true;
    remarks_ = {};
    limit_ = limit;
    lane_vgprs_ = early_vgprs_ = 0;

    Liveness liveness = analyse();
    if (liveness.max_demand().vgprs > limit.vgprs - set_aside) {
      spill_vgprs(liveness, limit.vgprs - set_aside);
      liveness = analyse();
    }
    if (liveness.max_demand().sgprs > limit_.sgprs) {
      spill_sgprs(liveness);
      liveness = analyse();
    }
    bottlenecks_ = find_bottlenecks(program_, liveness, early_vgprs_);
  }

  void spill_vgprs(const Liveness& liveness, int32_t limit) {
    ScratchStorage scratch(program_, memory_);
    run_round(Bank::vgprs(), limit, liveness, Dominators(program_, Cfg::Logical, memory_), scratch);
    limit_.sgprs -= RegisterBudget(original_).limit().sgprs - RegisterBudget(program_).limit().sgprs;
  }

  void spill_sgprs(const Liveness& liveness) {
    const Dominators dominators(program_, Cfg::Linear, memory_);
    LaneStorage lanes(program_, dominators, memory_);
    run_round(Bank::sgprs(program_.target), limit_.sgprs, liveness, dominators, lanes);
    lane_vgprs_ = lanes.vgprs();
    early_vgprs_ = lanes.early_vgprs();
  }

  /// This ends the life of all earlier side tables.
  Liveness analyse() {
    memory_.reset();
    return {program_, memory_};
  }

  void run_round(Bank bank, int32_t limit, const Liveness& liveness, const Dominators& dominators,
                 SlotStorage& storage) {
    Plan plan(program_, bank, memory_);
    plan_residence(plan, liveness, limit);
    const uint32_t slot_dwords = assign_slots(plan, place_stores(plan, dominators), storage.row_dwords());
    if (explains_) explain(plan, liveness, limit, remarks_);
    carry_out(plan, storage);
    storage.finish(slot_dwords);
  }

  Program& program_;
  Program original_;
  bool explains_;
  Diagnostics remarks_;
  Arena memory_;
  bool has_attempted_ = false;
  RegisterDemand limit_;
  int32_t lane_vgprs_ = 0;
  int32_t early_vgprs_ = 0;
  Bottlenecks bottlenecks_;
};

}  // namespace

void spill_registers(Program& program, PassContext& context) {
  const RegisterBudget budget(program);
  if (!check_workgroup(program, budget, context.diagnostics)) return;
  if (!bound_on_demand(program, context.scratch).exceeds(budget.limit())) return;
  if (Liveness(program, context.scratch).max_demand().exceeds(budget.limit()) && prepare_edges(program, context)) {
    Spiller spiller(program, context.remarks != nullptr);
    if (spiller.fit(budget.limit())) {
      for (const Diagnostic& remark : spiller.remarks().messages())
        context.remark(remark.location, "{}", remark.message);
    } else {
      const Bottlenecks bottlenecks = spiller.bottlenecks();
      const RegisterDemand limit = spiller.limit();
      refuse(program, bottlenecks, limit, spiller.least_limit(budget.limit()), context.diagnostics);
    }
  }
  forget_kills(program);
}

}  // namespace aco
