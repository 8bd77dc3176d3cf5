// Needs the hardware form, and leaves an s_delay_alu before each ALU instruction whose operand is still in the
// pipeline, so that other waves can use the ALU meanwhile. The hints affect only speed. Those in the input are
// replaced.
//
// One sweep keeps a clock and, for each register, which instruction writes it and when. The state flows into a block
// from the one that falls into it; a taken branch outlasts all but the slowest results. An s_delay_alu has room for two
// dependences, so one that has only one also takes the next within its reach.

#include "compiler/hw/delay_alu.h"

#include <algorithm>
#include <array>

#include "compiler/analysis/each_register.h"
#include "compiler/analysis/timing.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/edges.h"
#include "compiler/ir/wait_counts.h"

namespace aco {
namespace {

/// Each finishes its instructions in order.
enum class Pipe : uint8_t { Trans, Valu, Salu };
constexpr unsigned pipe_count = 3;

/// The dependence codes of a pipe: `before_first + n` awaits its nth previous instruction, or for the SALU n cycles.
struct DelayCodes {
  unsigned before_first;
  unsigned reach;
};
constexpr DelayCodes delay_codes[pipe_count] = {{4, 3}, {0, 4}, {8, 3}};

constexpr unsigned skip_shift = 4;
constexpr unsigned second_code_shift = 7;
constexpr unsigned longest_skip = 5;

Pipe pipe_of(const Instruction& instruction) {
  switch (instruction.info().cost) {
  case CostClass::ValuTrans:
  case CostClass::ValuDoubleTrans:
  case CostClass::ValuScalarTrans: return Pipe::Trans;
  default: return instruction.is_salu() ? Pipe::Salu : Pipe::Valu;
  }
}

/// A wave that has given way is not back the moment that its operand is ready.
constexpr unsigned wake_up_cycles = 1;

bool is_plain_sgpr(Operand operand) { return operand.is_sgpr() && operand.reg() != reg::scc; }

/// The VALU forwards its own conditions and carries at once.
bool is_lane_mask(const Instruction& instruction, const Operand& operand) {
  const std::span<const Slot> slots = instruction.info().operands();
  const auto index = static_cast<size_t>(&operand - instruction.operands().data());
  if (instruction.format() == Format::Vopd) return operand.reg() == reg::vcc;
  return index < slots.size() && slots[index].type == ValueType::LaneMask;
}

class DelayInserter {
public:
  DelayInserter(Program& program, PassContext& context)
      : context_(context), timings_(program.target), rewriter_(program, context.scratch) {}

  void visit(Block& block, bool is_fallen_into) {
    if (!is_fallen_into) finish_everything();
    if (!is_fallen_into || block.linear_preds.size() > 1) open_ = nullptr;
    for (Instruction* instruction : block.instructions) {
      if (instruction->is(Opcode::s_delay_alu)) continue;
      if (instruction->is_valu() || (instruction->is_salu() && instruction->format() != Format::Sopp))
        issue_alu(*instruction);
      else if (!instruction->is_pseudo())
        issue_other(*instruction);
      rewriter_.append(*instruction);
    }
    rewriter_.commit(block);
  }

private:
  struct Write {
    uint32_t ready;    ///< By the clock.
    uint16_t ordinal;  ///< Among the instructions of its pipe. It wraps long after the result is ready.
    Pipe pipe;
  };

  void issue_alu(const Instruction& instruction) {
    // The SALU reads no SGPR until the VALU has written all of its own, and needs no hint for that.
    if (instruction.is_salu() && valu_sgprs_ready_ > now_ && std::ranges::any_of(instruction.operands(), is_plain_sgpr))
      wait_until(valu_sgprs_ready_);
    await_operands(instruction);
    const Timing timing = timings_.of(instruction);
    const Pipe pipe = pipe_of(instruction);
    if (pipe != Pipe::Salu) ++issued(Pipe::Valu);
    if (pipe == Pipe::Trans) {
      ++issued(Pipe::Trans);
      wait_until(trans_free_);
      trans_free_ = now_ + timing.busy;
    }
    const Write write{now_ + timing.latency, issued(pipe), pipe};
    for (const Definition result : instruction.definitions()) {
      if (result.reg() == reg::null) continue;
      for_each_register(result, [&](unsigned index) { writes_[index] = write; });
      uint32_t& last = pipe == Pipe::Salu ? salu_ready_ : result.is_vgpr() ? vgprs_ready_ : valu_sgprs_ready_;
      last = std::max(last, write.ready);
    }
    advance(timing.issue);
  }

