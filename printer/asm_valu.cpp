// The vector ALU formats, and interpolation.

#include "compiler/codec/size.h"
#include "compiler/codec/valu_operands.h"
#include "printer/asm_line.h"

namespace aco {
namespace {

constexpr bool bit(unsigned bits, size_t index) { return (bits >> index & 1) != 0; }

/// Lane controls whose low four bits are a number.
constexpr std::pair<uint16_t, std::string_view> counted_controls[] = {
    {dpp::row_shl(0), "row_shl"},     {dpp::row_shr(0), "row_shr"},     {dpp::row_ror(0), "row_ror"},
    {dpp::row_share(0), "row_share"}, {dpp::row_xmask(0), "row_xmask"},
};

constexpr std::pair<uint16_t, std::string_view> fixed_controls[] = {
    {dpp::wave_shl1, "wave_shl:1"},     {dpp::wave_rol1, "wave_rol:1"},     {dpp::wave_shr1, "wave_shr:1"},
    {dpp::wave_ror1, "wave_ror:1"},     {dpp::row_mirror, "row_mirror"},    {dpp::row_half_mirror, "row_half_mirror"},
    {dpp::row_bcast15, "row_bcast:15"}, {dpp::row_bcast31, "row_bcast:31"},
};

void print_lane_control(AsmLine& line, uint16_t control) {
  if (control <= UINT8_MAX) return line.list("quad_perm", control, 4, 2);
  for (const auto& [first, name] : counted_controls)
    if ((control & ~0xf) == first) return line.setting(name, control & 0xf, -1);
  for (const auto& [code, name] : fixed_controls)
    if (control == code) return line.flag(name);
  line.give_up();
}

void print_dpp(AsmLine& line, const ValuFields& valu) {
  if (valu.variant == Variant::Dpp8) {
    line.list("dpp8", valu.dpp8.lanes, 8, 3);
    return line.setting("fi", valu.dpp8.fetch_inactive);
  }
  print_lane_control(line, valu.dpp16.control);
  line.text(" row_mask:").hex(valu.dpp16.row_mask).text(" bank_mask:").hex(valu.dpp16.bank_mask);
  line.setting("bound_ctrl", valu.dpp16.bound_ctrl);
  line.setting("fi", valu.dpp16.fetch_inactive);
}

void print_vopd_half(AsmLine& line, Opcode opcode, Definition result, std::span<const Operand> operands) {
  line.mnemonic(opcode);
  line.next().value(result, ValueType::I32);
  line.next().value(operands[0], info_of(opcode).operands()[0].type);
  if (literal_position(opcode) == 0) line.next().hex(operands.back().bits());
  if (operands.size() > 1) line.next().vgprs(operands[1], 1);
  if (literal_position(opcode) == 1) line.next().hex(operands.back().bits());
}

class ValuPrinter {
public:
  ValuPrinter(AsmLine& line, const Instruction& instruction)
      : line_(line),
        instruction_(instruction),
        valu_(instruction.valu()),
        format_(instruction.format()),
        is_vop3_(uses_vop3(instruction, line.target())),
        high_(format_ == Format::Vop3p || valu_.is_sdwa() ? 0 : high_halves(instruction)),
        source_count_(named_source_count(instruction)) {}

  void print() {
    if (is_beyond_llvm()) line_.give_up();
    line_.mnemonic(instruction_.opcode(), suffix());
    print_results();
    for (size_t i = 0; i < source_count_; ++i) {
      print_source(i);
      if (i == literal_position(instruction_.opcode())) line_.next().hex(instruction_.operands().back().bits());
    }
    if (format_ == Format::Vop3p)
      print_packed_modifiers();
    else if (format_ == Format::Vinterp)
      print_vinterp_modifiers();
    else
      print_modifiers();
    if (valu_.is_sdwa()) print_sdwa();
    if (valu_.is_dpp()) print_dpp(line_, valu_);
    // LLVM has DPP comparisons only from gfx11 on.
    if (valu_.is_dpp() && format_ == Format::Vopc && line_.level() < Level::Gfx11) line_.give_up();
  }

private:
  /// Modifiers that the encoding has room for, and LLVM does not accept on this opcode.
  bool is_beyond_llvm() const {
    const auto results = instruction_.info().definitions();
    const bool has_integer_result = !results.empty() && !is_float(results[0].type);
    if (valu_.is_dpp() && format_ == Format::Vopc) return line_.level() < Level::Gfx11;
    if (instruction_.is(Opcode::v_pk_fmac_f16) && line_.level() >= Level::Gfx11) {
      const Operand source = instruction_.operand(0);
      return valu_.is_dpp() || (source.is_constant() && !source.is_literal());
    }
    if (valu_.is_sdwa()) return has_integer_result && valu_.omod != OutputModifier::None;
    return has_integer_result && valu_.clamp && line_.level() <= Level::Gfx7;
  }

