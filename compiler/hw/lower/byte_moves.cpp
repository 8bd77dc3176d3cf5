#include "compiler/hw/lower/byte_moves.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "compiler/hw/lower/moves.h"

namespace aco {
namespace {

constexpr ByteSource zero_byte = ByteSource::constant(0);

constexpr PhysReg byte_of(PhysReg reg, unsigned offset) { return reg.plus_bytes(static_cast<int>(offset)); }
constexpr uint32_t byte_mask(unsigned offset, unsigned bytes) { return low_bits(8 * bytes) << 8 * offset; }
constexpr Definition write_part(PhysReg reg, unsigned bytes) { return {reg, RegClass::subdword(bytes)}; }
constexpr Operand read_part(PhysReg reg, unsigned bytes) { return {reg, RegClass::subdword(bytes)}; }

/// Whether it is a byte or an aligned half, which SDWA and opsel can name.
constexpr bool is_selectable(PhysReg reg, unsigned bytes) { return bytes == 1 || (bytes == 2 && reg.byte() % 2 == 0); }

/// How many bytes from `offset` on come from consecutive bytes of one register.
unsigned run_length(const ByteSources& sources, unsigned offset) {
  if (!sources[offset].is_register()) return 0;
  const PhysReg first = sources[offset].reg();
  unsigned length = 1;
  while (std::max(offset, first.byte()) + length < 4 && sources[offset + length] == ByteSource(byte_of(first, length)))
    ++length;
  return length;
}

bool writes_all(const ByteSources& sources) { return std::ranges::none_of(sources, &ByteSource::is_kept); }

/// The constants among a register's sources.
struct ConstantBytes {
  uint32_t mask = 0;
  uint32_t value = 0;

