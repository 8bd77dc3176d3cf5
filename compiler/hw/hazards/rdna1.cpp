// The hazards of gfx10 and gfx10.3. The second fixed all but two, which are rows of wait_states.h.
#include "compiler/codec/size.h"
#include "compiler/hw/hazards/curer.h"
#include "compiler/hw/hazards/families.h"
#include "compiler/hw/hazards/last_valu.h"
#include "compiler/hw/hazards/wait_states.h"
#include "compiler/ir/counters.h"

namespace aco::hazards {
namespace {

using enum Opcode;

constexpr OpcodeSet float_atomics = {buffer_atomic_fcmpswap, buffer_atomic_fcmpswap_x2, buffer_atomic_fmin,
                                     buffer_atomic_fmin_x2,  buffer_atomic_fmax,        buffer_atomic_fmax_x2,
                                     flat_atomic_fcmpswap,   flat_atomic_fcmpswap_x2,   flat_atomic_fmin,
                                     flat_atomic_fmin_x2,    flat_atomic_fmax,          flat_atomic_fmax_x2,
                                     global_atomic_fcmpswap, global_atomic_fcmpswap_x2, global_atomic_fmin,
                                     global_atomic_fmin_x2,  global_atomic_fmax,        global_atomic_fmax_x2,
                                     image_atomic_fcmpswap,  image_atomic_fmin,         image_atomic_fmax};

/// The rules that distance cures.
class Gfx10Distances {
public:
  explicit Gfx10Distances(const Setting& setting)
      : target_(&setting.target), states_(setting.scratch, setting.target.level()) {}

  void check(const Instruction& instruction, Cure& cure) const {
    if (instruction.format() == Format::Mimg) {
      if (!states_.is_open(Cause::WriteLane) && !states_.is_open(Cause::SaluWritesExec)) return;
      const unsigned extra = nsa_dwords(instruction, *target_);
      if (extra != 0) states_.protect(Victim::NsaImage, cure);
      if (extra >= long_nsa_dwords) states_.protect(Victim::LongNsaImageUsesExec, cure);
    } else if (instruction.is(s_denorm_mode)) {
      states_.protect(Victim::SetsDenormMode, cure);
    }
  }

  void check_exit(Cure& cure, unsigned given) const { states_.protect_all(cure, given); }

  void execute(const Instruction& instruction) {
    states_.pass(instruction);
    if (states_.is_open(Cause::FloatAtomic) && (instruction.is_valu() || WaitCounts::is_wait(instruction.opcode())))
      states_.forget(Cause::FloatAtomic);
    if (instruction.is_salu()) {
      if (writes_exec(instruction)) states_.cause(Cause::SaluWritesExec);
    } else if (instruction.is(v_writelane_b32_e64)) {
      states_.cause(Cause::WriteLane);
    } else if (instruction.is_vmem() && float_atomics.contains(instruction.opcode())) {
      states_.cause(Cause::FloatAtomic);
    }
  }

  /// Hardly any program has, and a look costs less than a walk.
  static bool has_victim_on_gfx10_3(const Program& program) {
    for (const Block& block : program.blocks) {
      for (const Instruction* instruction : block.instructions) {
        if (instruction->format() == Format::Mimg ? nsa_dwords(*instruction, program.target) >= long_nsa_dwords
                                                  : instruction->is(s_denorm_mode) || leaves_part(*instruction))
          return true;
      }
      if (falls_out_of_part(program, block)) return true;
    }
    return false;
  }

  static void await(uint16_t /*depctr*/) {}
  bool join(const Gfx10Distances& other) { return states_.join(other.states_); }

private:
  /// With these, the instruction is four dwords long.
  static constexpr unsigned long_nsa_dwords = 2;

  const Target* target_;
  WaitStates states_;
};

/// A scalar register is overwritten before another unit has read it.
class LateScalarReads {
public:
  void check(const Instruction& instruction, Cure& cure) const {
    const bool is_valu = instruction.is_valu();
    if (is_valu ? !by_smem_.any() && !exec_outside_valu_ : !by_vector_memory_.any()) return;
    for (const Definition& result : instruction.definitions()) {
      if (!is_scalar(result.reg())) continue;
      if (!is_valu) {
        if (by_vector_memory_.intersects(result.range()))
          cure.await(depctr::vm_vsrc, "it overwrites an SGPR that a memory access has yet to read");
        continue;
      }
      if (by_smem_.intersects(result.range()))
        cure.fill(Filler::MoveToNull, "it overwrites an SGPR that SMEM has yet to read");
      if (exec_outside_valu_ && result.range().overlaps(exec_range))
        cure.await(depctr::sa_sdst, "it overwrites exec, which another unit has yet to read");
    }
  }

  void check_exit(Cure& cure) const {
    if (by_vector_memory_.any()) cure.await(depctr::vm_vsrc);
    if (by_smem_.any()) cure.fill(Filler::MoveToNull);
    if (exec_outside_valu_) cure.await(depctr::sa_sdst);
  }

  void execute_valu(const Instruction& instruction) {
    by_vector_memory_.clear();
    if (!exec_outside_valu_) return;
    for (const Definition& result : instruction.definitions())
      if (is_scalar(result.reg())) exec_outside_valu_ = false;
  }