  /// LLVM names the encoding where an opcode has several.
  std::string_view suffix() const {
    if (valu_.is_sdwa()) return "_sdwa";
    if (valu_.is_dpp()) return is_vop3_ || format_ == Format::Vop3p ? "_e64_dpp" : "_dpp";
    if (format_ == Format::Vop3) {
      const unsigned number = instruction_.info().numbers[static_cast<unsigned>(line_.level())];
      const bool is_long_form_of_vop2 = number >= 0x100 && number < 0x140;
      return is_long_form_of_vop2 ? "_e64" : "";
    }
    if (is_vop3_) return "_e64";
    const bool has_choice = format_ <= Format::Vopc && !instruction_.has(Trait::NoVop3);
    return has_choice && !instruction_.operands().empty() ? "_e32" : "";
  }

  void print_value(Operand value, Slot slot, bool is_high) {
    const bool needs_vgpr = format_ == Format::Vinterp || value.reg_class().is_vgpr();
    if (value.is_undefined() && needs_vgpr) value = Operand(PhysReg::vgpr(0), value.reg_class());
    line_.value(value, slot.type);
    const bool names_half = line_.target().has(Feature::True16) && format_ != Format::Vop3p;
    if (names_half && is_16_bit(slot) && value.is_vgpr()) line_.text(is_high ? ".h" : ".l");
  }

  void print_results() {
    const auto results = instruction_.definitions();
    const auto slots = instruction_.info().definitions();
    if (results.empty() || writes_exec_alone(instruction_)) return;
    line_.next();
    print_value(Operand(results[0]), slots[0], bit(high_, 3));
    if (has_scalar_second_result(instruction_)) line_.next().value(results[1], ValueType::LaneMask);
  }

  void print_source(size_t index) {
    const Operand operand = instruction_.operand(index);
    Slot slot = instruction_.info().operands()[index];
    const bool is_inline = format_ != Format::Vop3p || instruction_.has(Trait::Mix);
    const bool neg = is_inline && bit(valu_.neg, index);
    const bool abs = is_inline && bit(valu_.abs, index);
    const bool extends = valu_.is_sdwa() && index < 2 && valu_.sdwa.sources[index].sign_extend;
    // A minus sign would become part of a constant.
    const bool spells_neg = neg && !abs && !operand.is_value();
    // LLVM takes every source of a mix instruction for an f16.
    if (instruction_.has(Trait::Mix)) slot.type = ValueType::F16;
    if (abs && line_.looks_inline(operand, slot.type)) line_.give_up();
    const bool is_integer_among_floats = !is_float(slot.type) && is_float(instruction_.info().operands()[0].type);
    if ((extends && is_float(slot.type)) || ((neg || abs) && is_integer_among_floats)) line_.give_up();
    line_.next().text(spells_neg ? "neg(" : neg ? "-" : "").text(abs ? "|" : "").text(extends ? "sext(" : "");
    print_value(operand, slot, bit(high_, index));
    line_.text(extends ? ")" : "").text(abs ? "|" : "").text(spells_neg ? ")" : "");
  }

  /// The result's bit follows the last source's.
  void print_opsel() {
    const unsigned sources = high_ & low_bits(source_count_);
    if (sources != (high_ & 0b111U)) line_.give_up();
    if (instruction_.is(Opcode::v_cndmask_b16)) return;  // LLVM reads its halves from the registers' names alone.
    if (high_) line_.list("op_sel", sources | bit(high_, 3) << source_count_, source_count_ + 1);
  }

  void print_modifiers() {
    constexpr std::string_view output_modifiers[] = {"", " mul:2", " mul:4", " div:2"};
    if (is_permlane() && high_)
      line_.list("op_sel", high_, 2);
    else if (is_vop3_)
      print_opsel();
    line_.flag("clamp", valu_.clamp);
    line_.text(output_modifiers[static_cast<unsigned>(valu_.omod)]);
  }

  bool is_permlane() const {
    return instruction_.is(Opcode::v_permlane16_b32) || instruction_.is(Opcode::v_permlanex16_b32) ||
           instruction_.is(Opcode::v_permlane16_var_b32) || instruction_.is(Opcode::v_permlanex16_var_b32);
  }

