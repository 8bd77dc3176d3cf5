#pragma once

#include <array>

#include "emulator/run.h"

namespace aco::emulator {

/// What a wave counts as it runs, so that two programs number their events alike.
struct EventCounts {
  uint32_t messages = 0;
  uint32_t scalar_tests = 0;
  std::array<uint32_t, max_lanes> tests{};
};

/// One instruction being executed by one wave: all that its meaning may look at or change.
class Step {
public:
  Step(const Program& program, const Instruction& instruction, Origin first_origin, Wave& wave, EventCounts& counts,
       Inputs& inputs, Run& run, bool is_exact)
      : program(program),
        target(program.target),
        instruction(instruction),
        wave(wave),
        counts(counts),
        exec(wave.exec()),
        is_exact(is_exact),
        first_origin_(first_origin),
        inputs_(inputs),
        run_(run) {}

  const Program& program;
  const Target& target;
  const Instruction& instruction;
  Wave& wave;
  EventCounts& counts;
  /// As it was before the instruction.
  const LaneMask exec;
  /// See `RunOptions`.
  const bool is_exact;

  Operand operand(size_t index) const { return instruction.operand(index); }
  Definition result(size_t index = 0) const { return instruction.definition(index); }

  /// The lanes whose stores and atomics take effect outside scratch. Until exec masks are explicit, helpers run along
  /// with the other lanes, and are left out here.
  LaneMask acting_lanes() const { return program.form == Form::Selected ? exec & wave.live : exec; }

  // ---- Memory ----
  // LDS and scratch addresses are as the program computes them, within the workgroup's or the lane's own space.

  /// 1 to 4 bytes, zero-extended, for dword `dword` of the result.
  Dword load(Space space, uint64_t address, unsigned bytes, unsigned lane, unsigned dword);
  /// Changes memory, and records an output if the space is observable. Scalar stores pass `OutputKey::no_lane`.
  void store(Space space, uint64_t address, unsigned bytes, unsigned lane, Dword value);
  /// A value that is a function of `key` alone, such as a sample, for dword `dword` of the result. It is plausible
  /// for the way in which the program uses that dword.
  Dword sample(uint64_t key, unsigned dword);

  const Inputs& inputs() const { return inputs_; }

  /// A register of s_getreg_b32 that the emulator does not model. It never changes, so clocks stand still.
  Dword sample_hardware_register(unsigned id, unsigned dword) { return sample(mix(id, 0), dword); }

  /// Says what the instruction itself does with the values that `sample` gives it for dword 0.
  void use_result_as(Shape shape) {
    if (inputs_.is_learning()) inputs_.notice_use(first_origin_, shape);
  }

  // ---- The outside ----

  void observe(OutputKind kind, uint64_t place, unsigned lane, Dword value, uint32_t mask = ~0U) {
    run_.outputs.record({kind, static_cast<uint8_t>(lane), wave.id, place}, value, mask, instruction.line());
  }
  Outputs& outputs() { return run_.outputs; }
  /// Says that an undefined value decided where execution goes, or where or whether a side effect happens.
  void choose_by_undefined() {
    if (!run_.first_undefined_choice) run_.first_undefined_choice = &instruction;
  }
  /// Hands every real register to the next part.
  void hand_over_all_registers();

private:
  uint64_t locate(Space space, uint64_t address, unsigned lane) const;

  Origin first_origin_;
  Inputs& inputs_;
  Run& run_;
};

/// Whether a scalar instruction only concerns timing, caches or debuggers.
bool has_no_effect(const Instruction& instruction);

// The meanings of instructions, by family. Each returns false, for "cannot tell", if it lacks the instruction.
// Branches, phis, barriers, discards and the ends of programs are the runner's.

/// SOP1, SOP2, SOPK, SOPC and SOPP.
bool execute_salu(Step& step);
/// Every format of `is_valu` but VINTERP.
bool execute_valu(Step& step);
/// v_qsad_* and v_mqsad_*.
bool execute_quad_sad(Step& step);
/// SMEM, DS, buffer, image, flat, global and scratch.
bool execute_memory(Step& step);
/// VINTRP, VINTERP, LDSDIR, exports, p_interp_gfx11 and p_dual_src_export_gfx11.
bool execute_graphics(Step& step);
/// Reductions, scans and p_bpermute_*.
bool execute_cross_lane(Step& step);
/// The other pseudo-instructions.
bool execute_pseudo(Step& step);

}  // namespace aco::emulator
