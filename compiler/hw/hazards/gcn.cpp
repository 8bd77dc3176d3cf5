// The hazards of gfx6 to gfx9. Distance cures them all; this file finds the causes and victims of wait_states.h.
#include "compiler/hw/hazards/curer.h"
#include "compiler/hw/hazards/families.h"
#include "compiler/hw/hazards/registers.h"
#include "compiler/hw/hazards/wait_states.h"

namespace aco::hazards {
namespace {

using enum Opcode;

constexpr OpcodeSet unusual_valu = {v_readlane_b32,      v_readlane_b32_e64, v_writelane_b32, v_writelane_b32_e64,
                                    v_readfirstlane_b32, v_div_fmas_f32,     v_div_fmas_f64};

/// The bits of a hardware register that `s_setreg` or `s_getreg` names.
struct HardwareField {
  static constexpr unsigned mode = 1;
  static constexpr unsigned trap_status = 3;
  static constexpr unsigned vskip_bit = 28;

  explicit HardwareField(const Instruction& instruction)
      : id(instruction.salu().immediate & 0x3f),
        offset(instruction.salu().immediate >> 6 & 0x1f),
        size((instruction.salu().immediate >> 11) + 1) {}
  bool has_vskip() const { return id == mode && vskip_bit - offset < size; }

  unsigned id;
  unsigned offset;
  unsigned size;
};

bool writes_memory(const Instruction& instruction) {
  return instruction.has(Trait::Store) || instruction.has(Trait::Atomic);
}

bool is_scalar_buffer_access(const Instruction& instruction) {
  return !instruction.operands().empty() && instruction.operand(0).dwords() == 4;
}

/// The data of a store or atomic that takes a second cycle to read it.
const Operand* wide_store_data(const Instruction& instruction) {
  const size_t index = is_buffer(instruction.format()) ? 3 : 2;
  if (!writes_memory(instruction) || index >= instruction.operands().size()) return nullptr;
  const Operand& data = instruction.operand(index);
  if (!data.is_vgpr() || data.bytes() <= 8) return nullptr;
  // Reading an offset from an SGPR, or a full image descriptor, takes that cycle anyway.
  if (is_buffer(instruction.format()) && instruction.operand(2).is_value()) return nullptr;
  if (instruction.format() == Format::Mimg && instruction.operand(0).dwords() != 4 &&
      !instruction.memory().has(MemoryFlag::R128))
    return nullptr;
  return &data;
}

/// After a page fault, xnack repeats a whole run of SMEM instructions, so the run must leave its sources intact.
class ReplayedRun {
public:
  bool is_open() const { return is_open_; }

  bool would_break(const Instruction& instruction) const {
    ReplayedRun longer = *this;
    longer.add(instruction);
    return (longer.sources_ & longer.results_).any();
  }
  void add(const Instruction& instruction) {
    is_open_ = true;
    for (const Operand& source : instruction.operands())
      if (is_scalar(source.reg())) sources_.add(source.range());
    for (const Definition& result : instruction.definitions())
      if (is_scalar(result.reg())) results_.add(result.range());
  }
  bool join(const ReplayedRun& other) {
    bool changed = join_flag(is_open_, other.is_open_);
    changed |= sources_.join(other.sources_);
    return results_.join(other.results_) || changed;
  }

private:
  ScalarSet sources_;
  ScalarSet results_;
  bool is_open_ = false;
};

class GcnRules {
public:
  explicit GcnRules(const Setting& setting)
      : states_(setting.scratch, setting.target.level()),
        replays_(setting.target.has(Feature::XnackReplay)),
        may_meet_dpp_(setting.map.contains_dpp() || setting.map.leaves_part()) {}

  void check(const Instruction& instruction, Cure& cure) const {
    if (!states_.may_be_open() && !run_.is_open()) return;
    if (instruction.is_salu()) return check_salu(instruction, cure);
    if (instruction.format() == Format::Smem) return check_smem(instruction, cure);
    states_.protect(Victim::VectorInstruction, cure);
    if (instruction.is_valu()) return check_valu(instruction, cure);
    check_other_vector(instruction, cure);
  }

  void check_exit(Cure& cure, unsigned given) const {
    states_.protect_all(cure, given);
    if (run_.is_open() && given == 0) cure.pause(1);
  }

  void execute(const Instruction& instruction) {
    states_.pass(instruction);
    if (run_.is_open() && instruction.format() != Format::Smem) run_ = {};
    if (instruction.is_valu() || instruction.format() == Format::Vintrp)
      execute_valu(instruction);
    else if (instruction.is_salu())
      execute_salu(instruction);
    else if (instruction.is_memory())
      execute_memory(instruction);
  }

  static void await(uint16_t /*depctr*/) {}

  bool join(const GcnRules& other) {
    const bool changed = states_.join(other.states_);
    return run_.join(other.run_) || changed;
  }

private:
  // ---- Victims ----

  void check_valu(const Instruction& instruction, Cure& cure) const {
    check_overwrite(instruction, cure);
    if (states_.is_open(Cause::ValuWritesSgpr)) {
      for (const Operand& source : instruction.operands()) {
        if (source.reg() == reg::vccz) states_.protect(Victim::ReadsZeroFlag, cure, vcc_range);
        if (source.reg() == reg::execz) states_.protect(Victim::ReadsZeroFlag, cure, exec_range);
      }
    }
    if (instruction.valu().is_dpp()) {
      states_.protect(Victim::DppUsesExec, cure, exec_range);
      for (const Operand& source : instruction.operands())
        if (source.is_vgpr()) states_.protect(Victim::DppReadsVgpr, cure, source.range());
    }
    if (unusual_valu.contains(instruction.opcode())) check_unusual_valu(instruction, cure);
  }

