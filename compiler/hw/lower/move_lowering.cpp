#include "compiler/hw/lower/move_lowering.h"

#include <algorithm>

#include "compiler/hw/lower/moves.h"
#include "compiler/ir/constraints.h"
#include "compiler/ir/names.h"

namespace aco {
namespace {

/// Some bytes of a result. Only the register and the size matter to a copy, and a VGPR is never linear here.
Definition part_of(Definition whole, unsigned offset, unsigned bytes) {
  const bool is_sgprs = whole.is_sgpr() && bytes % 4 == 0;
  return {whole.reg().plus_bytes(static_cast<int>(offset)),
          is_sgprs ? RegClass::sgpr(bytes / 4) : RegClass::vgpr_bytes(bytes)};
}

bool is_plain_dword(RegClass reg_class, PhysReg reg) {
  return (reg_class == rc::v1 || reg_class == rc::s1) && reg.byte() == 0 && (reg.is_vgpr() || reg <= reg::m0);
}

/// Of `total` addresses, how many get a field each so that the first `leading` do. The rest are contiguous.
unsigned count_single_addresses(Opcode opcode, const Target& target, size_t leading, unsigned total) {
  const unsigned fields = separate_address_limit(opcode, target);
  if (leading == 0) return 0;
  if (total <= fields) return total;
  const bool last_field_takes_rest = target.level() >= Level::Gfx11;
  return last_field_takes_rest && leading < fields ? fields - 1 : 0;
}

}  // namespace

// ---- Copies and vectors ----

void MoveLowering::parallel_copy(const Instruction& instruction) {
  const auto results = instruction.definitions();
  const auto sources = instruction.operands();
  // The commonest pseudo-instruction of all is a lone move. It keeps its names.
  if (results.size() == 1 && is_plain_dword(results[0].reg_class(), results[0].reg()) &&
      (sources[0].is_constant() ||
       (sources[0].is_value() && is_plain_dword(sources[0].reg_class(), sources[0].reg())))) {
    if (sources[0].is_constant() || sources[0].reg() != results[0].reg()) emit_move(builder_, results[0], sources[0]);
    return;
  }
  for (size_t i = 0; i < results.size(); ++i)
    copy_.add(results[i], sources[i]);
  copy_.emit();
}

void MoveLowering::create_vector(const Instruction& instruction) {
  const Definition vector = instruction.definition();
  const bool fills_all_lanes = vector.reg_class().is_linear_vgpr() && instruction.is(Opcode::p_create_vector);
  unsigned offset = 0;
  for (const Operand& element : instruction.operands()) {
    Definition part = part_of(vector, offset, element.bytes());
    if (fills_all_lanes && element.bytes() % 4 == 0) part.set_reg_class(RegClass::linear_vgpr(element.dwords()));
    copy_.add(part, element);
    offset += element.bytes();
  }
  copy_.emit();
}

void MoveLowering::split_vector(const Instruction& instruction) {
  unsigned offset = 0;
  for (const Definition& element : instruction.definitions()) {
    copy_.add(element, instruction.operand(0), offset);
    offset += element.bytes();
  }
  copy_.emit();
}

void MoveLowering::extract_vector(const Instruction& instruction) {
  const Definition element = instruction.definition();
  copy_.add(element, instruction.operand(0), instruction.operand(1).bits() * element.bytes());
  copy_.emit();
}

/// Has `read` fill each dword of `result`. Only the scalar ALU writes m0 and scc, so those go by way of a free SGPR.
template <typename Reader>
void MoveLowering::write_from_vector_alu(Definition result, Reader read) {
  if (result.reg() != reg::m0 && result.reg() != reg::scc) {
    for (unsigned i = 0; i < result.dwords(); ++i)
      read(result.dwords() == 1 ? result : write_whole(PhysReg(result.reg().index() + i)), i);
    return;
  }
  ScalarSet busy = free_.live_after();
  busy.add({reg::m0, 4});
  const PhysReg temporary = free_.find_sgprs(1, busy, Growth::Allowed);
  if (!temporary) return free_.report_exhaustion();
  read(write_whole(temporary), 0);
  emit_move(builder_, result, read_whole(temporary));
}

void MoveLowering::as_uniform(const Instruction& instruction) {
  const Definition result = instruction.definition();
  const Operand source = instruction.operand(0);
  if (!source.is_vgpr()) {
    copy_.add(result, source);
    copy_.emit();
    return;
  }
  if (source.reg().byte() != 0 && source.range().dwords() > 1) {
    diagnostics_.error(instruction.location(), "no instruction reads {} into {}", spell(source.range()),
                       spell(result.range()));
    return;
  }
  // A scalar shift would clobber scc, so the VGPR turns until the value is at the bottom, and then turns back.
  const unsigned offset = source.reg().byte();
  rotate_bytes(builder_, source.reg().whole(), offset);
  write_from_vector_alu(result, [&](Definition to, unsigned dword) {
    builder_.emit(Opcode::v_readfirstlane_b32, {to}, {read_whole(PhysReg(source.reg().index() + dword))});
  });
  rotate_bytes(builder_, source.reg().whole(), 4 - offset);
}

// ---- Bit fields ----

/// `to` is zero but for the field.
void MoveLowering::copy_field(Definition to, unsigned to_offset, Operand from, unsigned from_offset, unsigned bytes) {
  bytes = std::min(bytes, to.bytes() - to_offset);
  if (const unsigned end = to_offset + bytes; end < to.bytes())
    copy_.add(part_of(to, end, to.bytes() - end), Operand::constant(0));
  if (to_offset) copy_.add(part_of(to, 0, to_offset), Operand::constant(0));
  copy_.add(part_of(to, to_offset, bytes), from, from_offset);
  copy_.emit();
}

void MoveLowering::extract(const Instruction& instruction) {
  const Definition result = instruction.definition();
  const Operand source = instruction.operand(0);
  const unsigned bits = instruction.operand(2).bits();
  const unsigned bytes = bits / 8;
  const unsigned offset = instruction.operand(1).bits() * bytes;
  const bool is_signed = instruction.operand(3).bits() != 0;
  if (source.is_constant()) {
    const uint64_t field = source.bits() >> 8 * offset & low_bits(bits);
    copy_.add(result, Operand::constant(is_signed ? sign_extend(field, bits) : field));
    return copy_.emit();
  }
  const PhysReg field = source.reg().plus_bytes(static_cast<int>(offset));
  if (result.is_sgpr()) return extract_scalar(instruction, 8 * field.byte(), bits, is_signed);

  const bool is_in_one_register = field.byte() + bytes <= 4;
  if (result.bytes() == 4 && is_in_one_register) {
    if (is_signed) return sign_extend_field(builder_, result.reg(), field, bytes);
    return move_field(builder_, result.reg(), field, bytes);
  }
  if (!is_signed || result.bytes() <= bytes) return copy_field(result, 0, source, offset, bytes);
  if (result.bytes() == 2 && result.reg().byte() % 2 == 0)
    return sign_extend_byte(builder_, free_, result.reg(), field);
  diagnostics_.error(instruction.location(), "no instruction extends the sign of {} into {}",
                     spell(RegRange{field, bytes}), spell(result.range()));
}

void MoveLowering::extract_scalar(const Instruction& instruction, unsigned offset, unsigned bits, bool is_signed) {
  const Definition result = instruction.definition();
  const Definition scc = instruction.definition(1);
  const Operand source = read_whole(instruction.operand(0).reg());
  if (offset + bits == 32)
    builder_.emit(is_signed ? Opcode::s_ashr_i32 : Opcode::s_lshr_b32, {result, scc},
                  {source, Operand::constant(offset)});
  else if (offset == 0 && is_signed)
    builder_.emit(bits == 8 ? Opcode::s_sext_i32_i8 : Opcode::s_sext_i32_i16, {result}, {source});
  else if (offset == 0 && bits == 16 && is_available(Opcode::s_pack_ll_b32_b16, builder_.target().chip()))
    builder_.emit(Opcode::s_pack_ll_b32_b16, {result}, {source, Operand::constant(0)});
  else
    builder_.emit(is_signed ? Opcode::s_bfe_i32 : Opcode::s_bfe_u32, {result, scc},
                  {source, Operand::constant(bits << 16 | offset)});
}

void MoveLowering::insert(const Instruction& instruction) {
  const Definition result = instruction.definition();
  const Operand source = instruction.operand(0);
  const unsigned bits = instruction.operand(2).bits();
  const unsigned offset = instruction.operand(1).bits() * bits;
  if (source.is_constant()) {
    copy_.add(result, Operand::constant((source.bits() & low_bits(bits)) << offset));
    return copy_.emit();
  }
  if (result.is_vgpr()) {
    const unsigned bytes = std::min(bits / 8, source.bytes());
    if (result.bytes() < 4 || source.reg().byte() + bytes > 4) return copy_field(result, offset / 8, source, 0, bytes);
    return move_field(builder_, result.reg().plus_bytes(static_cast<int>(offset / 8)), source.reg(), bytes);
  }

  Operand field = read_whole(source.reg());
  if (offset + bits < 32) {
    extract_scalar(instruction, 0, bits, false);
    field = read_whole(result.reg());
  }
  if (offset)
    builder_.emit(Opcode::s_lshl_b32, {result, instruction.definition(1)}, {field, Operand::constant(offset)});
}

// ---- SGPRs in the lanes of linear VGPRs ----

void MoveLowering::spill(const Instruction& instruction) {
  const unsigned wave_size = builder_.target().wave_size();
  const Operand value = instruction.operand(2);
  builder_.program().info.spilled_sgprs += value.dwords();
  for (unsigned i = 0; i < value.dwords(); ++i) {
    Operand dword = value.is_constant() ? Operand::constant(builder_.target(), i < 2 ? value.bits64() >> 32 * i : 0)
                                        : read_whole(PhysReg(value.reg().index() + i));
    // On gfx8 and gfx9, v_writelane has only the VOP3 encoding, which takes no literal there.
    if (dword.is_literal() && !builder_.target().has(Feature::Vop3Literal) &&
        !is_available(Opcode::v_writelane_b32, builder_.target().chip())) {
      const PhysReg temporary = free_.find_sgprs(1, free_.live_after(), Growth::Allowed);
      if (!temporary) return free_.report_exhaustion();
      emit_move(builder_, write_whole(temporary), dword);
      dword = read_whole(temporary);
    }
    const unsigned lane = instruction.operand(1).bits() + i;
    emit_write_lane(builder_, PhysReg(instruction.operand(0).reg().index() + lane / wave_size), lane % wave_size,
                    dword);
  }
}

void MoveLowering::reload(const Instruction& instruction) {
  const unsigned wave_size = builder_.target().wave_size();
  write_from_vector_alu(instruction.definition(), [&](Definition to, unsigned dword) {
    const unsigned lane = instruction.operand(1).bits() + dword;
    emit_read_lane(builder_, to.reg(), PhysReg(instruction.operand(0).reg().index() + lane / wave_size),
                   lane % wave_size);
  });
}

// ---- Images ----

void MoveLowering::image_with_linear_address(const Instruction& instruction) {
  constexpr size_t first_address = 3;
  const Operand vector = instruction.operand(first_address);
  const auto leading = instruction.operands().subspan(first_address + 1);
  const auto dword_of_vector = [&](size_t index) { return PhysReg(vector.reg().index() + index); };
  if (leading.size() > vector.dwords() || std::ranges::any_of(leading, [](Operand op) { return op.dwords() != 1; })) {
    diagnostics_.error(instruction.location(), "each address after the linear VGPR must replace one dword of it");
    return;
  }

  const unsigned singles =
      count_single_addresses(instruction.opcode(), builder_.target(), leading.size(), vector.dwords());
  if (singles == 0) {
    for (size_t i = 0; i < leading.size(); ++i)
      copy_.add({dword_of_vector(i), RegClass::vgpr_bytes(leading[i].bytes())}, leading[i]);
    copy_.emit();
  }

  const unsigned tail = vector.dwords() - singles;
  Instruction& image = builder_.emit_blank(instruction.opcode(), instruction.definitions().size(),
                                           first_address + singles + (tail ? 1 : 0));
  image.memory() = instruction.memory();
  std::ranges::copy(instruction.definitions(), image.definitions().begin());
  std::ranges::copy(instruction.operands().first(first_address), image.operands().begin());
  for (size_t i = 0; i < singles; ++i)
    image.operand(first_address + i) =
        i < leading.size() && leading[i].is_value() ? leading[i] : read_whole(dword_of_vector(i));
  if (tail) image.operands().back() = read_whole(dword_of_vector(singles), tail);
}

}  // namespace aco
