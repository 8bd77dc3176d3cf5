// The runner. Workgroups run one after the other. The waves of each take turns, from barrier to barrier, so two
// programs that synchronise alike see the same order of accesses.
#include "emulator/run.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "emulator/alu/matrix.h"
#include "emulator/lane_flow.h"
#include "emulator/parallel_copy.h"
#include "emulator/shared_vgprs.h"
#include "emulator/step.h"
#include "emulator/uses.h"
#include "emulator/xor_swaps.h"

namespace aco::emulator {
namespace {

/// What the waves of a run share.
struct Machine {
  Machine(const Program& program, Inputs& inputs, const RunOptions& options, Run& run)
      : program(program), inputs(inputs), options(options), run(run), layout(program) {
    Origin next = first_loaded_origin;
    for (const Block& block : program.blocks) {
      block_starts.push_back(first_origins.size());
      for (const Instruction* instruction : block.instructions) {
        first_origins.push_back(next);
        for (const Definition result : instruction->definitions())
          next += result.dwords();
      }
    }
  }

  const Program& program;
  Inputs& inputs;
  const RunOptions& options;
  Run& run;
  RegisterLayout layout;
  std::optional<unsigned> first_shared_vgpr = SharedVgprs::first_of(program, layout);
  /// For each instruction, the origin of the first dword of its results.
  std::vector<Origin> first_origins;
  /// Where each block's instructions start in `first_origins`.
  IdVector<BlockId, size_t> block_starts;
};

bool execute_by_family(Step& step) {
  const Instruction& instruction = step.instruction;
  switch (instruction.opcode()) {
  case Opcode::p_interp_gfx11:
  case Opcode::p_dual_src_export_gfx11: return execute_graphics(step);
  case Opcode::p_bpermute_readlane:
  case Opcode::p_bpermute_shared_vgpr:
  case Opcode::p_bpermute_permlane: return execute_cross_lane(step);
  case Opcode::v_qsad_pk_u16_u8:
  case Opcode::v_mqsad_pk_u16_u8:
  case Opcode::v_mqsad_u32_u8: return execute_quad_sad(step);
  default: break;
  }
  const Format format = instruction.format();
  if (format == Format::Vinterp || format == Format::Export || instruction.has_attribute())
    return execute_graphics(step);
  if (instruction.has(Trait::Wmma)) return execute_matrix_product(step);
  if (instruction.is_valu()) return execute_valu(step);
  if (instruction.is_salu()) return execute_salu(step);
  if (instruction.is_memory()) return execute_memory(step);
  return format == Format::PseudoReduction ? execute_cross_lane(step) : execute_pseudo(step);
}

/// A machine branch is taken if this register is, or is not, zero.
struct BranchCondition {
  Opcode opcode;
  PhysReg reg;
  bool if_zero;
};

constexpr BranchCondition branch_conditions[] = {
    {Opcode::s_branch, reg::null, true},          {Opcode::s_cbranch_scc0, reg::scc, true},
    {Opcode::s_cbranch_scc1, reg::scc, false},    {Opcode::s_cbranch_vccz, reg::vcc, true},
    {Opcode::s_cbranch_vccnz, reg::vcc, false},   {Opcode::s_cbranch_execz, reg::exec, true},
    {Opcode::s_cbranch_execnz, reg::exec, false},
};

class WaveRunner {
public:
  enum class State : uint8_t { Running, AtBarrier, Ended, Failed };

  WaveRunner(Machine& machine, unsigned group, unsigned index, unsigned id)
      : machine_(machine), program_(machine.program), wave_(program_, machine.layout) {
    wave_.id = id;
    wave_.group = group;
    wave_.index_in_group = index;
    wave_.pixel_inputs = program_.info.pixel_input_enables;
    machine.inputs.launch(wave_);
    wave_.live = wave_.invocations;
    wave_.set_exec(wave_.invocations);
    if (program_.form == Form::Selected) lane_flow_.emplace(program_, wave_);
    if (machine.first_shared_vgpr) shared_vgprs_.emplace(wave_, *machine.first_shared_vgpr);
    enter(BlockId(0));
  }

