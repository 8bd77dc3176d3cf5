// What the encodings of ALU instructions can hold: constants, the constant bus, modifiers, parts of registers, SDWA,
// DPP and VOPD.

#include <algorithm>

#include "compiler/codec/size.h"
#include "compiler/ir/constraints.h"
#include "compiler/verify/layers.h"

namespace aco::verify {
namespace {

/// The slot of an operand, also in the second half of a VOPD instruction.
Slot slot_of(const Instruction& instruction, size_t index) {
  const std::span<const Slot> slots = instruction.info().operands();
  return index < slots.size() ? slots[index] : info_of(instruction.valu().opcode_y).operands()[index - slots.size()];
}

/// The chip has the inline constants, and one word holds all the literals.
bool check_constants(Reporter& reporter, const Instruction& instruction) {
  const Operand* literal = nullptr;
  for (size_t i = 0; i < instruction.operands().size(); ++i) {
    const Operand& operand = instruction.operand(i);
    if (!operand.is_constant()) continue;
    if (operand.is_literal() || slot_of(instruction, i).place == Place::Literal) {
      if (literal && literal->bits() != operand.bits())
        return reporter.fail(instruction, operand, "an instruction has room for one literal, but {} has {} and {}",
                             instruction.name(), reporter.name(*literal), reporter.name(operand));
      literal = &operand;
    } else if (operand.code() == constant_code::inverse_two_pi && !reporter.target().has(Feature::InlineInverseTwoPi)) {
      return reporter.fail(instruction, "{} has no inline constant 1/(2*PI)", reporter.gpu());
    }
  }
  return true;
}

struct DppControl {
  uint16_t first;
  uint16_t last;
  std::string_view name;
  Feature feature;
};

constexpr DppControl dpp_controls[] = {
    {0, dpp::quad_perm(3, 3, 3, 3), "quad_perm", Feature::Dpp16},
    {dpp::row_shl(1), dpp::row_shl(15), "row_shl", Feature::Dpp16},
    {dpp::row_shr(1), dpp::row_shr(15), "row_shr", Feature::Dpp16},
    {dpp::row_ror(1), dpp::row_ror(15), "row_ror", Feature::Dpp16},
    {dpp::wave_shl1, dpp::wave_shl1, "wave_shl", Feature::DppWaveShifts},
    {dpp::wave_rol1, dpp::wave_rol1, "wave_rol", Feature::DppWaveShifts},
    {dpp::wave_shr1, dpp::wave_shr1, "wave_shr", Feature::DppWaveShifts},
    {dpp::wave_ror1, dpp::wave_ror1, "wave_ror", Feature::DppWaveShifts},
    {dpp::row_mirror, dpp::row_half_mirror, "row_mirror", Feature::Dpp16},
    {dpp::row_bcast15, dpp::row_bcast31, "row_bcast", Feature::DppWaveShifts},
    {dpp::row_share(0), dpp::row_share(15), "row_share", Feature::DppRowShare},
    {dpp::row_xmask(0), dpp::row_xmask(15), "row_xmask", Feature::DppRowShare},
};

/// The byte that v_cvt_f32_ubyteN reads, which is where a sub-dword operand of it lies.
unsigned converted_byte(Opcode opcode) {
  switch (opcode) {
  case Opcode::v_cvt_f32_ubyte1: return 1;
  case Opcode::v_cvt_f32_ubyte2: return 2;
  case Opcode::v_cvt_f32_ubyte3: return 3;
  default: return 0;
  }
}

/// Their opsel bits are fetch-inactive and bound_ctrl.
bool is_permlane16(Opcode opcode) {
  return opcode == Opcode::v_permlane16_b32 || opcode == Opcode::v_permlanex16_b32 ||
         opcode == Opcode::v_permlane16_var_b32 || opcode == Opcode::v_permlanex16_var_b32;
}

/// These choose bytes of whole registers by another operand, so a value may lie anywhere in its register.
bool picks_bytes(Opcode opcode) {
  return opcode == Opcode::v_alignbyte_b32 || opcode == Opcode::v_perm_b32 || opcode == Opcode::v_cvt_pk_u8_f32;
}

class VectorRules {
public:
  VectorRules(Reporter& reporter, const Instruction& instruction)
      : reporter_(reporter),
        instruction_(instruction),
        target_(reporter.target()),
        valu_(instruction.valu()),
        operands_(instruction.operands()),
        format_(instruction.format()) {}