  explicit ConstantBytes(const ByteSources& sources) {
    for (unsigned i = 0; i < 4; ++i) {
      if (!sources[i].is_constant()) continue;
      mask |= byte_mask(i, 1);
      value |= uint32_t{sources[i].value()} << 8 * i;
    }
  }
};

// ---- SDWA and opsel ----

bool sdwa_can_read(const Target& target, PhysReg source) {
  return target.has(source.is_vgpr() ? Feature::Sdwa : Feature::SdwaScalarSources);
}

/// A v_mov_b32 from the `bytes` at `from`, which it extends, to the selected part of `to`.
void emit_sdwa_move(Builder& builder, Definition to, Selection written, PhysReg from, unsigned bytes,
                    bool is_signed = false) {
  const Operand source = from.is_vgpr() ? read_part(from, bytes) : read_whole(from);
  const Selection read = Selection::part(from.is_vgpr() ? 0 : from.byte(), bytes, is_signed);
  builder.emit(Opcode::v_mov_b32, {to}, {source}).valu().set_sdwa({{read, Selection::dword()}, written});
}

/// An instruction with operands of its result's size, or constants, that keeps the rest of the register.
void emit_sdwa(Builder& builder, Opcode opcode, Definition to, std::initializer_list<Operand> operands) {
  SdwaFields fields{{Selection::dword(), Selection::dword()}, Selection::part(0, to.bytes())};
  for (size_t i = 0; i < operands.size(); ++i)
    if (operands.begin()[i].bytes() < 4) fields.sources[i] = fields.destination;
  builder.emit(opcode, {to}, operands).valu().set_sdwa(fields);
}

/// An instruction on 16-bit values, with opsel for those in upper halves.
void emit_on_halves(Builder& builder, Opcode opcode, std::initializer_list<Definition> results,
                    std::initializer_list<Operand> operands) {
  Instruction& instruction = builder.emit(opcode, results, operands);
  const size_t named = opcode == Opcode::v_swap_b16 ? 1 : operands.size();
  for (size_t i = 0; i < named; ++i)
    if (instruction.operand(i).has_reg() && instruction.operand(i).reg().byte()) instruction.valu().opsel |= 1U << i;
  if (instruction.definition().reg().byte()) instruction.valu().opsel |= ValuFields::opsel_destination;
}

// ---- Whole registers from two others ----

bool has_permute(const Target& target) { return target.has(Feature::Vop3Literal); }

bool try_permute(Builder& builder, PhysReg vgpr, const ByteSources& sources) {
  constexpr uint32_t select_zero = 0x0c;
  constexpr uint32_t select_ones = 0x0d;
  if (!has_permute(builder.target())) return false;

  PhysReg inputs[2];  // Selectors 0 to 3 are the bytes of the first, and 4 to 7 those of the second.
  uint32_t selector = 0;
  for (unsigned i = 0; i < 4; ++i) {
    if (sources[i].is_constant()) {
      if (sources[i].value() != 0 && sources[i].value() != 0xff) return false;
      selector |= (sources[i].value() ? select_ones : select_zero) << 8 * i;
      continue;
    }
    const PhysReg byte = sources[i].is_kept() ? byte_of(vgpr, i) : sources[i].reg();
    const unsigned input = inputs[0] && inputs[0] != byte.whole() ? 1 : 0;
    if (inputs[input] && inputs[input] != byte.whole()) return false;
    inputs[input] = byte.whole();
    selector |= (4 * input + byte.byte()) << 8 * i;
  }
  // The selector takes one of the two places on the constant bus.
  if (!inputs[0] || (inputs[1] && !inputs[0].is_vgpr() && !inputs[1].is_vgpr())) return false;
  builder.emit(Opcode::v_perm_b32, {write_whole(vgpr)},
               {read_whole(inputs[1] ? inputs[1] : inputs[0]), read_whole(inputs[0]), Operand::constant(selector)});
  return true;
}

/// `vgpr` becomes the four bytes from `offset` on of the eight in `low` and `high`.
void emit_funnel(Builder& builder, PhysReg vgpr, PhysReg high, PhysReg low, unsigned offset) {
  builder.emit(Opcode::v_alignbyte_b32, {write_whole(vgpr)},
               {read_whole(high), read_whole(low), Operand::constant(offset)});
}

bool try_funnel(Builder& builder, PhysReg vgpr, const ByteSources& sources) {
  const unsigned low_bytes = run_length(sources, 0);
  if (low_bytes == 0 || low_bytes + run_length(sources, low_bytes) != 4) return false;
  const PhysReg low = sources[0].reg();
  const PhysReg high = sources[low_bytes].reg();
  if (low.byte() + low_bytes != 4 || high.byte() != 0) return false;
  const bool reads_two_sgprs = !low.is_vgpr() && !high.is_vgpr() && low.whole() != high;
  if (reads_two_sgprs && !builder.target().has(Feature::WideConstantBus)) return false;
  emit_funnel(builder, vgpr, high, low, low.byte());
  return true;
}

/// The half at `offset` as an f16 operand that needs neither a literal nor the constant bus.
std::optional<Operand> half_operand(const Target& target, const ByteSources& sources, unsigned offset) {
  if (sources[offset].is_constant() && sources[offset + 1].is_constant()) {
    const Operand constant = Operand::constant(target, ConstantBytes(sources).value >> 8 * offset, 2);
    return constant.is_literal() ? std::nullopt : std::optional(constant);
  }
  if (run_length(sources, offset) < 2) return std::nullopt;
  const PhysReg half = sources[offset].reg();
  return half.is_vgpr() && is_selectable(half, 2) ? std::optional(read_part(half, 2)) : std::nullopt;
}

bool try_pack(Builder& builder, PhysReg vgpr, const ByteSources& sources) {
  // It is a float instruction, so it keeps every bit only while denormals are kept.
  if (builder.program().info.float_mode.denormals16_64 != Denormals::Keep ||
      !is_available(Opcode::v_pack_b32_f16, builder.target().chip()))
    return false;
  const std::optional<Operand> low = half_operand(builder.target(), sources, 0);
  const std::optional<Operand> high = half_operand(builder.target(), sources, 2);
  if (low && high) emit_on_halves(builder, Opcode::v_pack_b32_f16, {write_whole(vgpr)}, {*low, *high});
  return low && high;
}

/// One run of a register's bytes, with zeros around it.
bool try_field(Builder& builder, PhysReg vgpr, const ByteSources& sources) {
  const auto offset = static_cast<unsigned>(std::ranges::find_if(sources, &ByteSource::is_register) - sources.begin());
  const unsigned bytes = run_length(sources, offset);
  if (bytes + std::ranges::count(sources, zero_byte) != 4) return false;
  move_field(builder, byte_of(vgpr, offset), sources[offset].reg(), bytes);
  return true;
}

/// The ways that read every source before they write.
bool try_at_once(Builder& builder, PhysReg vgpr, const ByteSources& sources) {
  if (writes_all(sources)) {
    const ConstantBytes constants(sources);
    if (constants.mask == UINT32_MAX || run_length(sources, 0) == 4) {
      emit_move(builder, write_whole(vgpr),
                constants.mask ? Operand::literal(constants.value) : read_whole(sources[0].reg()));
      return true;
    }
    if (try_field(builder, vgpr, sources) || try_funnel(builder, vgpr, sources) || try_pack(builder, vgpr, sources))
      return true;
  }
  return try_permute(builder, vgpr, sources);
}

// ---- Constants ----

/// Two inline integers whose product has `byte` as its low byte.
std::optional<std::pair<Operand, Operand>> factors_of(uint8_t byte) {
  for (int a = 2; a <= 64; ++a)
    for (int b = -16; b <= 64; ++b)
      if (static_cast<uint8_t>(a * b) == byte) return std::pair(Operand::constant(a), Operand::constant(b));
  return std::nullopt;
}

bool try_constant_byte(Builder& builder, PhysReg to, uint8_t value) {
  if (builder.target().has(Feature::SdwaScalarSources)) {
    const auto factors = factors_of(value);
    if (factors) emit_sdwa(builder, Opcode::v_mul_u32_u24, write_part(to, 1), {factors->first, factors->second});
    return factors.has_value();
  }
  if (!builder.target().has(Feature::Vop3Literal)) return false;
  const Operand as_float = Operand::constant(std::bit_cast<uint32_t>(static_cast<float>(value)));
  builder.emit(Opcode::v_cvt_pk_u8_f32, {write_whole(to)}, {as_float, Operand::constant(to.byte()), read_whole(to)});
  return true;
}

bool try_constant_half(Builder& builder, PhysReg to, uint16_t value) {
  const Target& target = builder.target();
  const Operand as_float = Operand::constant(target, value, 2);
  // An integer instruction would read an inline float as its f32 pattern.
  const Operand as_integer = as_float.code() < constant_code::first_float ? as_float : Operand::literal(value, 2);
  const Operand zero = Operand::constant(0, 2);
  if (target.has(Feature::True16))
    emit_on_halves(builder, Opcode::v_mov_b16, {write_part(to, 2)}, {as_integer});
  else if (target.has(Feature::SdwaScalarSources) && !as_float.is_literal())
    emit_sdwa(builder, Opcode::v_add_f16, write_part(to, 2), {as_float, zero});
  else if (target.has(Feature::Vop3Literal))
    emit_on_halves(builder, Opcode::v_add_u16_e64, {write_part(to, 2)}, {as_integer, zero});
  else
    return false;
  return true;
}

/// One instruction for a constant byte or aligned half.
bool try_constant_part(Builder& builder, PhysReg vgpr, ConstantBytes constants) {
  const unsigned offset = std::countr_zero(constants.mask) / 8;
  const unsigned bytes = std::popcount(constants.mask) / 8;
  const PhysReg to = byte_of(vgpr, offset);
  if (constants.mask != byte_mask(offset, bytes) || !is_selectable(to, bytes)) return false;

  const uint32_t value = constants.value >> 8 * offset;
  const Operand extended = Operand::constant(sign_extend(value, 8 * bytes));
  if (builder.target().has(Feature::SdwaScalarSources) && !extended.is_literal()) {
    emit_sdwa(builder, Opcode::v_mov_b32, write_part(to, bytes), {extended});
    return true;
  }
  if (bytes == 2) return try_constant_half(builder, to, static_cast<uint16_t>(value));
  return value != 0 && value != 0xff && try_constant_byte(builder, to, static_cast<uint8_t>(value));
}

void emit_with_mask(Builder& builder, Opcode opcode, PhysReg to, uint32_t mask, PhysReg from) {
  builder.emit(opcode, {write_whole(to)}, {Operand::constant(mask), read_whole(from)});
}

void write_constants(Builder& builder, PhysReg vgpr, ConstantBytes constants) {
  if (!constants.mask || try_constant_part(builder, vgpr, constants)) return;
  if (constants.value != constants.mask) emit_with_mask(builder, Opcode::v_and_b32, vgpr, ~constants.mask, vgpr);
  if (constants.value != 0) emit_with_mask(builder, Opcode::v_or_b32, vgpr, constants.value, vgpr);
}

// ---- Runs of bytes ----

/// Works on every generation, and from SGPRs. The two registers must differ.
void insert_by_rotation(Builder& builder, PhysReg to, PhysReg from, unsigned bytes) {
  const PhysReg vgpr = to.whole();
  const unsigned start = to.byte();
  const unsigned end = start + bytes;
  if (from.byte() == 0) {
    // The old bytes leave at the bottom as the new ones enter at the top.
    rotate_bytes(builder, vgpr, start);
    emit_funnel(builder, vgpr, from, vgpr, bytes);
    rotate_bytes(builder, vgpr, 4 - end);
  } else if (from.byte() + bytes == 4) {
    rotate_bytes(builder, vgpr, end);
    emit_funnel(builder, vgpr, vgpr, from, from.byte());
    rotate_bytes(builder, vgpr, 4 - start);
  } else {
    // The two XORs cancel outside the mask, and leave the source inside it.
    rotate_bytes(builder, vgpr, 4 + start - from.byte());
    builder.emit(Opcode::v_xor_b32, {write_whole(vgpr)}, {read_whole(from), read_whole(vgpr)});
    emit_with_mask(builder, Opcode::v_and_b32, vgpr, ~byte_mask(from.byte(), bytes), vgpr);
    builder.emit(Opcode::v_xor_b32, {write_whole(vgpr)}, {read_whole(from), read_whole(vgpr)});
    rotate_bytes(builder, vgpr, 4 + from.byte() - start);
  }
}

/// Copies the register of `byte` to a temporary, and returns the same byte there.
PhysReg copy_to_spare(Builder& builder, FreeRegisters& free, PhysReg byte) {
  const PhysReg spare = free.spare_vgpr();
  emit_move(builder, write_whole(spare), read_whole(byte));
  return byte_of(spare, byte.byte());
}

ByteSources sources_of_run(PhysReg to, PhysReg from, unsigned bytes, ByteSource others = {}) {
  ByteSources sources{others, others, others, others};
  for (unsigned i = 0; i < bytes; ++i)
    sources[to.byte() + i] = ByteSource(byte_of(from, i));
  return sources;
}

void write_run(Builder& builder, FreeRegisters& free, PhysReg to, PhysReg from, unsigned bytes) {
  const Target& target = builder.target();
  const bool is_one_part = is_selectable(to, bytes) && is_selectable(from, bytes);
  if (is_one_part && bytes == 2 && from.is_vgpr() && target.has(Feature::True16))
    return emit_on_halves(builder, Opcode::v_mov_b16, {write_part(to, 2)}, {read_part(from, 2)});
  if (is_one_part && sdwa_can_read(target, from))
    return emit_sdwa_move(builder, write_part(to, bytes), Selection::part(0, bytes), from, bytes);
  if (try_permute(builder, to.whole(), sources_of_run(to, from, bytes))) return;
  if (!sdwa_can_read(target, from))
    return insert_by_rotation(builder, to, to.whole() == from.whole() ? copy_to_spare(builder, free, from) : from,
                              bytes);

  const unsigned first = bytes == 3 && is_selectable(to, 2) && is_selectable(from, 2) ? 2 : 1;
  write_run(builder, free, to, from, first);
  write_run(builder, free, byte_of(to, first), byte_of(from, first), bytes - first);
}

/// Where no old byte is needed, the first write can be a whole move. Removes what it has written from `sources`.
void begin_with_whole_move(Builder& builder, PhysReg vgpr, ByteSources& sources) {
  if (const ConstantBytes constants(sources); constants.mask) {
    emit_move(builder, write_whole(vgpr), Operand::literal(constants.value));
    std::ranges::replace_if(sources, &ByteSource::is_constant, ByteSource());
    return;
  }
  for (unsigned offset = 0; offset < 4; ++offset) {
    const PhysReg from = sources[offset].reg();
    if (from.byte() != offset) continue;
    emit_move(builder, write_whole(vgpr), read_whole(from));
    for (unsigned i = offset; i < 4; ++i)
      if (sources[i] == ByteSource(byte_of(from, i - offset))) sources[i] = ByteSource();
    return;
  }
}

/// Whether a single instruction of two dwords at most writes all that changes.
bool is_one_part(const ByteSources& sources) {
  const auto first = static_cast<unsigned>(std::ranges::find(sources, false, &ByteSource::is_kept) - sources.begin());
  const auto bytes = static_cast<unsigned>(std::ranges::count(sources, false, &ByteSource::is_kept));
  return run_length(sources, first) == bytes && is_selectable(PhysReg(0, first), bytes) &&
         is_selectable(sources[first].reg(), bytes);
}

// ---- Swaps ----

void swap_halves(Builder& builder, PhysReg a, PhysReg b) {
  // v_swap_b16 has only the short encoding, in which the top bit of a register's number picks the half.
  if (std::max(a.number(), b.number()) < 128)
    return emit_on_halves(builder, Opcode::v_swap_b16, {write_part(a, 2), write_part(b, 2)},
                          {read_part(b, 2), read_part(a, 2)});
  for (PhysReg to : {a, b, a})
    emit_on_halves(builder, Opcode::v_xor_b16, {write_part(to, 2)}, {read_part(a, 2), read_part(b, 2)});
}

bool try_swap_within_register(Builder& builder, PhysReg a, PhysReg b) {
  ByteSources sources;
  sources[a.byte()] = ByteSource(b);
  sources[b.byte()] = ByteSource(a);
  return try_permute(builder, a.whole(), sources);
}

}  // namespace

void rotate_bytes(Builder& builder, PhysReg vgpr, unsigned offset) {
  if (offset % 4) emit_funnel(builder, vgpr, vgpr, vgpr, offset % 4);
}

bool try_assemble(Builder& builder, FreeRegisters& free, PhysReg vgpr, ByteSources sources) {
  if (try_at_once(builder, vgpr, sources)) return true;
  if (builder.target().has(Feature::Alu16Bit)) return false;
  // Rotations cannot move bytes within a register, so they come from a copy.
  const PhysReg copy = copy_to_spare(builder, free, vgpr);
  for (ByteSource& source : sources)
    if (source.is_in(vgpr)) source = ByteSource(byte_of(copy, source.reg().byte()));
  write_bytes(builder, free, vgpr, sources);
  return true;
}

void write_bytes(Builder& builder, FreeRegisters& free, PhysReg vgpr, ByteSources sources) {
  const bool has_registers = std::ranges::any_of(sources, &ByteSource::is_register);
  if ((writes_all(sources) || (has_registers && !is_one_part(sources))) && try_at_once(builder, vgpr, sources)) return;
  if (writes_all(sources)) begin_with_whole_move(builder, vgpr, sources);
  for (unsigned offset = 0; offset < 4;) {
    const unsigned bytes = run_length(sources, offset);
    if (bytes) write_run(builder, free, byte_of(vgpr, offset), sources[offset].reg(), bytes);
    offset += std::max(bytes, 1U);
  }
  write_constants(builder, vgpr, ConstantBytes(sources));
}

void swap_bytes(Builder& builder, FreeRegisters& free, PhysReg a, PhysReg b, unsigned bytes) {
  const Target& target = builder.target();
  if (bytes == 4) return emit_swap(builder, a, b);
  if (a.whole() == b.whole()) {
    if (bytes == 2) return rotate_bytes(builder, a.whole(), 2);
    if (try_swap_within_register(builder, a, b)) return;
  }

  if (target.has(Feature::Sdwa)) {
    for (PhysReg to : {a, b, a})
      emit_sdwa(builder, Opcode::v_xor_b32, write_part(to, bytes), {read_part(a, bytes), read_part(b, bytes)});
  } else if (!target.has(Feature::True16)) {
    const PhysReg old_a = copy_to_spare(builder, free, a);
    insert_by_rotation(builder, a, a.whole() == b.whole() ? byte_of(old_a.whole(), b.byte()) : b, bytes);
    insert_by_rotation(builder, b, old_a, bytes);
  } else if (bytes == 2) {
    swap_halves(builder, a, b);
  } else {
    // The half that holds `b` visits the other half of a's register, where v_perm_b32 reaches both bytes.
    const PhysReg visited = byte_of(a.whole(), ~a.byte() & 2);
    const PhysReg visitor = byte_of(b.whole(), b.byte() & 2);
    swap_halves(builder, visited, visitor);
    try_swap_within_register(builder, a, byte_of(visited, b.byte() & 1));
    swap_halves(builder, visited, visitor);
  }
}

void move_field(Builder& builder, PhysReg to, PhysReg from, unsigned bytes) {
  const Target& target = builder.target();
  const Definition result = write_whole(to);
  const Operand source = read_whole(from);
  const auto bits = [](unsigned count) { return Operand::constant(8 * count); };
  if (to.byte() == 0 && from.byte() + bytes == 4) {
    builder.emit(Opcode::v_lshrrev_b32, {result}, {bits(from.byte()), source});
  } else if (from.byte() == 0 && to.byte() + bytes == 4) {
    builder.emit(Opcode::v_lshlrev_b32, {result}, {bits(to.byte()), source});
  } else if (to.byte() == 0 && from.byte() == 0 && bytes == 2 && from.is_vgpr() && target.has(Feature::True16)) {
    builder.emit(Opcode::v_cvt_u32_u16, {result}, {read_part(from, 2)});
  } else if (to.byte() == 0) {
    builder.emit(Opcode::v_bfe_u32, {result}, {source, bits(from.byte()), bits(bytes)});
  } else if (to.byte() == from.byte() && from.is_vgpr()) {
    emit_with_mask(builder, Opcode::v_and_b32, to, byte_mask(to.byte(), bytes), from);
  } else if (sdwa_can_read(target, from) && is_selectable(to, bytes) && is_selectable(from, bytes)) {
    emit_sdwa_move(builder, result, Selection::part(to.byte(), bytes), from, bytes);
  } else if (!try_permute(builder, to.whole(), sources_of_run(to, from, bytes, zero_byte))) {
    move_field(builder, to.whole(), from, bytes);
    builder.emit(Opcode::v_lshlrev_b32, {result}, {bits(to.byte()), read_whole(to)});
  }
}

void sign_extend_field(Builder& builder, PhysReg vgpr, PhysReg from, unsigned bytes) {
  const Operand offset = Operand::constant(8 * from.byte());
  if (from.byte() + bytes == 4)
    builder.emit(Opcode::v_ashrrev_i32, {write_whole(vgpr)}, {offset, read_whole(from)});
  else if (from.byte() == 0 && bytes == 2 && from.is_vgpr() && builder.target().has(Feature::True16))
    builder.emit(Opcode::v_cvt_i32_i16, {write_whole(vgpr)}, {read_part(from, 2)});
  else
    builder.emit(Opcode::v_bfe_i32, {write_whole(vgpr)}, {read_whole(from), offset, Operand::constant(8 * bytes)});
}

void sign_extend_byte(Builder& builder, FreeRegisters& free, PhysReg to, PhysReg from) {
  const Target& target = builder.target();
  if (sdwa_can_read(target, from))
    return emit_sdwa_move(builder, write_part(to, 2), Selection::part(0, 2), from, 1, true);
  if (target.has(Feature::Sdwa)) {
    write_run(builder, free, to, from, 1);
    emit_sdwa_move(builder, write_part(to, 2), Selection::part(0, 2), to, 1, true);
  } else if (target.has(Feature::True16)) {
    const bool is_upper_byte = from.is_vgpr() && from.byte() % 2 == 1;
    if (!is_upper_byte) write_run(builder, free, byte_of(to, 1), from, 1);
    emit_on_halves(builder, Opcode::v_ashrrev_i16_e64, {write_part(to, 2)},
                   {Operand::constant(8, 2), read_part(is_upper_byte ? from.plus_bytes(-1) : to, 2)});
  } else {
    const PhysReg spare = free.spare_vgpr();
    sign_extend_field(builder, spare, from, 1);
    insert_by_rotation(builder, to, spare, 2);
  }
}

}  // namespace aco
