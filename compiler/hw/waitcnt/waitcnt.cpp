// Inserts the waits on the hardware's counters.
//
// It needs machine instructions, among which `p_barrier` and `p_pops_gfx9_ordered_section_done` may remain. It leaves
// a wait in front of everything that touches a pending register or that the memory model orders. Waits in the input
// stay, count, and merge with new ones. Each `p_barrier` stays, behind its waits, so that they can be verified.
//
// A forward walk over all paths carries a scoreboard of pending operations (scoreboard.h), which instructions join as
// they issue (issue.h). Each wait is the weakest that suffices, as late as it can be without splitting a burst of
// accesses. Most instructions cost one bit test for each register, and less while nothing is pending.
#include "compiler/hw/waitcnt/waitcnt.h"

#include <utility>

#include "compiler/analysis/clause.h"
#include "compiler/analysis/path_walk.h"
#include "compiler/analysis/resources.h"
#include "compiler/analysis/walk_remarks.h"
#include "compiler/hw/waitcnt/explanation.h"
#include "compiler/hw/waitcnt/issue.h"
#include "compiler/hw/waitcnt/memory_order.h"
#include "compiler/ir/counters.h"
#include "compiler/ir/messages.h"
#include "compiler/ir/opcode_set.h"
#include "compiler/ir/wait_sequence.h"

namespace aco {
namespace waitcnt {
namespace {

using enum Opcode;

/// m0 chooses their registers, so they may touch any.
constexpr OpcodeSet indexed_moves = {s_movreld_b32, s_movreld_b64, s_movrels_b32, s_movrels_b64,  s_movrelsd_2_b32,
                                     v_movreld_b32, v_movrels_b32, v_swaprel_b32, v_movrelsd_b32, v_movrelsd_2_b32};

/// Outside SOPP, the ALU instructions that matter for more than their listed registers.
constexpr OpcodeSet unusual_alu = indexed_moves | OpcodeSet{s_setpc_b64,
                                                            s_swappc_b64,
                                                            s_sendmsg_rtn_b32,
                                                            s_sendmsg_rtn_b64,
                                                            s_waitcnt_expcnt,
                                                            s_waitcnt_lgkmcnt,
                                                            s_barrier_signal_isfirst,
                                                            s_get_barrier_state,
                                                            s_waitcnt_vmcnt,
                                                            s_waitcnt_vscnt,
                                                            s_rfe_b64};

/// The common SOPP instructions that neither wait nor are waited for.
constexpr OpcodeSet plain_control = {s_branch,        s_cbranch_scc0,   s_cbranch_scc1,
                                     s_cbranch_execz, s_cbranch_execnz, s_barrier};

constexpr Flags<Format, uint32_t> alu_formats = {Format::Sop1, Format::Sop2,  Format::Sopk,  Format::Sopc,
                                                 Format::Vop1, Format::Vop2,  Format::Vopc,  Format::Vop3,
                                                 Format::Vopd, Format::Vop3p, Format::Vintrp};

constexpr RegRange vcc{reg::vcc, 8};

struct State {
  Scoreboard pending;
  /// A VMEM instruction may not have read its sources yet.
  bool vmem_unsent = false;
  /// vccz may not agree with vcc.
  bool vccz_stale = false;

  bool join(const State& other) {
    const bool changed = (other.vmem_unsent && !vmem_unsent) || (other.vccz_stale && !vccz_stale);
    vmem_unsent |= other.vmem_unsent;
    vccz_stale |= other.vccz_stale;
    return pending.join(other.pending) || changed;
  }
};

class WaitInserter {
public:
  WaitInserter(Program& program, const CodeMap& map, const PassContext& context)
      : program_(program),
        target_(program.target),
        plan_(program, context.scratch),
        remarks_(program, context),
        state_{Scoreboard(context.scratch, target_.level())},
        order_(program, state_.pending),
        tracks_vccz_(map.branches_on_vcc() && target_.has(Feature::StaleVccz)),
        is_careful_(tracks_vccz_) {}

  State& state() { return state_; }
  void apply() {
    plan_.apply();
    remarks_.deliver();
  }

  void enter(const Block& /*block*/) {
    state_.pending.clear();
    state_.vmem_unsent = state_.vccz_stale = false;
  }

  void begin(const Block& block) {
    block_ = &block;
    burst_end_ = 0;
    plan_.begin(block.id);
    remarks_.begin(block.id);
  }

