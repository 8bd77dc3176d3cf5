// How a VALU instruction's sources reach its operation, and the outcome its registers: DPP, SDWA, opsel and modifiers.
#include <algorithm>

#include "emulator/alu/operation.h"
#include "emulator/alu/sources.h"

namespace aco::emulator {
namespace {

/// On gfx9, only these and the opcodes with opsel leave the other half of a 16-bit result's register alone.
constexpr Opcode preserving_on_gfx9[] = {Opcode::v_mac_f16, Opcode::v_madak_f16, Opcode::v_madmk_f16};

bool preserves_other_half(Opcode opcode, const Target& target) {
  if (target.level() != Level::Gfx9) return target.level() > Level::Gfx9;
  if (info_of(opcode).format >= Format::Vop3) return name_of(opcode).find("legacy") == std::string_view::npos;
  return std::ranges::find(preserving_on_gfx9, opcode) != std::end(preserving_on_gfx9);
}

Dword extended(Dword value, unsigned bits) {
  return {static_cast<uint32_t>(sign_extend(value.bits, bits)),
          static_cast<uint32_t>(sign_extend(value.undefined, bits))};
}

/// A value that is merely moved is still the input that it was.
Origin origin_of(uint64_t moved, Dword first, Dword second) {
  return first.bits == moved ? first.origin : second.bits == moved ? second.origin : 0;
}

/// One operation over all lanes. It reads everything before it writes, as the two halves of VOPD need.
class VectorOperation {
public:
  VectorOperation(Step& step, Opcode opcode, const Evaluator& evaluator, std::span<const Operand> operands,
                  std::span<const Definition> results)
      : step_(step),
        valu_(step.instruction.valu()),
        opcode_(opcode),
        evaluator_(evaluator),
        operands_(operands),
        results_(results),
        is_mix_(info_of(opcode).has(Trait::Mix)),
        picks_halves_(info_of(opcode).format == Format::Vop3p && !is_mix_),
        opsel_(valu_.opsel | implied_opsel()) {
    evaluator_.set_output_modifiers(valu_.omod, valu_.clamp);
    evaluator_.set_signed_parts(valu_.neg);
    const std::span<const Slot> slots = info_of(opcode).operands();
    for (unsigned i = 0; i < std::min(operands.size(), slots.size()); ++i) {
      const bool is_half = is_mix_ && bit(valu_.opsel_hi, i);
      if (is_half) evaluator_.read_as_half(i);
      if (slots[i].type == ValueType::LaneMask)
        conditions_ = step.wave.read_mask(operands[i]);
      else
        sources_[i] =
            AluSource(step.wave, operands[i], is_half ? ValueType::F16 : slots[i].type, evaluator.is_signed());
    }
  }

  void evaluate() {
    // These have scalar sources and a scalar result, and run whatever exec holds.
    const bool is_scalar = results_[0].is_sgpr() && !is_comparison();
    LaneMask lanes = is_scalar ? 1 : step_.exec;
    if (valu_.variant == Variant::Plain && !picks_halves_ && evaluator_.takes_dwords())
      lanes &= ~evaluate_dwords(lanes);
    for (const unsigned lane : LanesIn(lanes)) {
      const DppChoice choice =
          valu_.is_dpp() ? choose_dpp_lane(valu_, lane, step_.exec) : DppChoice{DppChoice::Kind::Lane, lane};
      if (choice.kind == DppChoice::Kind::Disabled) continue;
      const std::array<Qword, 3> raw{choice.kind == DppChoice::Kind::Zero ? Qword() : sources_[0][choice.lane],
                                     sources_[1][lane], sources_[2][lane]};
      const Evaluator::Result result = evaluator_.is_packed() ? apply_to_halves(raw, lane) : apply(raw, lane);
      written_ |= LaneMask{1} << lane;
      bits_[lane] = result.value.bits;
      undefined_[lane] = result.value.undefined;
      flags_.bits |= uint64_t{result.flag.bits} << lane;
      flags_.undefined |= uint64_t{result.flag.undefined} << lane;
      origins_[lane] =
          is_move() ? origin_of(result.value.bits, sources_[0].low(choice.lane), sources_[1].low(lane)) : 0;
    }
  }

