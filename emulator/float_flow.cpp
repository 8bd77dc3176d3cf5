#include "emulator/float_flow.h"

#include <algorithm>

#include "emulator/uses.h"

namespace aco::emulator {
namespace {

constexpr size_t any_operand = SIZE_MAX;

/// Comparisons and conversions to integers.
bool ends_floats(const Instruction& instruction) {
  return instruction.format() == Format::Vopc || instruction.format() == Format::Sopc ||
         instruction.name().substr(1).starts_with("_cvt_");
}

}  // namespace

void FloatFlow::start_run() {
  registers_.clear();
  in_memory_ = {};
}

template <typename Value>
FloatFlow::Register& FloatFlow::register_of(Value value, unsigned dword, const Wave& wave) {
  const RegisterLayout& layout = wave.layout();
  const size_t index = (value.is_vgpr() ? layout.scalar_count() : 0) + layout.index_of(value) + dword;
  if (wave.id >= registers_.size()) registers_.resize(wave.id + 1);
  std::vector<Register>& registers = registers_[wave.id];
  if (index >= registers.size()) registers.resize(index + 1);
  return registers[index];
}

FloatKinds FloatFlow::read(Operand operand, const Wave& wave, LaneMask lanes) {
  FloatKinds kinds;
  if (!operand.is_vgpr()) lanes = 1;
  for (unsigned dword = 0; operand.is_value() && dword < operand.dwords(); ++dword) {
    const Register held = register_of(operand, dword, wave);
    kinds |= {(held.halves & lanes) != 0, (held.wide & lanes) != 0};
  }
  return kinds;
}

void FloatFlow::write(Definition result, const Wave& wave, LaneMask lanes, FloatKinds kinds) {
  if (!result.is_vgpr()) lanes = 1;
  const LaneMask kept = result.bytes() % 4 ? ~LaneMask{0} : ~lanes;
  for (unsigned dword = 0; dword < result.dwords(); ++dword) {
    Register& held = register_of(result, dword, wave);
    held = {(held.halves & kept) | (kinds.has_halves ? lanes : 0), (held.wide & kept) | (kinds.has_wide ? lanes : 0)};
  }
}

void FloatFlow::before(const Instruction& instruction, const Wave& wave) {
  // An instruction with a scalar result may read a lane that is switched off.
  const bool reads_any_lane = !instruction.definitions().empty() && instruction.definition().is_sgpr();
  sources_.clear();
  for (const Operand operand : instruction.operands())
    sources_.push_back(read(operand, wave, reads_any_lane ? wave.all_lanes() : wave.exec()));
}

void FloatFlow::after(const Instruction& instruction, const Wave& wave, LaneMask exec) {
  const bool is_test = instruction.is(Opcode::p_unit_test);
  const bool stores =
      instruction.has(Trait::Store) || instruction.has(Trait::Atomic) || instruction.is(Opcode::p_spill);
  const bool shows =
      is_test || stores || instruction.definitions().empty() || instruction.is(Opcode::p_dual_src_export_gfx11);
  FloatKinds kinds;
  for (size_t index = 0; index < sources_.size(); ++index) {
    kinds |= sources_[index];
    if (shows) shown_[{instruction.line(), index}] |= sources_[index];
  }
  if (shows) shown_[{instruction.line(), any_operand}] |= kinds;
  if (stores) in_memory_ |= kinds;

  const ValueType type = result_type(instruction);
  const bool is_half = type == ValueType::F16 || type == ValueType::F16x2;
  if (is_float(type))
    kinds = {is_half, !is_half};
  else if (is_test || ends_floats(instruction) || instruction.format() == Format::Smem)
    kinds = {};
  else if (instruction.format() == Format::Ds || instruction.is(Opcode::p_reload))
    kinds |= in_memory_;
  else if (instruction.is_memory())
    kinds = in_memory_;
  if (instruction.format() == Format::Vopd) {
    kinds.has_wide |= is_float(info_of(instruction.valu().opcode_y).definitions()[0].type);
    for (const FloatKinds source : sources_)
      kinds |= source;
  }
  anywhere_ |= kinds;

  const bool is_copy = instruction.is(Opcode::p_parallelcopy);
  const bool ignores_exec = instruction.name().starts_with("v_writelane");
  for (size_t index = 0; index < instruction.definitions().size(); ++index)
    write(instruction.definition(index), wave, ignores_exec ? wave.all_lanes() : exec,
          is_copy ? sources_[index] : kinds);
}

FloatKinds FloatFlow::kinds_of(const OutputKey& key, const Output& output) const {
  if (key.kind == OutputKind::Handover) return anywhere_;
  const auto found = shown_.find({output.line, key.kind == OutputKind::Test ? tested_operand(key.place) : any_operand});
  return found == shown_.end() ? FloatKinds() : found->second;
}

}  // namespace aco::emulator