  void visit(const Instruction& instruction, uint32_t position) {
    if (is_careful_ || !is_plain(instruction) || (!state_.pending.empty() && touches_pending(instruction)))
      visit_carefully(instruction, position);
  }

  void end(const Block& block) {
    if (falls_out_of_part(program_, block)) finish_everything();
    if (!block.instructions.empty()) line_ = block.instructions.back()->line();
    emit_waits(static_cast<uint32_t>(block.instructions.size()));
  }

private:
  /// Whether only its listed registers matter.
  static bool is_plain(const Instruction& instruction) {
    return alu_formats.has(instruction.format()) ? !unusual_alu.contains(instruction.opcode())
                                                 : plain_control.contains(instruction.opcode());
  }

  bool touches_pending(const Instruction& instruction) const {
    for (const Operand& source : instruction.operands())
      if (state_.pending.writes(source)) return true;
    for (const Definition& result : instruction.definitions())
      if (state_.pending.uses(result)) return true;
    return false;
  }

  [[gnu::noinline]] void visit_carefully(const Instruction& instruction, uint32_t position) {
    line_ = instruction.line();
    // gfx12's `s_waitcnt` waits for more than it says, so it cannot be rewritten.
    const std::optional<WaitCounts> counts = known_wait(instruction, target_.level());
    if (counts && !(instruction.is(s_waitcnt) && target_.has(Feature::SplitCounters))) {
      written_.require(*counts);
      return absorb();
    }
    if (!state_.pending.empty() || instruction.is_vmem()) order_.before(instruction, demand_);
    if (instruction.is(p_barrier) || instruction.is(p_pops_gfx9_ordered_section_done)) {
      plan_.remove(position);
      return absorb();
    }

    if (position < burst_end_) {
      protect_results(instruction);
    } else if (!state_.pending.empty()) {
      protect_registers(instruction);
      if (instruction.is_memory() || instruction.is(Opcode::exp)) protect_burst(position);
    }
    const bool refreshes_vccz = tracks_vccz_ && state_.vccz_stale && branches_on_vcc(instruction);
    if (refreshes_vccz && target_.has(Feature::SmemCorruptsVccz)) state_.pending.await(demand_.counts, is_smem);
    if (instruction.format() == Format::Vinterp) wait_in_interpolation(instruction, position);
    emit_waits(position);
    if (refreshes_vccz) refresh_vccz(position);
    if (instruction.is(s_endpgm)) free_vgprs(position);
    execute(instruction);
  }

  // ---- What an instruction needs ----

  void protect_registers(const Instruction& instruction) {
    if (leaves_part(instruction)) return finish_everything();
    const Scoreboard& pending = state_.pending;
    if (indexed_moves.contains(instruction.opcode()))
      return pending.await(demand_.counts, [](const Operation& operation) { return operation.dwords != 0; });

    for (const Operand& source : instruction.operands())
      if (pending.writes(source)) await_value(source.range());
    if (branches_on_vcc(instruction)) await_value(vcc);
    protect_results(instruction);
  }

  void protect_results(const Instruction& instruction) {
    const Scoreboard& pending = state_.pending;
    for (const Definition& result : instruction.definitions()) {
      if (!pending.uses(result)) continue;
      const WriteOrder order = write_order_of(instruction, target_);
      pending.await(demand_.counts, [&](const Operation& operation) {
        return operation.overlaps(result.range()) && (order == WriteOrder::None || order != operation.write_order);
      });
    }
  }

  /// Accesses that gain from issuing back to back share one wait in front of them, as far as they are independent.
  void protect_burst(uint32_t first) {
    const InstructionList& instructions = block_->instructions;
    RegSet results;
    for (burst_end_ = first + 1; burst_end_ < instructions.size(); ++burst_end_) {
      const Instruction& previous = *instructions[burst_end_ - 1];
      const Instruction& next = *instructions[burst_end_];
      if (!continues_burst(previous, next)) return;
      for (const Definition& result : previous.definitions())
        results.add(result.range());
      for (const Operand& source : next.operands())
        if (source.is_value() && results.intersects(source.range())) return;
      protect_registers(next);
    }
  }

  static bool continues_burst(const Instruction& previous, const Instruction& next) {
    if (previous.format() != next.format()) return false;
    if (next.format() == Format::Ds) return previous.definitions().empty() == next.definitions().empty();
    return next.is(Opcode::exp) || benefits_from_clause(previous, next);
  }

  void await_value(RegRange range) {
    state_.pending.await(demand_.counts, [&](const Operation& operation) {
      return operation.has(Effect::WritesRegisters) && operation.overlaps(range);
    });
  }

