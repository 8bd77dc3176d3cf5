// The emitter's moves and vectors. It remembers what each vector was made of or split into, so that a piece is
// usually at hand with no instruction.
#include <algorithm>

#include "compiler/isel/emitter.h"

namespace aco::isel {

using enum Opcode;

Operand Emitter::low_bytes(Operand value, unsigned bytes) {
  if (value.bytes() == bytes) return value;
  if (value.is_undefined()) return Operand::undefined(RegClass::vgpr_bytes(bytes));
  if (value.is_constant() && std::has_single_bit(bytes)) return Operand::constant(value.bits64(), bytes);
  const RegClass part = value.is_sgpr() && bytes % 4 == 0 ? RegClass::sgpr(bytes / 4) : RegClass::vgpr_bytes(bytes);
  return emit(p_extract_vector, {temp(part)}, {value, Operand::constant(0)});
}

Operand Emitter::copy_to_vgprs(Operand value, unsigned bytes) {
  if (bytes != 0 && bytes < value.bytes()) value = low_bytes(value, bytes);
  if (value.is_vgpr()) return value;
  const RegClass reg_class = RegClass::vgpr_bytes(value.bytes());
  if (!value.is_undefined()) return emit(p_parallelcopy, {temp(reg_class)}, {value});
  return emit(p_create_vector, {temp(reg_class)}, {Operand::undefined(reg_class)});
}

Operand Emitter::copy_to_sgprs(Operand value) {
  const RegClass reg_class = rc::s1.resized(value.bytes());
  if (value.is_vgpr()) return emit(p_as_uniform, {temp(reg_class)}, {value});
  if (value.is_undefined()) {
    // Zero is the one value that is also a condition, and a descriptor that reaches no memory.
    const std::span<Operand> zeros = scratch().make_array(reg_class.dwords(), Operand::constant(0));
    return zeros.size() == 1 ? in_sgprs(zeros[0]) : concatenate(zeros);
  }
  if (value.bytes() < 4) value = Operand::constant(target(), sign_extend(value.bits(), 8 * value.bytes()));
  return emit(p_parallelcopy, {temp(reg_class)}, {value});
}

Operand Emitter::fixed(Operand value, PhysReg reg) {
  // The allocator would load the constant elsewhere first.
  if (value.is_constant() && value.bytes() == 4 && reg == reg::m0)
    value = emit(p_parallelcopy, {temp(rc::s1, reg)}, {value});
  value = reg.is_vgpr() ? in_vgprs(value) : in_sgprs(value);
  value.set_reg(reg);
  return value;
}

Operand Emitter::constant(uint64_t bits, unsigned bytes) {
  const Operand operand = Operand::constant(target(), bits, bytes);
  if (!operand.is_literal()) return operand;
  if (bytes < 8) return in_sgprs(operand);
  return concatenate({Operand::constant(target(), bits), Operand::constant(target(), bits >> 32)});
}

void Emitter::remember(Operand whole, std::span<const Operand> pieces, unsigned piece_bytes) {
  if (whole.temp().index() >= known_pieces_.size()) {
    const std::span<const Pieces*> larger = scratch().make_array<const Pieces*>(2 * program_.temp_count());
    std::ranges::copy(known_pieces_, larger.begin());
    known_pieces_ = larger;
  }
  known_pieces_[whole.temp().index()] = scratch().make_array<Pieces>(1, {pieces, piece_bytes, scope()}).data();
}

Operand Emitter::concatenate(std::span<const Operand> given, bool in_vgprs) {
  if (given.size() == 1) return in_vgprs ? this->in_vgprs(given[0]) : given[0];
  in_vgprs |= std::ranges::any_of(given, &Operand::is_vgpr);
  const std::span<Operand> pieces = scratch().make_array<Operand>(given.size());
  unsigned bytes = 0;
  for (size_t i = 0; i < given.size(); ++i) {
    pieces[i] = given[i];
    if (given[i].is_undefined())
      pieces[i].set_reg_class(in_vgprs ? RegClass::vgpr_bytes(given[i].bytes()) : rc::s1.resized(given[i].bytes()));
    bytes += given[i].bytes();
  }
  const Definition result = temp(in_vgprs ? RegClass::vgpr_bytes(bytes) : rc::s1.resized(bytes));
  const Operand whole = emit_list(p_create_vector, {&result, 1}, pieces);
  if (std::ranges::all_of(pieces, [&](Operand piece) { return piece.bytes() == pieces[0].bytes(); }))
    remember(whole, pieces, pieces[0].bytes());
  return whole;
}

/// Up to a dword of bytes or halves.
Operand Emitter::pack_scalars(std::span<const Operand> pieces, unsigned piece_bytes) {
  const unsigned bits = 8 * piece_bytes;
  uint32_t known = 0;
  for (size_t i = 0; i < pieces.size(); ++i)
    if (pieces[i].is_constant()) known |= (pieces[i].bits() & low_bits(bits)) << i * bits;
  Operand packed = Operand::constant(target(), known);
  if (std::ranges::none_of(pieces, &Operand::is_value)) return packed;
  if (std::ranges::all_of(pieces.subspan(1), &Operand::is_undefined)) return scalar(pieces[0]);
  if (bits == 16 && has(s_pack_ll_b32_b16)) return alu(s_pack_ll_b32_b16, {pieces[0], pieces[1]});
  if (pieces.size() > 2 && has(s_pack_ll_b32_b16))
    return alu(s_pack_ll_b32_b16, {pack_scalars(pieces.first(2), 1), pack_scalars(pieces.subspan(2), 1)});

  for (size_t i = 0; i < pieces.size(); ++i) {
    if (!pieces[i].is_value()) continue;
    Operand piece = in_sgprs(pieces[i]);
    if (i + 1 < pieces.size()) piece = extract(piece, 0, bits, false);
    if (i != 0) piece = alu(s_lshl_b32, {piece, static_cast<uint32_t>(i * bits)});
    packed = packed.is_constant(0) ? piece : alu(s_or_b32, {packed, piece});
  }
  return packed;
}

Operand Emitter::join(std::span<const Operand> given, unsigned piece_bytes, bool in_vgprs) {
  if (in_vgprs || piece_bytes >= 4) {
    const std::span<Operand> pieces = scratch().make_array<Operand>(given.size());
    for (size_t i = 0; i < given.size(); ++i)
      pieces[i] = low_bytes(!in_vgprs && given[i].is_vgpr() ? in_sgprs(given[i]) : given[i], piece_bytes);
    return concatenate(pieces, in_vgprs);
  }
  const size_t per_dword = 4 / piece_bytes;
  const std::span<Operand> dwords = scratch().make_array<Operand>((given.size() + per_dword - 1) / per_dword);
  for (size_t i = 0; i < dwords.size(); ++i) {
    const std::span<const Operand> rest = given.subspan(i * per_dword);
    dwords[i] = pack_scalars(rest.first(std::min(per_dword, rest.size())), piece_bytes);
  }
  return concatenate(dwords);
}

void Emitter::split_scalars(Operand value, unsigned piece_bytes, std::span<Operand> pieces) {
  const std::span<const Operand> dwords = split(value, 4);
  const unsigned per_dword = 4 / piece_bytes;
  for (unsigned i = 0; i < pieces.size(); ++i) {
    const Operand dword = dwords[i / per_dword];
    if (!dword.is_value())
      pieces[i] = split(dword, piece_bytes)[i % per_dword];
    else
      pieces[i] = i % per_dword == 0 ? dword : extract(dword, i % per_dword, 8 * piece_bytes, false);
  }
}

std::span<const Operand> Emitter::split(Operand value, unsigned piece_bytes) {
  if (value.is_temp() && value.temp().index() < known_pieces_.size()) {
    const Pieces* known = known_pieces_[value.temp().index()];
    if (known && known->piece_bytes == piece_bytes && is_open(known->scope)) return known->pieces;
  }
  const std::span<Operand> pieces = scratch().make_array(value.bytes() / piece_bytes, value);
  if (value.bytes() == piece_bytes) return pieces;
  if (!value.is_value()) {
    for (size_t i = 0; i < pieces.size(); ++i) {
      pieces[i] = value.is_constant() ? Operand::constant(target(), value.bits64() >> 8 * i * piece_bytes, piece_bytes)
                                      : Operand::undefined(RegClass::vgpr_bytes(piece_bytes));
    }
    return pieces;
  }

  if (value.is_sgpr() && piece_bytes < 4) {
    split_scalars(value, piece_bytes, pieces);
  } else {
    const unsigned rest = value.bytes() % piece_bytes;
    const std::span<Definition> results = scratch().make_array<Definition>(pieces.size() + (rest != 0));
    for (size_t i = 0; i < results.size(); ++i)
      results[i] = temp(value.reg_class().resized(i < pieces.size() ? piece_bytes : rest));
    emit_list(p_split_vector, results, {&value, 1});
    std::ranges::transform(results.first(pieces.size()), pieces.begin(), [](Definition part) { return Operand(part); });
  }
  if (value.is_temp()) remember(value, pieces, piece_bytes);
  return pieces;
}

}  // namespace aco::isel
