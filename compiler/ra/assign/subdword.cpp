#include "compiler/ra/assign/subdword.h"

#include "compiler/ir/sdwa.h"

namespace aco::ra {
namespace {

using enum Opcode;

/// Opcodes that do the same to the lower and to the upper half of a register.
struct Halves {
  Opcode low;
  Opcode high;
};

constexpr Halves halves[] = {
    {v_fma_mixlo_f16, v_fma_mixhi_f16},
    {buffer_store_byte, buffer_store_byte_d16_hi},
    {buffer_store_short, buffer_store_short_d16_hi},
    {buffer_store_format_d16_x, buffer_store_format_d16_hi_x},
    {buffer_load_ubyte_d16, buffer_load_ubyte_d16_hi},
    {buffer_load_sbyte_d16, buffer_load_sbyte_d16_hi},
    {buffer_load_short_d16, buffer_load_short_d16_hi},
    {buffer_load_format_d16_x, buffer_load_format_d16_hi_x},
    {ds_write_b8, ds_write_b8_d16_hi},
    {ds_write_b16, ds_write_b16_d16_hi},
    {ds_read_u8_d16, ds_read_u8_d16_hi},
    {ds_read_i8_d16, ds_read_i8_d16_hi},
    {ds_read_u16_d16, ds_read_u16_d16_hi},
    {flat_store_byte, flat_store_byte_d16_hi},
    {flat_store_short, flat_store_short_d16_hi},
    {flat_load_ubyte_d16, flat_load_ubyte_d16_hi},
    {flat_load_sbyte_d16, flat_load_sbyte_d16_hi},
    {flat_load_short_d16, flat_load_short_d16_hi},
    {global_store_byte, global_store_byte_d16_hi},
    {global_store_short, global_store_short_d16_hi},
    {global_load_ubyte_d16, global_load_ubyte_d16_hi},
    {global_load_sbyte_d16, global_load_sbyte_d16_hi},
    {global_load_short_d16, global_load_short_d16_hi},
    {scratch_store_byte, scratch_store_byte_d16_hi},
    {scratch_store_short, scratch_store_short_d16_hi},
    {scratch_load_ubyte_d16, scratch_load_ubyte_d16_hi},
    {scratch_load_sbyte_d16, scratch_load_sbyte_d16_hi},
    {scratch_load_short_d16, scratch_load_short_d16_hi},
};

constexpr Opcode byte_conversions[] = {v_cvt_f32_ubyte0, v_cvt_f32_ubyte1, v_cvt_f32_ubyte2, v_cvt_f32_ubyte3};

const Halves* halves_of(const Instruction& instruction, const Target& target) {
  const Halves* row = std::ranges::find_if(
      halves, [&](const Halves& each) { return instruction.is(each.low) || instruction.is(each.high); });
  return row != std::end(halves) && is_available(row->high, target.chip()) ? row : nullptr;
}

size_t data_index_of(const Instruction& store) {
  return store.format() == Format::Ds ? 1 : is_buffer(store.format()) ? 3 : 2;
}

bool moves_any_bytes(const Instruction& instruction) {
  switch (instruction.opcode()) {
  case p_parallelcopy:
  case p_create_vector:
  case p_split_vector:
  case p_extract_vector:
  case p_extract:
  case p_insert:
  case p_unit_test: return true;
  default: return instruction.is_phi();
  }
}

bool is_aligned_part(unsigned byte, unsigned bytes) { return bytes <= 2 && byte % bytes == 0; }

bool may_become_sdwa(const Instruction& instruction, const Target& target) {
  return instruction.is_valu() && can_use_sdwa(instruction, target) &&
         (instruction.valu().is_sdwa() || !sdwa_needs_vcc(instruction, target));
}

bool has_opsel_for(const Instruction& instruction, std::span<const Slot> slots, size_t index, const Target& target) {
  return index < slots.size() && instruction.format() != Format::Vop3p &&
         supports_opsel(instruction.opcode(), slots[index], target);
}

/// Whether the result needs no SDWA.
bool writes_plainly(const Instruction& instruction, Definition result, const RegisterFile& file, const Target& target) {
  const unsigned byte = result.reg().byte();
  const bool reaches =
      byte == 0 || instruction.is(p_v_cvt_pk_u8_f32) ||
      (byte == 2 &&
       (halves_of(instruction, target) ||
        (instruction.is_valu() && has_opsel_for(instruction, instruction.info().definitions(), 0, target))));
  return reaches && file.holds_only(written_range(instruction, result, target), result.temp());
}

void adapt_operand(Instruction& instruction, size_t index, const Target& target) {
  const unsigned byte = instruction.operand(index).reg().byte();
  if (instruction.is_memory()) {
    const Halves* row = index == data_index_of(instruction) ? halves_of(instruction, target) : nullptr;
    if (row) instruction.set_opcode(byte ? row->high : row->low);
    return;
  }
  if (byte == 0 || !instruction.is_valu() || instruction.valu().is_sdwa()) return;
  if (instruction.format() == Format::Vop3p) {
    instruction.valu().opsel |= 1 << index;
    instruction.valu().opsel_hi |= 1 << index;
  } else if (instruction.is(v_cvt_f32_ubyte0)) {
    instruction.set_opcode(byte_conversions[byte]);
  } else if (!has_opsel_for(instruction, instruction.info().operands(), index, target) &&
             may_become_sdwa(instruction, target)) {
    convert_to_sdwa(instruction);
  }
}

}  // namespace

bool can_read_at(const Instruction& instruction, size_t operand, unsigned byte, const Target& target) {
  const unsigned bytes = instruction.operand(operand).bytes();
  if (moves_any_bytes(instruction)) return true;
  if (!is_aligned_part(byte, bytes)) return false;
  if (instruction.is_memory())
    return byte == 2 && instruction.has(Trait::Store) && operand == data_index_of(instruction) &&
           halves_of(instruction, target);
  if (!instruction.is_valu() || operand == tied_operand(instruction)) return false;

  const ValuFields& valu = instruction.valu();
  if (valu.is_sdwa()) {
    if (operand >= 2) return false;
    const Selection selection = valu.sdwa.sources[operand];
    return is_aligned_part(byte + selection.offset, selection.bytes) && byte + selection.offset < 4;
  }
  if (instruction.format() == Format::Vop3p) {
    // Mixed precision reads a half only where opsel_hi says so.
    const bool reads_half = instruction.has(Trait::Mix) ? (valu.opsel_hi >> operand & 1) != 0 : bytes == 2;
    return byte == 2 && reads_half && !instruction.has(Trait::Wmma);
  }
  if (instruction.is(v_cvt_f32_ubyte0)) return true;
  if (has_opsel_for(instruction, instruction.info().operands(), operand, target)) return byte == 2;
  return operand < 2 && may_become_sdwa(instruction, target);
}

bool can_write(const Instruction& instruction, Definition result, const RegisterFile& file, const Target& target) {
  if (result.reg().byte() != 0 && !is_aligned_part(result.reg().byte(), result.bytes())) return false;
  return moves_any_bytes(instruction) || writes_plainly(instruction, result, file, target) ||
         (result.bytes() <= 2 && may_become_sdwa(instruction, target));
}

void adapt_to_bytes(Instruction& instruction, const RegisterFile& file, const Target& target) {
  if (instruction.is_pseudo()) return;
  const auto results = instruction.definitions();
  if (!results.empty() && results[0].reg_class().is_subdword()) {
    if (const Halves* row = halves_of(instruction, target))
      instruction.set_opcode(results[0].reg().byte() ? row->high : row->low);
    else if (!writes_plainly(instruction, results[0], file, target) && may_become_sdwa(instruction, target))
      convert_to_sdwa(instruction);
    // The register says which half is written.
    if (instruction.is_valu() && instruction.format() != Format::Vop3p)
      instruction.valu().opsel &= ~ValuFields::opsel_destination;
  }
  for (size_t i = 0; i < instruction.operands().size(); ++i)
    if (instruction.operand(i).is_temp() && instruction.operand(i).reg_class().is_subdword())
      adapt_operand(instruction, i, target);
}

}  // namespace aco::ra