  /// Runs to the next barrier, or to the end.
  State resume() {
    if (state_ == State::AtBarrier) state_ = State::Running;
    while (state_ == State::Running) {
      if (next_ < block_->instructions.size())
        execute_next();
      else
        fall_through();
    }
    return state_;
  }

private:
  Step make_step(const Instruction& instruction, Origin origin) {
    return {program_, instruction, origin, wave_, counts_, machine_.inputs, machine_.run, machine_.options.is_exact};
  }

  void execute_next() {
    const Instruction& instruction = *block_->instructions[next_];
    Step step = make_step(instruction, machine_.first_origins[machine_.block_starts[block_->id] + next_]);
    ++next_;
    latest_ = &instruction;
    if (++machine_.run.steps > machine_.options.step_budget ||
        machine_.run.outputs.all().size() > machine_.options.output_budget)
      return fail(instruction, Ending::OutOfSteps);

    if (machine_.options.tracer) machine_.options.tracer->before(instruction, wave_);
    const bool is_learning = machine_.inputs.is_learning();
    if (is_learning && !instruction.is_phi()) report_uses(step, machine_.inputs);
    const Origin inherited = is_learning ? inherited_origin(step) : 0;
    if (!steer(step) && !xor_swaps_.follow(step, execute_by_family)) return fail(instruction, Ending::Unsupported);
    if (shared_vgprs_) shared_vgprs_->reconcile();
    if (inherited) pass_origin_on(step, inherited);
    if (machine_.options.tracer) machine_.options.tracer->amend(instruction, wave_);
    if (machine_.options.tracer) machine_.options.tracer->after(instruction, wave_, step.exec);
  }

  void fail(const Instruction& instruction, Ending ending) {
    machine_.run.ending = ending;
    machine_.run.last = &instruction;
    state_ = State::Failed;
  }

  /// Executes the instruction if it concerns control flow.
  bool steer(Step& step) {
    const Instruction& instruction = step.instruction;
    if (instruction.is_branch()) return instruction.is_pseudo() ? take_pseudo_branch(step) : take_machine_branch(step);
    switch (instruction.opcode()) {
    case Opcode::p_phi:
    case Opcode::p_linear_phi:
    case Opcode::p_boolean_phi: break;  // They take effect on the edges.
    case Opcode::p_logical_end:
      if (!lane_flow_ && block_->logical_succs.size() == 1)
        copy_phis(program_.blocks[block_->logical_succs.front()], Opcode::p_phi);
      break;
    case Opcode::p_barrier:
      if (program_.form != Form::Hardware && instruction.barrier().exec_scope >= Scope::Workgroup)
        state_ = State::AtBarrier;
      break;
    case Opcode::s_barrier:
    case Opcode::s_barrier_wait: state_ = State::AtBarrier; break;
    case Opcode::p_discard_if:
    case Opcode::p_demote_to_helper:
      if (!lane_flow_) return false;
      if (!lane_flow_->discard(step)) state_ = State::Ended;
      break;
    case Opcode::p_exit_early_if_not:
      if (!test(step, instruction.operand(0))) state_ = State::Ended;
      break;
    case Opcode::s_rfe_b64:
    case Opcode::s_setpc_b64: jump_to_next_part(step); break;
    case Opcode::p_jump_to_epilog:
    case Opcode::p_end_with_regs: state_ = State::Ended; return false;
    case Opcode::p_return:  // The jump back usually follows.
      if (next_ == block_->instructions.size()) state_ = State::Ended;
      return false;
    case Opcode::s_endpgm:
    case Opcode::s_endpgm_saved:
    case Opcode::s_endpgm_ordered_ps_done: state_ = State::Ended; break;
    default: return false;
    }
    return true;
  }

  void jump_to_next_part(Step& step) {
    state_ = State::Ended;
    if (!(step.acting_lanes() & wave_.invocations)) return;
    for (unsigned dword = 0; dword < 2; ++dword)
      step.observe(OutputKind::Jump, dword, OutputKey::no_lane, wave_.read(step.operand(0), 0, dword));
    if (program_.form == Form::Hardware) step.hand_over_all_registers();
  }

