#include "compiler/analysis/resources.h"

#include <algorithm>
#include <array>

namespace aco {
namespace {

/// Logs do not say how large a geometry workgroup is. Those that use LDS are made as large as they can be.
unsigned likely_workgroup_size(const ShaderInfo& info) {
  constexpr unsigned largest_graphics_workgroup = 256;
  const bool is_unknown = !info.workgroup_size() && info.lds_bytes && info.hardware_stage != HardwareStage::Compute;
  return is_unknown ? largest_graphics_workgroup : info.workgroup_size();
}

class ResourceCounter {
public:
  explicit ResourceCounter(const Program& program)
      : target_(program.target),
        first_shared_vgpr_(program.info.first_shared_vgpr),
        resources_(declared_resources(program.info)) {}

  void count(const Instruction& instruction) {
    for (const Operand operand : instruction.operands())
      if (operand.has_reg()) use(operand.range());
    for (const Definition result : instruction.definitions())
      if (result.has_reg()) use(result.range());
    resources_.uses_vcc |= instruction.is(Opcode::s_cbranch_vccz) || instruction.is(Opcode::s_cbranch_vccnz);
    resources_.uses_flat_scratch |= instruction.format() == Format::Scratch;
    if (is_spill_store(instruction)) reach_slot(instruction);
    track_constants(instruction);
  }

  Resources resources() const {
    Resources result = resources_;
    result.scratch_bytes = std::max({result.scratch_bytes, certain_end_, declares_slots_ ? 0 : guessed_end_});
    return result;
  }

private:
  void use(RegRange range) {
    const unsigned end = range.first.number() + range.dwords();
    if (range.first.is_vgpr())
      resources_.vgprs = std::max(resources_.vgprs, first_shared_vgpr_ ? first_shared_vgpr_ : end);
    else if (end <= target_.chip().addressable_sgprs)
      resources_.sgprs = std::max(resources_.sgprs, end);
    else
      resources_.uses_vcc |= range.overlaps({reg::vcc, 8});
  }

  /// A spill's address is its offset, plus for scratch instructions a constant that was moved to an SGPR. The constant
  /// is a guess, for headers that leave the slots out: one that has room for any slot has room for those.
  void reach_slot(const Instruction& store) {
    int64_t end = int64_t{store.memory().offset} + store.operands().back().bytes();
    const Operand base = store.operand(1);
    const bool is_guessed = store.format() == Format::Scratch && base.has_reg() && !base.is_vgpr();
    if (is_guessed) end += constants_[base.reg().index()];
    constexpr int64_t largest = 1 << 24;
    declares_slots_ |= end > 0 && end <= resources_.scratch_bytes;
    unsigned& furthest = is_guessed ? guessed_end_ : certain_end_;
    furthest = static_cast<unsigned>(std::clamp<int64_t>(end, furthest, largest));
  }

  void track_constants(const Instruction& instruction) {
    if (instruction.is(Opcode::s_movk_i32))
      constants_[instruction.definition().reg().number()] = static_cast<int16_t>(instruction.salu().immediate);
    else if (instruction.is(Opcode::s_mov_b32) && instruction.operand(0).is_constant())
      constants_[instruction.definition().reg().number()] = static_cast<int32_t>(instruction.operand(0).bits());
    else if (instruction.is(Opcode::s_mov_b32) && instruction.operand(0).has_reg())
      constants_[instruction.definition().reg().number()] = constants_[instruction.operand(0).reg().number()];
  }

  const Target& target_;
  unsigned first_shared_vgpr_;
  Resources resources_;
  unsigned certain_end_ = 0;
  unsigned guessed_end_ = 0;
  bool declares_slots_ = false;
  std::array<int32_t, PhysReg::first_vgpr> constants_{};
};

}  // namespace

Resources declared_resources(const ShaderInfo& info) {
  return {.shared_vgprs = info.first_shared_vgpr ? ShaderInfo::shared_vgpr_count : 0,
          .scratch_bytes = info.scratch_bytes,
          .lds_bytes = info.lds_bytes,
          .pixel_inputs = info.pixel_inputs,
          .workgroup_size = likely_workgroup_size(info),
          .wgp_mode = info.wgp_mode};
}

Resources resources_of(const Program& program) {
  ResourceCounter counter(program);
  for (const Block& block : program.blocks)
    for (const Instruction* instruction : block.instructions)
      counter.count(*instruction);
  return counter.resources();
}

}  // namespace aco