  /// The next part knows nothing of what is pending, whether it reuses a register or has a barrier.
  void finish_everything() {
    state_.pending.await(demand_.counts, [](const Operation&) { return true; });
  }

  // ---- What an instruction does ----

  void execute(const Instruction& instruction) {
    if (instruction.is_salu()) count_other_wait(instruction);
    if (tracks_vccz_) track_vccz(instruction);
    if (!instruction.is_valu()) issue(instruction, target_, state_.pending);
    if (!instruction.is_memory()) return;
    state_.vmem_unsent |= instruction.is_vmem();
    order_.after(instruction, demand_);
    if (demand_.counts.empty() && !demand_.vmem_sent) return;
    is_careful_ = true;
    follows_gds_ = instruction.memory().has(MemoryFlag::Gds);
  }

  /// The waits that stay as they are written.
  void count_other_wait(const Instruction& instruction) {
    if (instruction.is(s_wait_idle))
      state_.pending.clear();
    else if (instruction.is(s_waitcnt))
      state_.pending.retire(WaitCounts::decode(s_waitcnt, instruction.salu().immediate, target_.level()));
    else if (instruction.is(s_waitcnt_depctr) && depctr::vm_vsrc.read(instruction.salu().immediate) == 0)
      state_.vmem_unsent = false;
  }

  // ---- vccz ----

  static bool branches_on_vcc(const Instruction& instruction) {
    return instruction.is(s_cbranch_vccz) || instruction.is(s_cbranch_vccnz);
  }
  static bool is_smem(const Operation& operation) { return operation.stream == Stream::Smem; }

  /// Only an ALU's write to all of vcc updates vccz, and on the oldest chips a returning SMEM load spoils it.
  void track_vccz(const Instruction& instruction) {
    const bool is_scalar_load = instruction.format() == Format::Smem;
    for (const Definition& result : instruction.definitions())
      if (result.range().overlaps(vcc)) state_.vccz_stale = is_scalar_load || !result.range().contains(vcc);
    if (target_.has(Feature::SmemCorruptsVccz)) state_.vccz_stale |= is_scalar_load || state_.pending.any_of(is_smem);
  }

  void refresh_vccz(uint32_t position) {
    Instruction& copy = insert(position, s_mov_b64, 1, 1);
    copy.definition() = Definition(reg::vcc, rc::s2);
    copy.operand(0) = Operand(reg::vcc, rc::s2);
    state_.vccz_stale = false;
  }

  // ---- Emitting ----

  /// Holds a wait or barrier back until the next real instruction.
  void absorb() {
    ++absorbed_;
    is_careful_ = true;
  }

  /// VINTERP has an exp wait of its own.
  void wait_in_interpolation(const Instruction& instruction, uint32_t position) {
    const uint8_t needed = std::exchange(demand_.counts[Counter::Exp], WaitCounts::no_wait);
    uint8_t wait = instruction.valu().wait_exp;
    if (needed < wait && needed < written_[Counter::Exp]) {
      Instruction& waiting = instruction.clone(program_.arena());
      waiting.valu().wait_exp = wait = needed;
      emit_waits(position);
      plan_.replace(position, waiting);
    }
    if (wait == counter_limit(Counter::Exp, target_.level())) return;
    WaitCounts counts;
    counts[Counter::Exp] = wait;
    state_.pending.retire(counts);
  }

  /// Meets the demand, together with the absorbed waits, in front of `position`.
  void emit_waits(uint32_t position) {
    if (absorbed_ != 0 || !demand_.counts.empty() || demand_.vmem_sent) write_waits(position);
  }

  [[gnu::noinline]] void write_waits(uint32_t position) {
    WaitCounts counts = demand_.counts;
    counts.require(written_);
    const WaitSequence sequence(counts, target_);
    if (!keeps_written_waits(position, counts, sequence)) {
      if (remarks_.are_wanted() && !demand_.counts.empty()) explain(position);
      for (Opcode opcode : sequence.opcodes())
        plan_.insert_before(position, sequence.make(opcode, program_, line_));
    }
    state_.pending.retire(counts);
    if (demand_.vmem_sent) await_vmem_sent(position);
    if (follows_gds_) separate_gds_wait_from_end(position);
    restore_barriers(position);
    demand_ = {};
    written_ = {};
    absorbed_ = 0;
    is_careful_ = tracks_vccz_;
  }