  void print_vinterp_modifiers() {
    line_.flag("clamp", valu_.clamp);
    print_opsel();
    line_.setting("wait_exp", valu_.wait_exp, -1);
  }

  void print_packed_modifiers() {
    const unsigned all = low_bits(source_count_);
    const bool mixes = instruction_.has(Trait::Mix);
    const auto print_list = [&](std::string_view name, unsigned bits, unsigned assumed = 0) {
      if ((bits & all) != assumed) line_.list(name, bits, source_count_);
    };
    const bool is_sparse = instruction_.has(Trait::Wmma) && instruction_.operands().size() > source_count_;
    if (is_sparse)
      line_.setting("index_key", valu_.opsel);
    else
      print_list("op_sel", valu_.opsel);
    print_list("op_sel_hi", valu_.opsel_hi, mixes ? 0 : all);
    if (!mixes) {
      print_list("neg_lo", valu_.neg);
      print_list("neg_hi", valu_.abs);
    }
    line_.flag("clamp", valu_.clamp);
  }

  void print_sdwa() {
    constexpr std::string_view parts[] = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"};
    constexpr std::string_view unused[] = {"UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"};
    const auto print_part = [&](std::string_view name, Selection selection, PhysReg reg) {
      line_.text(name).text(parts[static_cast<unsigned>(sdwa_select(selection, reg).value_or(SdwaSelect::Dword))]);
    };
    if (format_ != Format::Vopc) {
      print_part(" dst_sel:", valu_.sdwa.destination, instruction_.definition().reg());
      line_.text(" dst_unused:").text(unused[static_cast<unsigned>(sdwa_unused(instruction_))]);
    }
    print_part(" src0_sel:", valu_.sdwa.sources[0], instruction_.operand(0).reg());
    if (format_ != Format::Vop1) print_part(" src1_sel:", valu_.sdwa.sources[1], instruction_.operand(1).reg());
  }

  AsmLine& line_;
  const Instruction& instruction_;
  const ValuFields& valu_;
  const Format format_;
  const bool is_vop3_;
  const unsigned high_;
  const size_t source_count_;
};

}  // namespace

void print_valu(AsmLine& line, const Instruction& instruction) {
  if (instruction.format() != Format::Vopd) return ValuPrinter(line, instruction).print();
  const size_t split = vopd_x_operand_count(instruction);
  print_vopd_half(line, instruction.opcode(), instruction.definition(0), instruction.operands().first(split));
  line.text(" :: ");
  print_vopd_half(line, instruction.valu().opcode_y, instruction.definition(1), instruction.operands().subspan(split));
}

void print_attribute_access(AsmLine& line, const Instruction& instruction) {
  constexpr std::string_view parameters[] = {"p10", "p20", "p0"};
  constexpr std::string_view channels[] = {".x", ".y", ".z", ".w"};
  const AttributeFields& attribute = instruction.attribute();
  const bool interpolates = instruction.format() == Format::Vintrp;
  const bool is_long = is_vop3_interpolation(instruction, line.target());
  line.mnemonic(instruction.opcode(), interpolates && !is_long && line.level() >= Level::Gfx8 ? "_e32" : "");
  line.next().value(instruction.definition(), ValueType::I32);
  if (instruction.is(Opcode::v_interp_mov_f32))
    line.next().text(parameters[instruction.operand(0).bits()]);
  else if (interpolates)
    line.next().vgprs(instruction.operand(0), 1);
  if (!instruction.is(Opcode::lds_direct_load))
    line.next().text("attr").number(attribute.attribute).text(channels[attribute.channel]);
  if (is_long && instruction.operands().size() > 2) line.next().value(instruction.operand(2), ValueType::I32);
  line.flag("high", attribute.high);
  if (instruction.is(Opcode::v_interp_p2_hi_f16)) {
    line.list("op_sel", ValuFields::opsel_destination, 4);
    if (line.level() != Level::Gfx9) line.give_up();  // LLVM knows this opsel on gfx9 alone.
  }
  if (interpolates) return;
  const bool has_two_waits = line.level() >= Level::Gfx12;
  line.setting(has_two_waits ? "wait_va_vdst" : "wait_vdst", attribute.wait_vdst, -1);
  if (has_two_waits) line.setting("wait_vm_vsrc", attribute.wait_vsrc, -1);
}

}  // namespace aco