  void commit() {
    for (const Definition mask : results_.subspan(is_comparison() ? 0 : 1))
      step_.wave.write_mask(mask, flags_);
    if (is_comparison()) return;
    const Definition result = results_[0];
    if (result.is_sgpr()) return step_.wave.write_scalar(result, written_ & 1 ? value_in(0).dword(0) : Dword());

    // Until it has a register, a sub-dword value has no neighbours, so it may not rely on what is done to them.
    const bool is_lone = step_.wave.layout().is_virtual(result) && result.bytes() < 4;
    Lanes& low = step_.wave.vector(result);
    if (evaluator_.result_bits() == 32 && !valu_.is_sdwa() && !is_lone) {
      for (const unsigned lane : LanesIn(written_))
        low[lane] = {value_in(lane).dword(0).bits, value_in(lane).dword(0).undefined, origins_[lane]};
      return;
    }
    const bool preserves = preserves_other_half(opcode_, step_.target);
    for (const unsigned lane : LanesIn(written_)) {
      low[lane] = place(value_in(lane).dword(0), low[lane], preserves);
      low[lane].origin = origins_[lane];
      if (is_lone) low[lane].undefined |= ~0U << 8 * result.bytes();
      if (evaluator_.result_bits() == 64) step_.wave.vector(result, 1)[lane] = value_in(lane).dword(1);
    }
  }

private:
  static bool bit(uint8_t mask, unsigned index) { return (mask >> index & 1) != 0; }
  Qword value_in(unsigned lane) const { return {bits_[lane], undefined_[lane]}; }
  bool is_comparison() const { return info_of(opcode_).format == Format::Vopc; }
  bool is_move() const {
    return opcode_ == Opcode::v_mov_b32 || opcode_ == Opcode::v_cndmask_b32 || opcode_ == Opcode::v_dual_mov_b32 ||
           opcode_ == Opcode::v_dual_cndmask_b32;
  }

  /// The common case: whole dwords from the lane itself. Gives the lanes that it did, whose sources are all defined.
  LaneMask evaluate_dwords(LaneMask lanes) {
    const auto sign_if = [&](uint8_t modifier, unsigned index) {
      return index < evaluator_.source_count() && bit(modifier, index) ? 0x80000000U : 0;
    };
    const uint32_t kept[] = {~sign_if(valu_.abs, 0), ~sign_if(valu_.abs, 1), ~sign_if(valu_.abs, 2)};
    const uint32_t flipped[] = {sign_if(valu_.neg, 0), sign_if(valu_.neg, 1), sign_if(valu_.neg, 2)};
    const bool moves = is_move();
    LaneMask done = 0;
    LaneMask flags = 0;
    for (const unsigned lane : LanesIn(lanes & ~conditions_.undefined)) {
      const Dword& a = sources_[0].low(lane);
      const Dword& b = sources_[1].low(lane);
      const Dword& c = sources_[2].low(lane);
      if (a.undefined | b.undefined | c.undefined) continue;
      const uint64_t bits =
          evaluator_.apply_to_dwords((a.bits & kept[0]) ^ flipped[0], (b.bits & kept[1]) ^ flipped[1],
                                     (c.bits & kept[2]) ^ flipped[2], conditions_.bits >> lane & 1, lane);
      bits_[lane] = bits;
      undefined_[lane] = 0;
      origins_[lane] = moves ? origin_of(bits, a, b) : 0;
      flags |= LaneMask{evaluator_.flag_for(bits)} << lane;
      done |= LaneMask{1} << lane;
    }
    flags_.bits = flags;
    written_ = done;
    return done;
  }

  unsigned first_byte(Operand operand) const { return operand.is_value() ? step_.wave.layout().byte_of(operand) : 0; }