  [[gnu::cold]] void explain(uint32_t position) {
    const size_t end = std::min<size_t>(std::max(burst_end_, position + 1), block_->instructions.size());
    const auto waiting = std::span(block_->instructions).subspan(position, end - position);
    remarks_.add(line_, "waits: " + explain_wait(waiting, demand_.counts, state_.pending));
  }

  /// Leaves the absorbed waits alone if no shorter or stronger sequence is called for, and removes them otherwise.
  bool keeps_written_waits(uint32_t position, const WaitCounts& counts, const WaitSequence& sequence) {
    const auto is_wait = [&](uint32_t at) { return block_->instructions[at]->is_salu(); };
    size_t waits = 0;
    for (uint32_t at = position - absorbed_; at < position; ++at)
      waits += is_wait(at) ? 1 : 0;
    if (counts == written_ && waits <= std::max<size_t>(sequence.opcodes().size(), 1)) return true;
    for (uint32_t at = position - absorbed_; at < position; ++at)
      if (is_wait(at)) plan_.remove(at);
    return false;
  }

  /// The absorbed barriers follow all the waits that were merged with theirs.
  void restore_barriers(uint32_t position) {
    for (uint32_t at = position - absorbed_; at < position; ++at)
      if (block_->instructions[at]->is(p_barrier)) plan_.insert_before(position, *block_->instructions[at]);
  }

  void await_vmem_sent(uint32_t position) {
    const auto is_vmem = [](const Operation& operation) { return operation.stream == Stream::Vmem; };
    if (!state_.vmem_unsent || !state_.pending.any_of(is_vmem)) return;
    insert(position, s_waitcnt_depctr).salu().immediate = depctr::vm_vsrc.wait_for(0);
    state_.vmem_unsent = false;
  }

  /// The wait after an ordered GDS operation is lost if `s_endpgm` follows it directly.
  void separate_gds_wait_from_end(uint32_t position) {
    follows_gds_ = false;
    if (position == block_->instructions.size() || block_->instructions[position]->is(s_endpgm))
      insert(position, s_nop);
  }

  /// A wave lives until its stores and exports have drained. This message lets another have its VGPRs meanwhile.
  void free_vgprs(uint32_t position) {
    if (!target_.has(Feature::DeallocVgprs)) return;
    // It would make the wave wait for its exports at a low priority.
    if (target_.has(Feature::ExportPriorityBug) && is_exporting(program_.info.hardware_stage)) return;
    if (position != 0 && frees_vgprs(*block_->instructions[position - 1], target_)) return;
    const auto is_slow = [](const Operation& operation) {
      return operation.counter == Counter::Vs || operation.stream >= Stream::ColourExport;
    };
    // Freeing the VGPRs frees the wave's scratch too.
    const auto writes_scratch = [](const Operation& operation) { return operation.has(Effect::MayWriteScratch); };
    if (state_.pending.any_of(is_slow) && !state_.pending.any_of(writes_scratch) && is_limited_by_vgprs())
      insert(position, s_sendmsg).salu().immediate = message::dealloc_vgprs;
  }

  /// Otherwise a new wave lacks a slot and not VGPRs, and the message only takes time.
  bool is_limited_by_vgprs() {
    if (!vgprs_) vgprs_ = resources_of(program_).vgprs;
    return *vgprs_ > vgprs_for_waves(target_, {}, target_.chip().waves_per_simd);
  }

  Instruction& insert(uint32_t position, Opcode opcode, size_t definitions = 0, size_t operands = 0) {
    Instruction& instruction = Instruction::create(program_.arena(), opcode, definitions, operands, line_);
    plan_.insert_before(position, instruction);
    return instruction;
  }

  Program& program_;
  const Target& target_;
  EditPlan plan_;
  WalkRemarks remarks_;
  State state_;
  MemoryOrder order_;
  const bool tracks_vccz_;
  /// Even a plain ALU instruction cannot be skipped.
  bool is_careful_;
  const Block* block_ = nullptr;
  uint32_t line_ = 0;
  std::optional<unsigned> vgprs_;
  /// The accesses before this position have had their sources waited for.
  uint32_t burst_end_ = 0;

  // What has gathered since the last real instruction.
  Demand demand_;
  WaitCounts written_;
  uint32_t absorbed_ = 0;
  bool follows_gds_ = false;
};

}  // namespace
}  // namespace waitcnt

void insert_waits(Program& program, PassContext& context) {
  const CodeMap map(program, context.scratch);
  waitcnt::WaitInserter inserter(program, map, context);
  PathWalk(program, map, context.scratch, inserter).run();
  inserter.apply();
}

}  // namespace aco