  void execute_other(const Instruction& instruction, const Target& target) {
    exec_outside_valu_ = exec_outside_valu_ || (!instruction.is_pseudo() && instruction.depends_on_exec());
    if (instruction.is_salu()) {
      if (!instruction.definitions().empty()) by_smem_.clear();
    } else if (instruction.format() == Format::Smem) {
      for (const Operand& source : instruction.operands())
        if (is_scalar(source.reg())) by_smem_.add(source.range());
    } else if (instruction.is_memory()) {
      const Counter counter = memory_counter(instruction, target);
      add_sources(instruction, counter, target);
      if (instruction.format() == Format::Flat) add_sources(instruction, Counter::Lgkm, target);
    }
  }

  void await(uint16_t immediate) {
    if (depctr::vm_vsrc.read(immediate) == 0) by_vector_memory_.clear();
    if (depctr::sa_sdst.read(immediate) == 0) exec_outside_valu_ = false;
  }
  void await(const WaitCounts& counts) {
    by_vector_memory_.drain(counts);
    if (counts[Counter::Lgkm] == 0) by_smem_.clear();
  }

  bool join(const LateScalarReads& other) {
    bool changed = by_vector_memory_.join(other.by_vector_memory_);
    changed |= by_smem_.join(other.by_smem_);
    return join_flag(exec_outside_valu_, other.exec_outside_valu_) || changed;
  }

private:
  void add_sources(const Instruction& instruction, Counter counter, const Target& target) {
    by_vector_memory_.add(counter, {reg::exec, target.lane_mask_bytes()});
    for (const Operand& source : instruction.operands())
      if (is_scalar(source.reg())) by_vector_memory_.add(counter, source.range());
  }

  UnreadSources<ScalarSet> by_vector_memory_;
  ScalarSet by_smem_;
  bool exec_outside_valu_ = false;
};

/// The last LDS or VMEM access before a branch may swap places with the first after it, if that is of the other kind.
class AccessAcrossBranch {
public:
  void check(const Instruction& instruction, Cure& cure) const {
    if (!before_branch_.without(unit_of(instruction)).empty() && !unit_of(instruction).empty())
      cure.fill(Filler::StoreCountZero, "LDS and VMEM accesses could swap places across a branch");
  }
  void check_exit(Cure& cure) const {
    if (!seen_.empty()) cure.fill(Filler::StoreCountZero);
  }

  void execute(const Instruction& instruction) {
    if (const Flags<Unit> unit = unit_of(instruction); !unit.empty()) {
      seen_ = unit;
      before_branch_ = {};
    } else if (instruction.is_branch()) {
      before_branch_ = seen_;
    }
  }
  void await(const WaitCounts& counts) {
    if (counts[Counter::Vs] == 0) *this = {};
  }

  bool join(const AccessAcrossBranch& other) {
    const bool changed = !seen_.has_all(other.seen_) || !before_branch_.has_all(other.before_branch_);
    seen_ |= other.seen_;
    before_branch_ |= other.before_branch_;
    return changed;
  }

private:
  enum class Unit : uint8_t { Lds, Vmem };

  static Flags<Unit> unit_of(const Instruction& instruction) {
    if (instruction.format() == Format::Ds) return Unit::Lds;
    return instruction.is_vmem() && instruction.format() != Format::Flat ? Unit::Vmem : Flags<Unit>();
  }

  /// The unit of the last access, and the same if a branch has followed it.
  Flags<Unit> seen_;
  Flags<Unit> before_branch_;
};

class Gfx10Rules {
public:
  explicit Gfx10Rules(const Setting& setting) : target_(&setting.target), distances_(setting) {}

  void check(const Instruction& instruction, Cure& cure) const {
    late_reads_.check(instruction, cure);
    if (instruction.is_valu()) return last_valu_.check(instruction, cure);
    distances_.check(instruction, cure);
    if (instruction.is_memory()) across_branch_.check(instruction, cure);
  }

  void check_exit(Cure& cure, unsigned given) const {
    distances_.check_exit(cure, given);
    late_reads_.check_exit(cure);
    across_branch_.check_exit(cure);
    last_valu_.check_exit(cure);
  }

  void execute(const Instruction& instruction) {
    distances_.execute(instruction);
    if (instruction.is_valu()) {
      late_reads_.execute_valu(instruction);
      last_valu_.execute(instruction);
    } else if (instruction.is(s_waitcnt_depctr)) {
      await(instruction.salu().immediate);
    } else if (const std::optional<WaitCounts> counts = known_wait(instruction, target_->level())) {
      late_reads_.await(*counts);
      across_branch_.await(*counts);
    } else {
      late_reads_.execute_other(instruction, *target_);
      across_branch_.execute(instruction);
    }
  }

  void await(uint16_t immediate) { late_reads_.await(immediate); }

  bool join(const Gfx10Rules& other) {
    bool changed = distances_.join(other.distances_);
    changed |= late_reads_.join(other.late_reads_);
    changed |= across_branch_.join(other.across_branch_);
    return last_valu_.join(other.last_valu_) || changed;
  }

private:
  const Target* target_;
  Gfx10Distances distances_;
  LateScalarReads late_reads_;
  AccessAcrossBranch across_branch_;
  LastValu last_valu_;
};

}  // namespace

void cure_rdna1(Program& program, const PassContext& context) {
  if (program.target.level() == Level::Gfx10)
    cure_with<Gfx10Rules>(program, context);
  else if (Gfx10Distances::has_victim_on_gfx10_3(program))
    cure_with<Gfx10Distances>(program, context);
}

}  // namespace aco::hazards