  /// A 16-bit value in the upper half of its register needs no modifier to be found there.
  uint8_t implied_opsel() const {
    if (info_of(opcode_).format == Format::Vop3p || valu_.is_sdwa()) return 0;
    uint8_t bits = step_.wave.layout().byte_of(results_[0]) == 2 ? ValuFields::opsel_destination : 0;
    for (unsigned i = 0; i < std::min<size_t>(operands_.size(), 3); ++i)
      if (first_byte(operands_[i]) == 2) bits |= 1U << i;
    return bits;
  }

  /// Packed math chooses and negates each half of a source separately.
  Qword half_of(Qword raw, unsigned index, bool high) const {
    // From gfx11 on, both halves of v_pk_fmac_f16 see an inline constant.
    if (opcode_ == Opcode::v_pk_fmac_f16 && index == 0 && step_.target.level() >= Level::Gfx11)
      high &= !operands_[0].is_constant() || operands_[0].is_literal();
    const bool takes_high = picks_halves_ ? bit(high ? valu_.opsel_hi : valu_.opsel, index) : high;
    const Dword half = raw.dword(0).field(takes_high ? 16 : 0, 16);
    return {half.bits ^ (picks_halves_ && bit(high ? valu_.abs : valu_.neg, index) ? 0x8000U : 0), half.undefined};
  }

  Qword modified(Qword value, unsigned index) const {
    if (picks_halves_) {
      const ValueType type = info_of(opcode_).operands()[index].type;
      if (type == ValueType::F32) {  // The addend of a dot product.
        if (bit(valu_.neg, index)) value.bits ^= 0x80000000;
        return value;
      }
      if (type != ValueType::F16x2 && type != ValueType::I16x2) return value;
      const Qword low = half_of(value, index, false);
      const Qword high = half_of(value, index, true);
      return {low.bits | high.bits << 16, low.undefined | high.undefined << 16};
    }
    if (valu_.is_sdwa() && index < 2 && valu_.sdwa.sources[index].bytes < 4) {
      const Selection selection = valu_.sdwa.sources[index];
      const Dword part =
          value.dword(0).field(8 * (selection.offset + first_byte(operands_[index])), 8 * selection.bytes);
      value = Qword::of(selection.sign_extend ? extended(part, 8 * selection.bytes) : part, {});
    } else if (bit(opsel_, index) && evaluator_.source_bits(index) == 16) {
      value = Qword::of(value.dword(0).field(16, 16), {});
    }
    const uint64_t sign = uint64_t{1} << (evaluator_.source_bits(index) - 1);
    if (bit(valu_.abs, index)) value.bits &= ~sign;
    if (bit(valu_.neg, index)) value.bits ^= sign;
    return value;
  }

  Evaluator::Result apply(std::array<Qword, 3> sources, unsigned lane) {
    if (valu_.neg || valu_.abs || opsel_ || valu_.is_sdwa() || picks_halves_)
      for (unsigned i = 0; i < evaluator_.source_count(); ++i)
        sources[i] = modified(sources[i], i);
    return evaluator_.apply(sources, Qword{conditions_.bits >> lane, conditions_.undefined >> lane}.dword(0), lane);
  }

  Evaluator::Result apply_to_halves(const std::array<Qword, 3>& raw, unsigned lane) {
    const auto half = [&](bool high) {
      return evaluator_.apply({half_of(raw[0], 0, high), half_of(raw[1], 1, high), half_of(raw[2], 2, high)}, {}, lane)
          .value.dword(0);
    };
    return {Qword::of(half(false).with_field(16, 16, half(true)), {}), {}};
  }

  /// The register's new content.
  Dword place(Dword value, Dword old, bool preserves) const {
    const Definition result = results_[0];
    if (valu_.is_sdwa()) {
      const Selection selection = valu_.sdwa.destination;
      const unsigned first = 8 * ((selection.offset + step_.wave.layout().byte_of(result)) % 4);
      const unsigned bits = 8 * selection.bytes;
      if (result.bytes() < 4) return old.with_field(first, bits, value);
      return Dword().with_field(first, 32 - first,
                                selection.sign_extend ? extended(value, bits) : value.field(0, bits));
    }
    if (evaluator_.result_bits() != 16 || evaluator_.is_packed()) return value;
    const bool is_high = is_mix_ ? opcode_ == Opcode::v_fma_mixhi_f16 : opsel_ & ValuFields::opsel_destination;
    return (preserves ? old : Dword()).with_field(is_high ? 16 : 0, 16, value);
  }

