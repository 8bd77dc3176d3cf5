// The memory formats, parameter loads and exports.

#include <bit>

#include "compiler/codec/buffer_format.h"
#include "compiler/codec/encoder.h"
#include "compiler/codec/field_codes.h"
#include "compiler/codec/image_addresses.h"
#include "compiler/codec/memory_operands.h"
#include "compiler/codec/size.h"

namespace aco {

/// `implied` flags say what this encoding expresses in another way.
void Encoder::put_memory_flags(Word& word, Flags<MemoryFlag, uint32_t> implied) {
  const MemoryFields& memory = instruction_->memory();
  auto rest = memory.flags.without(implied).without({MemoryFlag::Swizzled, MemoryFlag::DisableWqm});
  for (const FlagField* row = flag_fields; !rest.empty() && row != std::end(flag_fields); ++row) {
    if (rest.has(row->flag)) word.put(row->field, 1);
    rest = rest.without(row->flag);
  }
  if (memory.temporal_hint) word.put(Field::TemporalHint, memory.temporal_hint);
  if (memory.cache_scope != CacheScope::ComputeUnit) word.put(Field::Scope, static_cast<unsigned>(memory.cache_scope));
}

void Encoder::encode_ldsdir() {
  const AttributeFields& attribute = instruction_->attribute();
  Word word(*this, Encoding::LdsDir);
  word.put(Field::Opcode, number());
  word.put(Field::Destination, vgpr(instruction_->definition().reg()));
  word.put(Field::Attribute, attribute.attribute);
  word.put(Field::Channel, attribute.channel);
  word.put(Field::WaitVdst, attribute.wait_vdst);
  if (word.has(Field::WaitVsrc))
    word.put(Field::WaitVsrc, attribute.wait_vsrc);
  else if (attribute.wait_vsrc == 0)
    fail("LDSDIR has no wait_vsrc field");
  word.append();
}

void Encoder::encode_export() {
  const ExportFields& exported = instruction_->exported();
  const auto channel = [&](size_t index) {
    const Operand operand = instruction_->operand(index);
    return operand.is_undefined() ? unused_vgpr : vgpr(operand);
  };
  Word word(*this, Encoding::Export);
  word.put(Field::Target, exported.target);
  word.put(Field::Enabled, exported.enabled);
  word.put(Field::Compressed, exported.compressed);
  word.put(Field::Done, exported.done);
  word.put_if_present(Field::ValidMask, exported.valid_mask);  // From gfx11 on, exec is always the valid mask.
  word.put(Field::RowEnable, exports_row(*instruction_));
  word.put(Field::Source0, channel(0));
  word.put(Field::Source1, channel(1));
  word.put(Field::Source2, channel(2));
  word.put(Field::Source3, channel(3));
  word.append();
}

/// gfx6 and gfx7 count a constant offset in dwords.
void Encoder::put_dword_offset(Word& word, Operand offset) {
  if (offset.bits() % 4) fail("its offset is not a multiple of 4");
  const uint32_t dwords = offset.bits() / 4;
  if (dwords >> word.width(Field::Offset) == 0) {
    word.put(Field::IsImmediate, 1);
    word.put(Field::Offset, dwords);
  } else if (level() == Level::Gfx7) {
    word.put(Field::Offset, constant_code::literal);
    next_[1] = dwords;
  } else {
    fail(fmt::format("SMEM's offset field holds 0 to 1020, not {}", offset.bits()));
  }
}

void Encoder::encode_smem() {
  const SmemOperands operands = smem_operands(*instruction_);
  const Operand constant = operands.constant_offset;
  const Operand variable = operands.register_offset;
  if (operands.has_surplus_offset) fail("it can add only one register and one constant");

  Word word(*this, Encoding::Smem);
  word.put(Field::Opcode, number());
  if (operands.data.is_value()) word.put(Field::Data, code(operands.data));
  if (operands.data.is_constant()) word.put(Field::Data, operands.data.bits());
  if (operands.base.is_value()) word.put_aligned(Field::Base, code(operands.base));
  put_memory_flags(word);

  if (!word.has(Field::IsImmediate)) {
    word.put(Field::ScalarOffset, code(variable.is_value() ? variable.reg() : reg::null));
  } else if (variable.is_value() && constant.is_constant()) {
    word.put(Field::HasScalarOffset, 1);
    word.put(Field::ScalarOffset, code(variable));
  } else if (variable.is_value()) {
    word.put(Field::Offset, code(variable));
  }

  if (constant.is_constant() && level() <= Level::Gfx7) {
    put_dword_offset(word, constant);
  } else if (constant.is_constant()) {
    const auto offset = static_cast<int32_t>(constant.bits());
    word.put_if_present(Field::IsImmediate, 1);
    if (level() == Level::Gfx8)
      word.put(Field::Offset, offset);
    else if (operands.base.dwords() == 4)  // A buffer has nothing below its start.
      word.put_non_negative(Field::Offset, offset);
    else
      word.put_signed(Field::Offset, offset);
  }
  word.append();
  if (encoded_dwords(*instruction_, target_) > signature_of(Encoding::Smem, level()).dwords) ++next_;
}

void Encoder::encode_ds() {
  const Instruction& instruction = *instruction_;
  const MemoryFields& memory = instruction.memory();
  const DsOperands operands = ds_operands(instruction);
  Word word(*this, Encoding::Ds);
  word.put(Field::Opcode, number());
  if (memory.offset1 || has_two_offsets(instruction.opcode())) {
    word.put(Field::Offset0, memory.offset, 0, UINT8_MAX);
    word.put(Field::Offset1, memory.offset1);
  } else {
    word.put(Field::Offset, memory.offset, 0, UINT16_MAX);
  }
  word.put(Field::Address, vgpr(operands.address));
  word.put(Field::Data, vgpr(operands.data[0]));
  word.put(Field::Data1, vgpr(operands.data[1]));
  if (!instruction.definitions().empty()) word.put(Field::Destination, vgpr(instruction.definition().reg()));
  put_memory_flags(word);
  word.append();
}

void Encoder::put_buffer_format(Word& word) {
  const MemoryFields& memory = instruction_->memory();
  if (instruction_->format() == Format::Mubuf) {
    word.put_if_present(Field::UnifiedFormat, 1);  // Format 0 would mark the buffer as unbound.
  } else if (word.has(Field::DataFormat)) {
    word.put(Field::DataFormat, memory.data_format);
    word.put(Field::NumberFormat, memory.number_format);
  } else if (const auto unified = unified_format({memory.data_format, memory.number_format}, level())) {
    word.put(Field::UnifiedFormat, *unified);
  } else {
    fail("no format combines this dfmt and nfmt");
  }
}

void Encoder::encode_buffer() {
  const Instruction& instruction = *instruction_;
  const bool is_typed = instruction.format() == Format::Mtbuf;
  const bool is_vbuffer = level() >= Level::Gfx12;
  Word word(*this, is_typed ? Encoding::Mtbuf : Encoding::Mubuf);
  word.put_opcode(is_typed && is_vbuffer ? first_typed_vbuffer_opcode | number() : number());
  put_memory_flags(word);
  if (instruction.operands().empty()) return word.append();  // It invalidates a cache.

  const Operand address = instruction.operand(1);
  const Operand scalar_offset = instruction.operand(2);
  word.put_aligned(Field::Base, code(instruction.operand(0)));
  word.put(Field::Address, address.is_undefined() && !is_vbuffer ? unused_vgpr : vgpr(address));
  word.put(Field::Data, vgpr(vmem_data(instruction)));
  put_buffer_format(word);
  if (scalar_offset.is_literal()) fail("its scalar offset cannot be a literal");
  if (is_vbuffer) {
    const bool is_zero = scalar_offset.is_undefined() || scalar_offset.is_constant(0);
    if (!is_zero && scalar_offset.is_constant()) fail("its scalar offset can be no constant but 0");
    word.put(Field::ScalarOffset, is_zero ? code(reg::null) : code(scalar_offset));
    word.put_non_negative(Field::Offset, instruction.memory().offset);
  } else {
    word.put(Field::ScalarOffset, code(scalar_offset));
    word.put(Field::Offset, instruction.memory().offset, 0, 4095);
  }
  word.append();
}

void Encoder::encode_image() {
  const Instruction& instruction = *instruction_;
  const MemoryFields& memory = instruction.memory();
  const std::optional<ImageAddresses> addresses = image_addresses(instruction, target_);
  if (!addresses) return fail("its addresses are too scattered; put more of them in consecutive VGPRs");
  const auto ranges = addresses->ranges();

  const bool is_mimg = has_encoding(Encoding::Mimg, level());
  Word word(*this, is_mimg ? Encoding::Mimg : is_vsample(instruction) ? Encoding::Vsample : Encoding::Vimage);
  word.put_opcode(number());
  word.put_aligned(Field::Base, code(instruction.operand(0)));
  if (!instruction.operand(1).is_undefined()) word.put_aligned(Field::Sampler, code(instruction.operand(1)));
  word.put(Field::Data, vgpr(vmem_data(instruction)));
  word.put(Field::Dmask, memory.dmask);
  word.put_if_present(Field::Dim, static_cast<unsigned>(memory.dim));
  // The dimension tells an array, and coordinates with no sampler are never normalised.
  Flags<MemoryFlag, uint32_t> implied;
  implied.set(MemoryFlag::Da, !word.has(Field::Da));
  implied.set(MemoryFlag::Unrm, !word.has(Field::Unrm));
  put_memory_flags(word, implied);

  if (!is_mimg) {
    for (size_t i = 0; i < ranges.size(); ++i)
      word.put(image_address_fields[i], vgpr(ranges[i].first));
    return word.append();
  }
  word.put(Field::Address, vgpr(ranges[0].first));
  word.put(Field::NsaDwords, addresses->nsa_dwords());
  word.append();
  for (size_t i = 0; i + 1 < ranges.size(); ++i) {
    if (i % 4 == 0) *next_++ = 0;
    next_[-1] |= vgpr(ranges[i + 1].first) << (i % 4 * 8);
  }
}

void Encoder::encode_flat() {
  const Instruction& instruction = *instruction_;
  const Format format = instruction.format();
  const auto operands = instruction.operands();
  const Operand address = operands.empty() ? Operand() : operands[0];
  const Operand base = operands.size() < 2 ? Operand() : operands[1];

  Word word(*this, Encoding::Flat);
  word.put(Field::Opcode, number());
  word.put(Field::Segment, segment_of(format));
  word.put(Field::Address, address.is_undefined() && level() < Level::Gfx12 ? unused_vgpr : vgpr(address));
  if (operands.size() > 2 && !instruction.has(Trait::Load)) word.put(Field::Data, vgpr(operands[2]));
  if (!instruction.definitions().empty()) word.put(Field::Destination, vgpr(instruction.definition().reg()));
  put_memory_flags(word);

  const bool has_no_address = format == Format::Scratch && address.is_undefined();
  if (format == Format::Scratch) word.put_if_present(Field::HasAddress, !has_no_address);
  if (!base.is_undefined())
    word.put(Field::Base, code(base));
  else if (target_.has(Feature::NullRegister))
    word.put(Field::Base, has_no_address && !word.has(Field::HasAddress) ? no_scalar_address : code(reg::null));
  else if (format != Format::Flat)
    word.put(Field::Base, no_scalar_address);

  const int32_t offset = instruction.memory().offset;
  if (format != Format::Flat || level() >= Level::Gfx12)
    word.put_signed(Field::Offset, offset);
  else if (level() == Level::Gfx10)  // It ignores a flat access's offset.
    word.put(Field::Offset, offset, 0, 0);
  else
    word.put_non_negative(Field::Offset, offset);
  word.append();
}

}  // namespace aco