  void issue_other(const Instruction& instruction) {
    if (instruction.is(Opcode::s_waitcnt_depctr)) {
      const uint16_t fields = instruction.salu().immediate;
      if (depctr::va_vdst.read(fields) == 0) wait_until(vgprs_ready_);
      if (depctr::va_sdst.read(fields) == 0 || depctr::va_vcc.read(fields) == 0) wait_until(valu_sgprs_ready_);
      if (depctr::sa_sdst.read(fields) == 0) wait_until(salu_ready_);
    } else if (instruction.format() == Format::Smem) {
      wait_until(std::max(salu_ready_, valu_sgprs_ready_));
    } else if (instruction.is_memory() || instruction.format() == Format::Export) {
      finish_everything();
    } else if (instruction.is_branch()) {
      open_ = nullptr;
      return advance(timing_of(CostClass::Branch).issue);
    }
    advance(instruction.is(Opcode::s_nop) ? 1 + (instruction.salu().immediate & 15) : 1);
  }

  void await_operands(const Instruction& instruction) {
    std::array<Write, pipe_count> latest{};
    bool pending = false;
    for (const Operand& operand : instruction.operands()) {
      if (!operand.has_reg() || operand.reg() == reg::null) continue;
      for_each_register(operand, [&](unsigned index) {
        const Write& write = writes_[index];
        if (write.ready <= now_) return;
        Write& known = latest[static_cast<unsigned>(write.pipe)];
        if (write.ready <= known.ready || (write.pipe == Pipe::Valu && is_lane_mask(instruction, operand))) return;
        known = write;
        pending = true;
      });
    }
    if (!pending) return;

    // The slower pipes come first, since waiting for them may be enough for the others.
    for (const Write write : latest) {
      if (write.ready <= now_) continue;
      const DelayCodes codes = delay_codes[static_cast<unsigned>(write.pipe)];
      const unsigned distance = write.pipe == Pipe::Salu
                                    ? std::min(write.ready - now_, codes.reach)
                                    : static_cast<uint16_t>(issued(write.pipe) - write.ordinal) + 1U;
      if (distance <= codes.reach) announce(codes.before_first + distance, instruction);
      now_ = write.ready + wake_up_cycles;
    }
  }

  void announce(unsigned code, const Instruction& dependent) {
    if (!context_.allow_rewrite("delay", dependent.location())) return;
    if (open_ != nullptr && skipped_ <= longest_skip) {
      open_->salu().immediate |= static_cast<uint16_t>(skipped_ << skip_shift | code << second_code_shift);
      open_ = nullptr;
      return;
    }
    rewriter_.set_origin(dependent);
    open_ = &rewriter_.emit_immediate(Opcode::s_delay_alu, code);
    skipped_ = 0;
  }

  void advance(unsigned cycles) {
    now_ += cycles;
    ++skipped_;
  }

  void wait_until(uint32_t time) { now_ = std::max(now_, time); }
  void finish_everything() { wait_until(std::max({vgprs_ready_, valu_sgprs_ready_, salu_ready_})); }
  uint16_t& issued(Pipe pipe) { return issued_[static_cast<unsigned>(pipe)]; }

  const PassContext& context_;
  TimingModel timings_;
  BlockRewriter rewriter_;
  uint32_t now_ = 0;
  uint32_t trans_free_ = 0;
  // When all results so far are ready, in the groups that the hardware can wait for.
  uint32_t vgprs_ready_ = 0;
  uint32_t valu_sgprs_ready_ = 0;
  uint32_t salu_ready_ = 0;
  std::array<Write, PhysReg::count> writes_{};
  std::array<uint16_t, pipe_count> issued_{};
  /// The last s_delay_alu, while it has room for a dependence, and how many instructions have followed it.
  Instruction* open_ = nullptr;
  unsigned skipped_ = 0;
};

}  // namespace

void insert_alu_delays(Program& program, PassContext& context) {
  if (!program.target.has(Feature::DelayAlu)) return;
  DelayInserter inserter(program, context);
  bool is_fallen_into = false;
  for (Block& block : program.blocks) {
    inserter.visit(block, is_fallen_into);
    is_fallen_into = falls_through(block);
  }
}

}  // namespace aco
