// Bytes and halves of registers, which many instructions can pick out for themselves.

#include <algorithm>

#include "compiler/ir/constraints.h"
#include "compiler/ir/sdwa.h"
#include "compiler/opt/peephole/canonical.h"
#include "compiler/opt/peephole/topics.h"

namespace aco::opt {
namespace {

using enum Opcode;

/// An operand is these bytes of a register, extended if it is wider.
struct Part {
  Operand whole;
  Selection selection;
};

std::optional<Part> field_of(Operand whole, std::optional<uint64_t> offset, std::optional<uint64_t> bits,
                             bool is_signed) {
  if (!offset || (bits != 8 && bits != 16) || *offset % *bits != 0 || *offset + *bits > 8 * whole.bytes() ||
      !whole.is_temp())
    return std::nullopt;
  return Part{Operand(whole.temp(), whole.reg_class()), Selection::part(*offset / 8, *bits / 8, is_signed)};
}

std::optional<Part> part_by_shift(const Facts& facts, const Expression& shift) {
  const auto constant = [&](size_t i) { return facts.constant_of(shift[i].operand); };
  switch (shift.opcode) {
  case v_and_b32:
    for (size_t i = 0; i < 2; ++i)
      if (constant(i) == 0xff || constant(i) == 0xffff)
        return field_of(shift[1 - i].operand, 0, constant(i) == 0xff ? 8 : 16, false);
    return std::nullopt;
  case v_lshrrev_b32:
  case v_ashrrev_i32:
    return field_of(shift[1].operand, constant(0), 32 - constant(0).value_or(0), shift.opcode == v_ashrrev_i32);
  default: return field_of(shift[0].operand, constant(1), constant(2), shift.opcode == v_bfe_i32);
  }
}

std::optional<Part> part_behind(const Facts& facts, Operand operand) {
  if (!facts.is(operand, Origin::Part) || operand.has_reg()) return std::nullopt;
  const Instruction* definer = facts.look_through(operand);
  if (!definer) return std::nullopt;
  if (!definer->is_pseudo()) {
    const std::optional<Expression> shift = expression_of(*definer);
    return shift ? part_by_shift(facts, *shift) : std::nullopt;
  }
  const Operand whole = definer->operand(0);
  if (whole.reg_class().is_linear_vgpr()) return std::nullopt;
  if (definer->is(p_extract)) {
    const unsigned bits = definer->operand(2).bits();
    if (definer->definition().temp() != operand.temp() || bits > 8 * operand.bytes()) return std::nullopt;
    return field_of(whole, definer->operand(1).bits() * bits, bits, definer->operand(3).bits() != 0);
  }
  unsigned offset = definer->is(p_extract_vector) ? definer->operand(1).bits() * operand.bytes() : 0;
  for (const Definition* part = definer->definitions().data(); part->temp() != operand.temp(); ++part)
    offset += part->bytes();
  return field_of(whole, 8 * offset, 8 * operand.bytes(), false);
}

/// The same operation where it reads the part straight from the whole, with no SDWA.
std::optional<Expression> reading_part(const Facts& facts, Expression expression, size_t index, Part part) {
  constexpr Opcode byte_conversions[] = {v_cvt_f32_ubyte0, v_cvt_f32_ubyte1, v_cvt_f32_ubyte2, v_cvt_f32_ubyte3};
  const Selection selection = part.selection;
  const bool is_half = selection.bytes == 2;
  const bool is_extended = expression[index].operand.bytes() == 4;
  const bool is_plain_narrowing = selection.offset == 0 && selection.bytes == expression[index].operand.bytes();
  Source& source = expression[index];
  const bool reads_low_half = !source.opsel && (expression.info().format != Format::Vop3p ||
                                                source.opsel_hi == expression.info().has(Trait::Mix));
  if (!reads_low_half) return std::nullopt;
  source.operand = part.whole;
  source.opsel = selection.offset == 2;

  const ValueType type = expression.type_of(index);
  if (expression.info().format == Format::Vop3p) {
    if (!is_half || (!expression.info().has(Trait::Mix) && type != ValueType::F16x2 && type != ValueType::I16x2))
      return std::nullopt;
    source.opsel_hi |= source.opsel;
    return expression;
  }
  if (type == ValueType::F16 || type == ValueType::I16) return is_half ? std::optional(expression) : std::nullopt;
  // What lies above a narrow operand does not matter.
  if (!is_extended) return is_plain_narrowing ? std::optional(expression) : std::nullopt;
  switch (expression.opcode) {
  case v_cvt_f32_u32:
  case v_cvt_f32_i32:
    if (is_half || selection.sign_extend || (selection.offset && part.whole.bytes() != 4)) return std::nullopt;
    source.opsel = false;
    expression.opcode = byte_conversions[selection.offset];
    return expression;
  case v_lshlrev_b32:
  case v_lshl_or_b32:
  case v_lshl_add_u32: {
    const size_t value = expression.opcode == v_lshlrev_b32 ? 1 : 0;
    const uint64_t amount = facts.constant_of(expression[1 - value].operand).value_or(0) & 31;
    return index == value && selection.offset == 0 && amount + 8 * selection.bytes >= 32 ? std::optional(expression)
                                                                                         : std::nullopt;
  }
  case v_mul_u32_u24:
  case v_mad_u32_u24: {
    if (index > 1 || !is_half || selection.sign_extend || expression.clamp) return std::nullopt;
    Source other = expression[1 - index];
    if (leading_zeros(facts, other.operand) < 16) return std::nullopt;
    if (other.operand.is_constant())
      other.operand = *constant_for(other.operand.bits(), ValueType::I16, facts.target());
    return Expression(v_mad_u32_u16,
                      {source, other, expression.count > 2 ? expression[2] : Source{Operand::constant(0)}});
  }
  default: return std::nullopt;
  }
}

/// Whether SDWA neither picks from the operand nor extends its sign.
bool reads_as_it_is(const Instruction& instruction, size_t index) {
  if (!instruction.valu().is_sdwa()) return true;
  const Selection selection = instruction.valu().sdwa.sources[index];
  return selection == Selection::dword() ||
         (selection.offset == 0 && !selection.sign_extend && selection.bytes >= instruction.operand(index).bytes());
}

/// SDWA has no field for a lane mask that is read, or for a carry.
bool can_have_masks_in_vcc(const Instruction& instruction) {
  const auto operands = instruction.operands();
  const Definition last = instruction.definitions().back();
  return (operands.size() < 3 || (operands[2].is_temp() && !operands[2].has_reg())) &&
         (last.is_vgpr() || !last.has_reg() || last.reg() == reg::vcc);
}

/// Narrow stores read only the low bytes of their data.
void fold_stored_part(Editor& editor) {
  const Instruction& store = editor.current();
  const size_t index = store.format() == Format::Ds ? 1 : is_buffer(store.format()) ? 3 : 2;
  if (index >= store.operands().size() || store.format() == Format::Mimg || store.has(Trait::D16)) return;
  const ValueType type = store.info().operands()[index].type;
  if (type != ValueType::I8 && type != ValueType::I16) return;
  const std::optional<Part> part = part_behind(editor.facts(), store.operand(index));
  if (part && part->whole.is_vgpr() && part->selection.offset == 0 &&
      part->selection.bytes >= bytes_of(type, editor.target()))
    editor.replace_operand("stored-part", index, part->whole);
}

/// Loads of one size, by what they do to the rest of the register.
struct NarrowLoads {
  unsigned bytes;
  Opcode keeping;
  Opcode zeroing;
  Opcode extending;
};
constexpr NarrowLoads narrow_loads[] = {
    {1, ds_read_u8_d16, ds_read_u8, ds_read_i8},
    {2, ds_read_u16_d16, ds_read_u16, ds_read_i16},
    {1, buffer_load_ubyte_d16, buffer_load_ubyte, buffer_load_sbyte},
    {2, buffer_load_short_d16, buffer_load_ushort, buffer_load_sshort},
    {1, global_load_ubyte_d16, global_load_ubyte, global_load_sbyte},
    {2, global_load_short_d16, global_load_ushort, global_load_sshort},
    {1, scratch_load_ubyte_d16, scratch_load_ubyte, scratch_load_sbyte},
    {2, scratch_load_short_d16, scratch_load_ushort, scratch_load_sshort},
};

}  // namespace

bool fold_extension_into_load(Editor& editor) {
  Facts& facts = editor.facts();
  const Instruction& extension = editor.current();
  if (!extension.is(p_extract) || extension.definition().reg_class() != rc::v1 || !extension.operand(1).is_constant(0))
    return false;
  const Operand narrow = extension.operand(0);
  Instruction* load = facts.definer_of(narrow);
  if (!load || !load->is_memory() || !facts.is_only_reader(narrow) || tied_operand(*load) ||
      load->definition().has_reg())
    return false;
  const auto* row = std::ranges::find_if(
      narrow_loads, [&](const NarrowLoads& each) { return load->is(each.keeping) || load->is(each.zeroing); });
  if (row == std::end(narrow_loads) || 8 * row->bytes != extension.operand(2).bits()) return false;

  const Opcode opcode = extension.operand(3).bits() ? row->extending : row->zeroing;
  if (!editor.replace_with_copy("extending-load", Operand(narrow.temp(), rc::v1))) return false;
  load->set_opcode(opcode);
  load->definition().set_reg_class(rc::v1);
  facts.program().set_class(narrow.temp(), rc::v1);
  return true;
}

void fold_parts(Editor& editor) {
  if (!editor.reads(Origin::Part)) return;
  if (editor.current().has(Trait::Store)) return fold_stored_part(editor);
  if (!editor.current().is_valu()) return;
  for (size_t i = 0; i < editor.current().operands().size(); ++i) {
    const std::optional<Part> part = part_behind(editor.facts(), editor.current().operand(i));
    const std::optional<Expression> plain = part ? expression_of(editor.current()) : std::nullopt;
    const std::optional<Expression> direct = plain ? reading_part(editor.facts(), *plain, i, *part) : std::nullopt;
    if (direct) editor.replace("part-source", *direct);
  }
}

void fold_parts_by_sdwa(Editor& editor) {
  const Target& target = editor.target();
  Instruction& instruction = editor.current();
  if (!editor.reads(Origin::Part) || !target.has(Feature::Sdwa) || !instruction.has(Trait::Sdwa)) return;
  for (size_t i = 0; i < std::min<size_t>(instruction.operands().size(), 2); ++i) {
    const Operand operand = instruction.operand(i);
    const std::optional<Part> part = part_behind(editor.facts(), operand);
    if (!part || !can_use_sdwa(instruction, target) || instruction.writes_exec()) continue;
    if (!reads_as_it_is(instruction, i) || !can_have_masks_in_vcc(instruction)) continue;
    const bool has_float_modifier = ((instruction.valu().neg | instruction.valu().abs) >> i & 1) != 0;
    // An SGPR in place of a VGPR would need room on the bus, and only integers have their signs extended.
    if (part->whole.is_vgpr() != operand.is_vgpr() ||
        (part->selection.sign_extend && (has_float_modifier || is_float(instruction.info().operands()[i].type))))
      continue;
    if (operand.is_sgpr() && (!target.has(Feature::WideConstantBus) || instruction.operands().size() > 2)) continue;
    if (!editor.replace_operand("sdwa-source", i, part->whole)) return;
    convert_to_sdwa(instruction);
    instruction.valu().sdwa.sources[i] = part->selection;
  }
}

}  // namespace aco::opt