  /// Whether scc or a lane mask is other than zero.
  bool test(Step& step, Operand condition) const {
    const bool is_scc = condition.has_reg() && condition.reg() == reg::scc;
    const Qword value = is_scc ? Qword::of(wave_.read(condition, 0), {}) : wave_.read_mask(condition);
    if (value.undefined && !(value.bits & ~value.undefined)) step.choose_by_undefined();
    return value.bits != 0;
  }

  bool take_pseudo_branch(Step& step) {
    if (block_->linear_succs.empty()) return false;
    if (lane_flow_) {
      go_to(lane_flow_->leave(*block_, step));
      return true;
    }
    const Destinations destinations = destinations_of(step.instruction, block_->linear_succs);
    go_to(step.instruction.operands().empty() || test(step, step.operand(0)) ? destinations.if_set
                                                                             : destinations.if_clear);
    return true;
  }

  bool take_machine_branch(Step& step) {
    const BranchCondition* condition =
        std::ranges::find(branch_conditions, step.instruction.opcode(), &BranchCondition::opcode);
    if (condition == std::end(branch_conditions)) return false;
    if (test(step, Operand(condition->reg, program_.lane_mask())) != condition->if_zero)
      go_to(step.instruction.branch().targets[0]);
    return true;
  }

  void fall_through() {
    const bool is_last = block_ == &program_.blocks.back();
    if (!is_last && !block_->is(BlockKind::EndWithRegs)) return go_to(BlockId(block_->id.index() + 1));
    state_ = State::Ended;
    if (block_->is(BlockKind::EndWithRegs) && latest_) make_step(*latest_, 0).hand_over_all_registers();
  }

  void go_to(BlockId successor) {
    // Only now is it known which of several logical edges the wave takes.
    if (!lane_flow_ && block_->logical_succs.size() > 1) copy_phis(program_.blocks[successor], Opcode::p_phi);
    copy_phis(program_.blocks[successor], Opcode::p_linear_phi);
    enter(successor);
  }

  void enter(BlockId id) {
    block_ = &program_.blocks[id];
    next_ = 0;
    if (lane_flow_) lane_flow_->enter(*block_);
  }

  void copy_phis(const Block& successor, Opcode kind) {
    if (successor.instructions.empty() || !successor.instructions.front()->is_phi()) return;
    const BlockList& preds = kind == Opcode::p_phi ? successor.logical_preds : successor.linear_preds;
    const size_t edge = std::ranges::find(preds, block_->id) - preds.begin();
    ParallelCopy copy(wave_, wave_.exec());
    for (const Instruction* phi : successor.instructions) {
      if (!phi->is_phi()) break;
      if (phi->is(kind) && edge < phi->operands().size()) copy.add(phi->definition(), phi->operand(edge));
    }
    copy.commit();
  }

  Machine& machine_;
  const Program& program_;
  Wave wave_;
  EventCounts counts_;
  std::optional<LaneFlow> lane_flow_;
  std::optional<SharedVgprs> shared_vgprs_;
  XorSwaps xor_swaps_;
  State state_ = State::Running;
  const Block* block_ = nullptr;
  size_t next_ = 0;
  /// The last instruction that ran, in whichever block.
  const Instruction* latest_ = nullptr;
};

bool run_workgroup(Machine& machine, unsigned group, unsigned wave_count) {
  std::deque<WaveRunner> waves;
  for (unsigned index = 0; index < wave_count; ++index)
    waves.emplace_back(machine, group, index, group * wave_count + index);
  for (bool any_waits = true; std::exchange(any_waits, false);) {
    for (WaveRunner& wave : waves) {
      const WaveRunner::State state = wave.resume();
      if (state == WaveRunner::State::Failed) return false;
      any_waits |= state == WaveRunner::State::AtBarrier;
    }
  }
  return true;
}

}  // namespace

Run run_program(const Program& program, Inputs& inputs, const RunOptions& options) {
  Run run{.memory = Memory(program, inputs)};
  Machine machine(program, inputs, options, run);
  const LaunchSize size = inputs.launch_size();
  for (unsigned group = 0; group < size.groups; ++group)
    if (!run_workgroup(machine, group, size.waves_per_group)) break;
  return run;
}

}  // namespace aco::emulator