  bool check() const {
    if (!check_constants(reporter_, instruction_) || !check_modifiers() || !check_exceptions()) return false;
    if (valu_.is_sdwa()) return check_sdwa() && check_constant_bus();
    if (valu_.is_dpp() && !check_dpp()) return false;
    return check_halves() && check_short_only() && check_literal_fits() && check_scalar_unit() && check_constant_bus();
  }

private:
  bool require(Feature feature, std::string_view what) const {
    return target_.has(feature) || reporter_.fail(instruction_, "{} does not have {}", reporter_.gpu(), what);
  }
  bool refuse(std::string_view what) const {
    return reporter_.fail(instruction_, "{} does not take {}", instruction_.name(), what);
  }
  bool require(Trait trait, std::string_view what) const { return instruction_.has(trait) || refuse(what); }
  bool require_vgpr(size_t index, std::string_view context) const {
    return index >= operands_.size() || operands_[index].is_vgpr() || slot_of(instruction_, index).place == Place::M0 ||
           reporter_.fail(instruction_, operands_[index], "{}, operand {} of {} must be a VGPR, not {}", context,
                          index + 1, instruction_.name(), reporter_.name(operands_[index]));
  }
  bool require_no_literal(std::string_view encoding) const {
    const auto literal = std::ranges::find_if(operands_, [](Operand operand) { return operand.is_literal(); });
    return literal == operands_.end() ||
           reporter_.fail(instruction_, *literal, "on {}, {} has no room for the literal {}", reporter_.gpu(), encoding,
                          reporter_.name(*literal));
  }
  bool is_long() const { return format_ == Format::Vop3p || uses_vop3(instruction_, target_); }

  bool check_modifiers() const {
    if (const unsigned modified = valu_.neg | valu_.abs) {
      if (!require(Trait::InputModifiers, "neg or abs")) return false;
      for (size_t i = 0; modified >> i; ++i)
        if (modified >> i & 1 &&
            (i >= std::min<size_t>(operands_.size(), 3) || slot_of(instruction_, i).type == ValueType::LaneMask))
          return refuse(fmt::format("neg or abs on operand {}", i + 1));
      if (valu_.abs && format_ == Format::Vinterp) return refuse("abs");
      // The second result's register is where the abs bits would be.
      if (valu_.abs && format_ == Format::Vop3 && instruction_.definitions().size() > 1) return refuse("abs");
    }
    if (valu_.omod != OutputModifier::None && !require(Trait::Omod, "an output multiplier")) return false;
    if (valu_.clamp && !check_clamp()) return false;
    if (valu_.force_vop3 && (instruction_.has(Trait::NoVop3) || valu_.is_sdwa())) return refuse("the VOP3 encoding");
    return true;
  }

  bool check_clamp() const {
    return require(Trait::Clamp, "clamp") && (is_float(instruction_.info().definitions()[0].type) ||
                                              require(Feature::IntegerClamp, "clamp for integers"));
  }

  // ---- Sources ----

  bool check_constant_bus() const {
    const unsigned reads = constant_bus_reads(instruction_.opcode(), operands_);
    const unsigned limit = constant_bus_limit(instruction_.opcode(), target_);
    return reads <= limit ||
           reporter_.fail(instruction_, "{} reads {} SGPRs and literals, but on {} its constant bus carries only {}",
                          instruction_.name(), reads, reporter_.gpu(), limit);
  }

  bool check_literal_fits() const {
    if (target_.has(Feature::Vop3Literal) || std::ranges::none_of(operands_, &Operand::is_literal)) return true;
    return !is_long() || require_no_literal(format_ == Format::Vop3p ? "the VOP3P encoding" : "the VOP3 encoding");
  }

  /// Without a VOP3 form to fall back on, the second source is a VGPR and 16-bit values lie below v128.
  bool check_short_only() const {
    if (!instruction_.has(Trait::NoVop3)) return true;
    if (format_ == Format::Vop2 && slot_of(instruction_, 1).place == Place::Any &&
        !require_vgpr(1, "as there is no VOP3 form"))
      return false;
    if (!target_.has(Feature::True16) || instruction_.definitions().empty()) return true;
    const auto fits = [&](Operand value, Slot slot) {
      return bytes_of(slot.type, target_) != 2 || !value.has_reg() || value.reg() < PhysReg::vgpr(128) ||
             reporter_.fail(instruction_, value, "{} has no VOP3 form, so it cannot reach {}: halves end at v[127]",
                            instruction_.name(), spell(value.range()));
    };
    for (size_t i = 0; i < operands_.size(); ++i)
      if (!fits(operands_[i], slot_of(instruction_, i))) return false;
    return fits(Operand(instruction_.definition()), instruction_.info().definitions()[0]);
  }

  bool check_scalar_unit() const {
    if (instruction_.info().cost != CostClass::ValuScalarTrans) return true;
    const bool is_inline = operands_[0].is_constant() && !operands_[0].is_literal();
    return !is_inline || slot_of(instruction_, 0).type != ValueType::F16 || refuse("an inline constant");
  }

