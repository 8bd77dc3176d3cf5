// The memory formats, parameter loads and exports.

#include <algorithm>

#include "compiler/codec/buffer_format.h"
#include "compiler/codec/decoder.h"
#include "compiler/codec/field_codes.h"
#include "compiler/codec/image_addresses.h"
#include "compiler/codec/memory_operands.h"
#include "compiler/ir/constraints.h"

namespace aco {
namespace {

constexpr Operand m0(reg::m0, rc::s1);
constexpr Operand no_vgpr = Operand::undefined(rc::v1);

/// The size of the data, where the table has none.
unsigned open_data_bytes(Opcode opcode, const Target& target) {
  switch (opcode) {
  case Opcode::ds_add_gs_reg_rtn:
  case Opcode::ds_sub_gs_reg_rtn: return 8;
  case Opcode::global_load_tr_b64: return target.is_wave64() ? 4 : 8;
  case Opcode::global_load_tr_b128: return target.is_wave64() ? 8 : 16;
  default: break;
  }
  if (!info_of(opcode).has(Trait::D16)) return 4 * 32;  // A block.
  // The name lists the channels of a d16 format: xy, xyz or xyzw.
  const std::string_view name = name_of(opcode);
  return (name.size() - name.rfind('x')) * (target.has(Feature::UnpackedD16) ? 4 : 2);
}

/// Whether m0 bounds the access, or says where in GDS it goes, or holds the counter's address.
bool ds_reads_m0(Opcode opcode, const MemoryFields& memory, const Target& target) {
  const bool accesses = info_of(opcode).traits.has_any({Trait::Load, Trait::Store, Trait::Atomic});
  return memory.has(MemoryFlag::Gds) || (accesses && target.has(Feature::LdsBoundedByM0)) ||
         opcode == Opcode::ds_append || opcode == Opcode::ds_consume;
}

}  // namespace

MemoryFields Decoder::read_memory_flags(const Word& word) {
  MemoryFields memory;
  for (const FlagField& row : flag_fields)
    memory.flags.set(row.flag, word[row.field] != 0);
  memory.temporal_hint = word[Field::TemporalHint];
  memory.cache_scope = static_cast<CacheScope>(word[Field::Scope]);
  return memory;
}

bool Decoder::returns_value(const OpcodeInfo& info, const MemoryFields& memory) const {
  if (info.definitions().empty()) return false;
  if (!info.has(Trait::Atomic)) return true;
  return target_.has(Feature::CacheScopes) ? (memory.temporal_hint & 1) != 0 : memory.has(MemoryFlag::Glc);
}

/// The VGPRs that an access moves: whole ones, unless it is of the d16 kind.
Operand Decoder::data_in(unsigned number, Opcode opcode, Slot slot, const MemoryFields& memory) {
  const OpcodeInfo& info = info_of(opcode);
  const unsigned bytes = slot.type == ValueType::Any ? open_data_bytes(opcode, target_) : bytes_of(slot.type, target_);
  const bool has_status = info.has(Trait::Load) && memory.has(MemoryFlag::Tfe);
  const Operand whole = vgprs(number, divide_rounding_up(bytes, 4) + has_status);
  if (!info.has(Trait::D16) || has_status || !target_.has(Feature::D16Loads)) return whole;
  return {whole.reg().plus_bytes(info.has(Trait::D16Hi) ? 2 : 0), RegClass::vgpr_bytes(std::max(bytes, 2U))};
}

void Decoder::finish_memory(Opcode opcode, const MemoryFields& memory) { finish(opcode).memory() = memory; }

void Decoder::decode_ldsdir(const Word& word) {
  const std::optional<Opcode> opcode = opcode_of(word, Format::LdsDir);
  if (!opcode) return;
  add_result(vgprs(word[Field::Destination], 1));
  add_operand(m0);
  AttributeFields& attribute = finish(*opcode).attribute();
  attribute.attribute = word[Field::Attribute];
  attribute.channel = word[Field::Channel];
  attribute.wait_vdst = word[Field::WaitVdst];
  if (word.has(Field::WaitVsrc)) attribute.wait_vsrc = word[Field::WaitVsrc];
}

void Decoder::decode_export(const Word& word) {
  const ExportFields fields{static_cast<uint8_t>(word[Field::Target]),
                            static_cast<uint8_t>(word[Field::Enabled]),
                            word[Field::Compressed] != 0,
                            word[Field::Done] != 0,
                            word[Field::ValidMask] != 0,
                            word[Field::RowEnable] != 0};
  unsigned channel = 0;
  for (const Field field : {Field::Source0, Field::Source1, Field::Source2, Field::Source3}) {
    // A compressed source holds two channels.
    const unsigned mask = fields.compressed ? 0b11U << 2 * channel : 1U << channel;
    add_operand(fields.enabled & mask ? vgprs(word[field], 1) : no_vgpr);
    ++channel;
  }
  if (fields.row_enable) add_operand(m0);
  finish(Opcode::exp).exported() = fields;
}

/// The first offset, and the second or undefined. Of two, the constant comes first.
std::array<Operand, 2> Decoder::read_smem_offsets(const Word& word) {
  const unsigned field = word[Field::Offset];
  if (level() <= Level::Gfx7) {
    if (word[Field::IsImmediate]) return {Operand::constant(target_, 4 * field)};
    if (field != constant_code::literal || level() == Level::Gfx6) return {registers(field, 1)};
    if (literal() > UINT32_MAX / 4) fail("its offset exceeds 32 bits");
    return {Operand::constant(target_, uint64_t{4} * literal())};
  }

  const uint32_t bits = level() == Level::Gfx8 ? field : word.get_signed(Field::Offset);
  const Operand constant = Operand::constant(target_, bits);
  const Operand variable = registers(word[Field::ScalarOffset], 1);
  if (!word.has(Field::IsImmediate)) {
    if (variable.reg() == reg::null) return {constant};
    return bits ? std::array{constant, variable} : std::array{variable, Operand()};
  }
  if (word[Field::IsImmediate]) return {constant, word[Field::HasScalarOffset] ? variable : Operand()};
  return {word[Field::HasScalarOffset] ? variable : registers(field % constant_code::zero, 1)};
}

void Decoder::decode_smem(const Word& word) {
  const std::optional<Opcode> opcode = opcode_of(word, Format::Smem);
  if (!opcode) return;
  const OpcodeInfo& info = info_of(*opcode);
  const MemoryFields memory = read_memory_flags(word);
  const unsigned data = word[Field::Data];
  if (returns_value(info, memory)) add_result(registers(data, dwords_of(info.definitions()[0])));

  if (const std::span<const Slot> slots = info.operands(); !slots.empty()) {
    const std::array<Operand, 2> offsets = read_smem_offsets(word);
    add_operand(slots[0].optional ? Operand::undefined(rc::s2)
                                  : registers(word.get_aligned(Field::Base), dwords_of(slots[0])));
    add_operand(offsets[0]);
    // A probe or a prefetch has a number in place of data.
    if (slots.size() > 3)
      add_operand(slots[2].place == Place::Scalar ? Operand::constant(data) : registers(data, dwords_of(slots[2])));
    if (!offsets[1].is_undefined()) add_operand(offsets[1]);
  }
  finish_memory(*opcode, memory);
}

void Decoder::decode_ds(const Word& word) {
  const std::optional<Opcode> opcode = opcode_of(word, Format::Ds);
  if (!opcode) return;
  const OpcodeInfo& info = info_of(*opcode);
  MemoryFields memory = read_memory_flags(word);
  const bool is_split = has_two_offsets(*opcode) || opcode == Opcode::ds_ordered_count;
  memory.offset = static_cast<int32_t>(word[is_split ? Field::Offset0 : Field::Offset]);
  if (is_split) memory.offset1 = word[Field::Offset1];

  const Operand address = vgprs(word[Field::Address], 1);
  if (!info.definitions().empty())
    add_result(data_in(word[Field::Destination], *opcode, info.definitions()[0], memory));
  if (info.definitions().size() > 1) add_result(address);  // The ray-tracing stack's pointer moves.
  for (const Slot& slot : info.operands()) {
    if (slot.place == Place::M0) {
      if (!slot.optional || ds_reads_m0(*opcode, memory, target_)) add_operand(m0);
    } else if (operand_count_ == 0) {
      add_operand(slot.optional ? no_vgpr : address);
    } else {
      add_operand(data_in(word[operand_count_ == 1 ? Field::Data : Field::Data1], *opcode, slot, memory));
    }
  }
  finish_memory(*opcode, memory);
}

void Decoder::read_buffer_format(const Word& word, MemoryFields& memory) {
  const std::optional<BufferFormat> format = word.has(Field::DataFormat)
                                                 ? BufferFormat{word[Field::DataFormat], word[Field::NumberFormat]}
                                                 : split_format(word[Field::UnifiedFormat], level());
  if (!format) return fail(fmt::format("there is no buffer format {}", word[Field::UnifiedFormat]));
  memory.data_format = format->data;
  memory.number_format = format->number;
}

void Decoder::decode_buffer(const Word& word) {
  const bool is_vbuffer = level() >= Level::Gfx12;
  const unsigned first_typed = is_vbuffer ? first_typed_vbuffer_opcode : 0;
  const bool is_typed = is_vbuffer ? word.opcode() >= first_typed : word.encoding() == Encoding::Mtbuf;
  const std::optional<Opcode> opcode =
      is_typed ? find(Format::Mtbuf, word.opcode() - first_typed) : find(Format::Mubuf, word.opcode());
  if (!opcode) return fail_unknown(word);
  const OpcodeInfo& info = info_of(*opcode);
  MemoryFields memory = read_memory_flags(word);
  if (info.operands().empty()) return finish_memory(*opcode, memory);  // It invalidates a cache.

  memory.offset = static_cast<int32_t>(word[Field::Offset]);
  if (is_typed) read_buffer_format(word, memory);
  const unsigned address_dwords = word[Field::Addr64] ? 2 : word[Field::Offen] + word[Field::Idxen];
  const Operand offset = source(word[Field::ScalarOffset], 4);
  if (literal_) fail("its scalar offset cannot be a literal");
  add_operand(registers(word.get_aligned(Field::Base), 4));
  add_operand(address_dwords ? vgprs(word[Field::Address], address_dwords) : no_vgpr);
  add_operand(is_vbuffer && offset.reg() == reg::null ? Operand::constant(0) : offset);

  if (returns_value(info, memory)) add_result(data_in(word[Field::Data], *opcode, info.definitions()[0], memory));
  if (const Slot slot = info.operands()[3]; slot.place == Place::M0)
    add_operand(m0);
  else if (!info.has(Trait::Load))
    add_operand(data_in(word[Field::Data], *opcode, slot, memory));
  else if (memory.has(MemoryFlag::Tfe))
    add_operand(Operand(results_[0]));
  finish_memory(*opcode, memory);
}

/// An operand for each field in use. The dimension and the opcode say how many dwords those name in all.
void Decoder::add_image_addresses(const Word& word, Opcode opcode, const MemoryFields& memory) {
  std::array<unsigned, ImageAddresses::max_fields> fields{};
  unsigned count = 0;
  for (const Field field : image_address_fields)
    if (word.has(field)) fields[count++] = word[field];
  unsigned least = 1;
  for (unsigned i = 0; i < word[Field::NsaDwords]; ++i) {
    least = count + 1;
    for (const uint32_t bytes = take(); const unsigned shift : {0, 8, 16, 24})
      fields[count++] = bytes >> shift & UINT8_MAX;
  }
  // Unused fields are zero. A compiler may fill more than the dimension needs, and those stay.
  for (unsigned i = least; i < count; ++i)
    if (fields[i]) least = i + 1;

  unsigned rest = image_address_dwords(opcode, memory, level());
  for (unsigned i = 0; i < count && (rest > 0 || i < least); ++i) {
    const unsigned room = count == 1 ? rest : address_field_capacity(i, opcode, level());
    const unsigned dwords = std::clamp(rest, 1U, std::min(room, PhysReg::count - PhysReg::first_vgpr - fields[i]));
    add_operand(vgprs(fields[i], dwords));
    rest -= std::min(rest, dwords);
  }
}

void Decoder::decode_image(const Word& word) {
  const std::optional<Opcode> opcode = opcode_of(word, Format::Mimg);
  if (!opcode) return;
  const OpcodeInfo& info = info_of(*opcode);
  const bool needs_vsample = info.has(Trait::Sample) || opcode == Opcode::image_msaa_load;
  if (word.encoding() != Encoding::Mimg && needs_vsample != (word.encoding() == Encoding::Vsample))
    return fail_unknown(word);

  MemoryFields memory = read_memory_flags(word);
  memory.dmask = word[Field::Dmask];
  // Before gfx10 only the descriptor has the dimension, so this takes the commonest.
  memory.dim = word.has(Field::Dim) ? static_cast<ImageDim>(word[Field::Dim])
               : word[Field::Da]    ? ImageDim::D2Array
                                    : ImageDim::D2;
  const bool is_short = memory.has(MemoryFlag::R128) || info.has(Trait::Bvh);
  add_operand(registers(word.get_aligned(Field::Base), is_short ? 4 : 8));
  add_operand(info.has(Trait::Sample) ? registers(word.get_aligned(Field::Sampler), 4) : Operand::undefined(rc::s4));
  add_operand(no_vgpr);
  add_image_addresses(word, *opcode, memory);
  if (returns_value(info, memory)) add_result(no_vgpr);
  finish_memory(*opcode, memory);

  // The size of the data follows from the finished instruction.
  Instruction& instruction = *decoded_.instruction;
  const Operand data = vgprs(word[Field::Data], image_data_dwords(instruction, target_));
  if (!info.has(Trait::Load) || memory.flags.has_any({MemoryFlag::Tfe, MemoryFlag::Lwe})) instruction.operand(2) = data;
  if (result_count_) instruction.definition() = Definition(data.reg(), data.reg_class());
}

void Decoder::add_flat_addresses(const Word& word, Opcode opcode) {
  const OpcodeInfo& info = info_of(opcode);
  const bool is_scratch = info.format == Format::Scratch;
  const unsigned code = word[Field::Base];
  const Operand base = registers(code, is_scratch ? 1 : 2);
  const bool has_base = info.format != Format::Flat && code != no_scalar_address && base.reg() != reg::null;

  bool has_address = !info.operands()[0].optional;
  if (is_scratch && word.has(Field::HasAddress))
    has_address = word[Field::HasAddress];
  else if (is_scratch)
    has_address = target_.has(Feature::NullRegister) ? base.reg() == reg::null : !has_base;
  add_operand(has_address ? vgprs(word[Field::Address], is_scratch || has_base ? 1 : 2) : no_vgpr);
  add_operand(has_base ? base : Operand());
}

void Decoder::decode_flat(const Word& word) {
  std::optional<Opcode> opcode;
  for (const Format format : {Format::Flat, Format::Global, Format::Scratch})
    if (word[Field::Segment] == segment_of(format)) opcode = find(format, word.opcode());
  if (!opcode) return fail_unknown(word);
  const OpcodeInfo& info = info_of(*opcode);
  MemoryFields memory = read_memory_flags(word);
  if (info.operands().empty()) return finish_memory(*opcode, memory);  // It controls a cache.

  memory.offset = word.get_signed(Field::Offset);
  add_flat_addresses(word, *opcode);
  if (info.operands().size() > 2) add_operand(data_in(word[Field::Data], *opcode, info.operands()[2], memory));
  if (returns_value(info, memory))
    add_result(data_in(word[Field::Destination], *opcode, info.definitions()[0], memory));
  finish_memory(*opcode, memory);
}

}  // namespace aco