  void check_unusual_valu(const Instruction& instruction, Cure& cure) const {
    if (instruction.is(v_div_fmas_f32) || instruction.is(v_div_fmas_f64))
      return states_.protect(Victim::DivFmasReadsVcc, cure, vcc_range);
    if (instruction.operand(0).is_vgpr()) states_.protect(Victim::ReadsLane, cure, instruction.operand(0).range());
    if (!instruction.is(v_readfirstlane_b32) && instruction.operand(1).is_value())
      states_.protect(Victim::SelectsLane, cure, instruction.operand(1).range());
  }

  void check_overwrite(const Instruction& instruction, Cure& cure) const {
    if (!states_.is_open(Cause::WideStoreReadsData)) return;
    for (const Definition& result : instruction.definitions())
      states_.protect(Victim::OverwritesStoreData, cure, result.range());
  }

  void check_salu(const Instruction& instruction, Cure& cure) const {
    switch (instruction.opcode()) {
    case s_sendmsg:
    case s_sendmsghalt:
    case s_ttracedata: return states_.protect(Victim::SendsM0, cure);
    case s_movrels_b32:
    case s_movrels_b64:
    case s_movreld_b32:
    case s_movreld_b64: return states_.protect(Victim::IndexesWithM0, cure);
    case s_getreg_b32:
    case s_setreg_b32:
    case s_setreg_imm32_b32:
      return states_.protect(Victim::AccessesHardwareRegister, cure, HardwareField(instruction).id);
    case s_rfe_b64:
    case s_rfe_restore_b64: return states_.protect(Victim::ReturnsFromTrap, cure, HardwareField::trap_status);
    default: return;
    }
  }

  void check_smem(const Instruction& instruction, Cure& cure) const {
    for (const Operand& source : instruction.operands()) {
      if (!source.is_value()) continue;
      states_.protect(Victim::SmemReadsSgpr, cure, source.range());
      if (is_scalar_buffer_access(instruction)) states_.protect(Victim::BufferLoadReadsSgpr, cure, source.range());
    }
    states_.protect(Victim::SmemAfterWrite, cure);
    if (writes_memory(instruction)) states_.protect(Victim::SmemWriteAfterAccess, cure);
    if (run_.is_open() && run_.would_break(instruction))
      cure.pause(1, "a replay of the SMEM run would find a source overwritten");
  }

  void check_other_vector(const Instruction& instruction, Cure& cure) const {
    if (instruction.format() == Format::Vintrp) {
      check_overwrite(instruction, cure);
      states_.protect(Victim::IndexesWithM0, cure);
    } else if (instruction.format() == Format::Ds) {
      if (instruction.memory().has(MemoryFlag::Gds)) states_.protect(Victim::SendsM0, cure);
      if (instruction.is(ds_read_addtid_b32) || instruction.is(ds_write_addtid_b32))
        states_.protect(Victim::IndexesWithM0, cure);
    } else if (instruction.is_vmem()) {
      for (const Operand& source : instruction.operands())
        if (is_scalar(source.reg())) states_.protect(Victim::VmemReadsSgpr, cure, source.range());
      if (instruction.memory().has(MemoryFlag::Lds) || instruction.is(buffer_store_lds_dword))
        states_.protect(Victim::IndexesWithM0, cure);
    }
  }

  // ---- Causes ----

  void execute_valu(const Instruction& instruction) {
    for (const Definition& result : instruction.definitions()) {
      if (!result.reg().is_vgpr())
        states_.cause(Cause::ValuWritesSgpr, result.range());
      else if (may_meet_dpp_)
        states_.cause(Cause::ValuWritesVgpr, result.range());
      if (instruction.format() == Format::Vintrp) states_.cause(Cause::InterpolationWritesVgpr, result.range());
    }
  }

  void execute_salu(const Instruction& instruction) {
    for (const Definition& result : instruction.definitions()) {
      if (is_scalar(result.reg())) states_.cause(Cause::SaluWritesSgpr, result.range());
      if (result.reg() == reg::m0) states_.cause(Cause::SaluWritesM0);
    }
    if (instruction.is(s_setreg_b32) || instruction.is(s_setreg_imm32_b32)) {
      const HardwareField field(instruction);
      states_.cause(Cause::SetsHardwareRegister, field.id);
      if (field.has_vskip()) states_.cause(Cause::SetsVskip);
    } else if (instruction.is(s_setvskip)) {
      states_.cause(Cause::SetsHardwareRegister, HardwareField::mode);
      states_.cause(Cause::SetsVskip);
    }
  }

  void execute_memory(const Instruction& instruction) {
    // Whoever reads a loaded register has waited for the load, and no longer depends on the ALU.
    if (states_.may_be_open()) {
      for (const Definition& result : instruction.definitions())
        for (Cause cause : {Cause::ValuWritesSgpr, Cause::SaluWritesSgpr, Cause::ValuWritesVgpr})
          states_.forget(cause, result.range());
    }

    if (instruction.format() == Format::Smem) {
      states_.cause(Cause::SmemAccess);
      if (writes_memory(instruction)) states_.cause(Cause::SmemWritesMemory);
      if (replays_) run_.add(instruction);
    } else if (instruction.is_vmem()) {
      if (const Operand* data = wide_store_data(instruction)) states_.cause(Cause::WideStoreReadsData, data->range());
    }
  }

  WaitStates states_;
  ReplayedRun run_;
  bool replays_;
  /// Without DPP, no rule cares about the commonest cause, a write to a VGPR.
  bool may_meet_dpp_;
};

}  // namespace

void cure_gcn(Program& program, const PassContext& context) { cure_with<GcnRules>(program, context); }

}  // namespace aco::hazards