  /// Forms that an opcode's traits allow, but that some generation lacks.
  bool check_exceptions() const {
    const auto refuse_here = [&](std::string_view what) {
      return refuse(fmt::format("{} on {}", what, reporter_.gpu()));
    };
    if (valu_.variant == Variant::Plain) {
      const bool reads_lane = instruction_.is(Opcode::v_readlane_b32) || instruction_.is(Opcode::v_readlane_b32_e64);
      return !reads_lane || !operands_[1].is_literal() || refuse("a literal");
    }
    const bool is_indexed = !operands_.empty() && slot_of(instruction_, operands_.size() - 1).place == Place::M0;
    if (is_indexed && target_.level() == Level::Gfx8) return refuse_here("SDWA or DPP");
    if (instruction_.is(Opcode::v_pk_fmac_f16) && target_.level() >= Level::Gfx11) return refuse_here("DPP");
    const bool selects_part = valu_.is_sdwa() && valu_.sdwa.destination.bytes != 4;
    return !selects_part || !tied_operand(instruction_) || refuse("a dst_sel other than dword");
  }

  // ---- Parts of registers ----

  bool fail_unreachable(Operand value) const {
    return reporter_.fail(instruction_, value, "on {}, {} cannot reach {}, which starts at byte {} of its register",
                          reporter_.gpu(), instruction_.name(), spell(value.range()), value.reg().byte());
  }
  static unsigned byte_of(Operand value) { return value.has_reg() ? value.reg().byte() : 0; }

  bool check_halves() const {
    if (format_ == Format::Vop3p) return check_packed_halves();

    if (is_permlane16(instruction_.opcode()) && valu_.opsel <= 0b11) return check_no_halves();
    if (picks_bytes(instruction_.opcode()) && !valu_.opsel && reporter_.program().form == Form::Hardware) return true;

    for (size_t i = 0; i < operands_.size(); ++i) {
      const unsigned byte = byte_of(operands_[i]);
      if (byte != 0 && byte == converted_byte(instruction_.opcode())) continue;
      const bool is_selected = i < 3 && (valu_.opsel >> i & 1) != 0;
      if ((byte || is_selected) && !check_half(operands_[i], slot_of(instruction_, i))) return false;
    }
    if ((valu_.opsel & 0b111) >> operands_.size()) return refuse("opsel for an operand that it lacks");
    const bool is_selected = (valu_.opsel & ValuFields::opsel_destination) != 0;
    if (instruction_.definitions().empty()) return !is_selected || refuse("opsel for an operand that it lacks");
    if (instruction_.is(Opcode::p_v_cvt_pk_u8_f32) && !is_selected) return true;  // It reaches every byte.
    const Operand result(instruction_.definition());
    if (is_selected && result.has_reg() && result.reg_class().is_subdword() && byte_of(result) == 0)
      return fail_wrong_half(result, true);
    return (!byte_of(result) && !is_selected) || check_half(result, instruction_.info().definitions()[0]);
  }

  bool check_no_halves() const {
    const auto part = std::ranges::find_if(operands_, byte_of);
    if (part != operands_.end()) return fail_unreachable(*part);
    return !byte_of(Operand(instruction_.definition())) || fail_unreachable(Operand(instruction_.definition()));
  }

  /// `value` is in the upper part of its register, or opsel asks for that part.
  bool check_half(Operand value, Slot slot) const {
    const bool has_opsel = supports_opsel(instruction_.opcode(), slot, target_);
    if (byte_of(value) != 0) return (has_opsel && byte_of(value) == 2 && value.bytes() <= 2) || fail_unreachable(value);
    return has_opsel || reporter_.fail(instruction_, value, "on {}, {} has no opsel for {}", reporter_.gpu(),
                                       instruction_.name(), reporter_.name(value));
  }

  bool fail_wrong_half(Operand result, bool writes_high) const {
    return reporter_.fail(instruction_, result, "{} writes the {} half of its register here, not {}",
                          instruction_.name(), writes_high ? "upper" : "lower", spell(result.range()));
  }

  bool check_packed_halves() const {
    for (size_t i = 0; i < operands_.size(); ++i) {
      const bool reads_only_high = ((valu_.opsel & valu_.opsel_hi) >> i & 1) != 0;
      const unsigned byte = byte_of(operands_[i]);
      if (byte != 0 && (byte != 2 || !reads_only_high)) return fail_unreachable(operands_[i]);
    }
    const Operand result(instruction_.definition());
    if (!result.has_reg() || !result.reg_class().is_subdword()) return true;
    const bool writes_high = instruction_.is(Opcode::v_fma_mixhi_f16);
    return byte_of(result) == (writes_high ? 2 : 0) || fail_wrong_half(result, writes_high);
  }