  Step& step_;
  const ValuFields& valu_;
  Opcode opcode_;
  Evaluator evaluator_;
  std::span<const Operand> operands_;
  std::span<const Definition> results_;
  bool is_mix_;
  bool picks_halves_;
  uint8_t opsel_;
  std::array<AluSource, 3> sources_;
  Qword conditions_;

  LaneMask written_ = 0;
  /// Only the lanes of `written_` are set, since clearing all would cost more than most operations.
  std::array<uint64_t, max_lanes> bits_;
  std::array<uint64_t, max_lanes> undefined_;
  std::array<Origin, max_lanes> origins_;
  Qword flags_;
};

/// After s_set_gpr_idx_on, m0 holds a distance in its low byte, and in bits 12 to 15 which of the three sources and the
/// result move by it. False if one would leave the register file.
bool index_vgprs(const Wave& wave, std::span<Operand> operands, std::span<Definition> results) {
  const uint32_t m0 = wave.sgpr(reg::m0.index()).bits;
  const auto move = [&](auto& value, unsigned role) {
    if (!value.is_vgpr() || !(m0 >> (12 + role) & 1)) return true;
    const unsigned number = value.reg().number() + (m0 & 0xff);
    if (wave.layout().is_virtual(value) || number + value.dwords() > wave.vgpr_count()) return false;
    value.set_reg(PhysReg::vgpr(number).plus_bytes(value.reg().byte()));
    return true;
  };
  for (unsigned index = 0; index < std::min<size_t>(operands.size(), 3); ++index)
    if (!move(operands[index], index)) return false;
  return results.empty() || move(results.front(), 3);
}

/// An instruction that is not VOPD.
bool execute_single(Step& step, std::span<const Operand> operands, std::span<const Definition> results) {
  const Opcode opcode = step.instruction.opcode();
  const std::optional<Evaluator> evaluator = Evaluator::of(opcode, step.wave.float_mode, step.is_exact);
  if (!evaluator) return false;
  if (!step.exec && results.size() == 1 && results[0].is_vgpr()) return true;
  VectorOperation operation(step, opcode, *evaluator, operands, results);
  operation.evaluate();
  operation.commit();
  return true;
}

bool execute_indexed(Step& step) {
  const Instruction& instruction = step.instruction;
  std::vector<Operand> operands(instruction.operands().begin(), instruction.operands().end());
  std::vector<Definition> results(instruction.definitions().begin(), instruction.definitions().end());
  return index_vgprs(step.wave, operands, results) && execute_single(step, operands, results);
}

bool execute_dual(Step& step) {
  const Instruction& instruction = step.instruction;
  const Opcode opcode_y = instruction.valu().opcode_y;
  const std::optional<Evaluator> for_x = Evaluator::of(instruction.opcode(), step.wave.float_mode, step.is_exact);
  const std::optional<Evaluator> for_y = Evaluator::of(opcode_y, step.wave.float_mode, step.is_exact);
  if (!for_x || !for_y) return false;
  const size_t x_count = instruction.info().operands().size();
  VectorOperation x(step, instruction.opcode(), *for_x, instruction.operands().first(x_count),
                    instruction.definitions().first(1));
  VectorOperation y(step, opcode_y, *for_y, instruction.operands().subspan(x_count), instruction.definitions().last(1));
  x.evaluate();
  y.evaluate();
  y.commit();
  x.commit();
  return true;
}

}  // namespace

bool execute_valu(Step& step) {
  if (move_between_lanes(step)) return true;
  if (step.wave.indexes_vgprs) return execute_indexed(step);
  if (step.instruction.format() == Format::Vopd) return execute_dual(step);
  return execute_single(step, step.instruction.operands(), step.instruction.definitions());
}

}  // namespace aco::emulator