  // ---- SDWA ----

  bool check_sdwa() const {
    if (!require(Feature::Sdwa, "SDWA") || !require(Trait::Sdwa, "SDWA") || !require_no_literal("SDWA")) return false;
    if (valu_.opsel) return refuse("opsel together with SDWA");
    if (!check_sdwa_generation()) return false;
    for (size_t i = 0; i < operands_.size(); ++i) {
      if (i < 2 && !check_selection(operands_[i], valu_.sdwa.sources[i])) return false;
      if (i == 2 && slot_of(instruction_, i).type == ValueType::LaneMask && !require_vcc(operands_[i])) return false;
    }
    if (format_ == Format::Vopc || instruction_.definitions().empty()) return true;
    if (instruction_.definitions().size() > 1 && !require_vcc(Operand(instruction_.definition(1)))) return false;
    const Operand result(instruction_.definition());
    const Selection selection = valu_.sdwa.destination;
    // The rest of the register is preserved, so a sub-dword result is exactly what is selected.
    if (result.reg_class().is_subdword() && (selection.bytes != result.bytes() || selection.offset != 0))
      return reporter_.fail(instruction_, result, "dst_sel must select exactly the {} of {}",
                            counted(result.bytes(), "byte"), reporter_.name(result));
    return check_selection(result, selection);
  }

  bool check_sdwa_generation() const {
    if (target_.has(Feature::SdwaScalarSources)) {
      if (tied_operand(instruction_)) return refuse(fmt::format("SDWA on {}", reporter_.gpu()));
      return format_ != Format::Vopc || !valu_.clamp || refuse(fmt::format("clamp with SDWA on {}", reporter_.gpu()));
    }
    if (valu_.omod != OutputModifier::None) return require(Feature::SdwaScalarSources, "an output multiplier in SDWA");
    return require_vgpr(0, "in gfx8's SDWA") && require_vgpr(1, "in gfx8's SDWA") &&
           (format_ != Format::Vopc || require_vcc(Operand(instruction_.definition())));
  }

  bool require_vcc(Operand mask) const {
    return (mask.is_value() && !mask.has_reg()) || mask.reg() == reg::vcc ||
           reporter_.fail(instruction_, mask, "with SDWA on {}, this lane mask must be in vcc, not {}", reporter_.gpu(),
                          mask.is_value() ? spell(mask.range()) : reporter_.name(mask));
  }

  bool check_selection(Operand value, Selection selection) const {
    const unsigned first = byte_of(value) + selection.offset;
    return (selection.bytes != 0 && first % selection.bytes == 0 && first + selection.bytes <= 4) ||
           reporter_.fail(instruction_, value, "SDWA cannot select {} from byte {} of a register",
                          counted(selection.bytes, "byte"), first);
  }

  // ---- DPP ----

  bool check_dpp() const {
    const bool is_dpp8 = valu_.variant == Variant::Dpp8;
    if (!(is_dpp8 ? require(Feature::Dpp8, "DPP8") : require(Feature::Dpp16, "DPP"))) return false;
    if (!require(Trait::Dpp, "DPP") || !require_no_literal("DPP") || !require_vgpr(0, "with DPP")) return false;
    if (!target_.has(Feature::DppScalarSource1) && !require_vgpr(1, "with DPP")) return false;
    if (is_long() && !require(Feature::Vop3Dpp, "DPP in the VOP3 encoding, which this instruction needs")) return false;
    if (is_dpp8) return true;

    const uint16_t control = valu_.dpp16.control;
    const auto* row = std::ranges::find_if(
        dpp_controls, [&](const DppControl& known) { return known.first <= control && control <= known.last; });
    if (row == std::end(dpp_controls)) return reporter_.fail(instruction_, "{:#x} is not a DPP control", control);
    return require(row->feature, row->name) && (!valu_.dpp16.fetch_inactive || require(Feature::DppRowShare, "fi"));
  }

  Reporter& reporter_;
  const Instruction& instruction_;
  const Target& target_;
  const ValuFields& valu_;
  std::span<const Operand> operands_;
  Format format_;
};

}  // namespace

bool check_scalar_alu(Reporter& reporter, const Instruction& instruction) {
  if (instruction.is(Opcode::s_cbranch_g_fork) && std::ranges::any_of(instruction.operands(), &Operand::is_literal))
    return reporter.fail(instruction, "{} does not take a literal", instruction.name());
  return check_constants(reporter, instruction);
}

bool check_vector_alu(Reporter& reporter, const Instruction& instruction) {
  if (instruction.format() == Format::Vopd)
    return check_constants(reporter, instruction) && check_dual_issue(reporter, instruction);
  return VectorRules(reporter, instruction).check();
}

}  // namespace aco::verify
