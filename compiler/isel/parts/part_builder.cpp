#include "compiler/isel/parts/part_builder.h"

#include <algorithm>

#include "compiler/ir/constraints.h"
#include "compiler/isel/memory/policy.h"
#include "compiler/isel/subgroup/lanes.h"
#include "compiler/part/keys.h"

namespace aco::isel {

using enum Opcode;

unsigned present_channels(const ExportChannels& channels) {
  unsigned present = 0;
  for (size_t channel = 0; channel < channels.size(); ++channel)
    if (!channels[channel].is_undefined()) present |= 1U << channel;
  return present;
}

PartBuilder::PartBuilder(Program& program, const part::Description& description, PassContext& context,
                         std::span<const RegRange> implied)
    : Emitter(program, context), description_(description), inputs_(context.scratch), outputs_(context.scratch) {
  // Pointers and descriptors are one value each, so that they need no copy. All other registers are one by one.
  RegSet single;
  RegSet whole;
  for (const RegRange range : implied)
    single.add(range);
  part::for_each_key(description, [&](const part::Key& key, uint32_t /*line*/) {
    using Use = part::field::Registers::Use;
    if (const auto* list = std::get_if<part::field::RegisterList>(&key.field))
      for (const RegRange range : *list->ranges)
        single.add(range);
    const auto* registers = std::get_if<part::field::Registers>(&key.field);
    if (!registers || !is_given(*registers->range) || registers->use == Use::Result) return;
    const RegRange range = *registers->range;
    single.add(range);
    if (registers->use != Use::Address || whole.intersects(range)) return;
    whole.add(range);
    inputs_.push_back(temp(RegClass::sgpr(range.dwords()), range.first));
  });
  for (unsigned index = 0; index < PhysReg::count; ++index)
    if (const PhysReg reg(index); single.contains(reg) && !whole.contains(reg))
      inputs_.push_back(temp(reg.is_vgpr() ? rc::v1 : rc::s1, reg));
  std::ranges::sort(inputs_, {}, &Definition::reg);
  set_line(description.line);
  emit_list(p_startpgm, inputs_, {});
}

// ---- Inputs ----

Operand PartBuilder::input(RegRange range) {
  const Definition holder = *(std::ranges::upper_bound(inputs_, range.first, {}, &Definition::reg) - 1);
  const Operand value(holder.temp(), holder.reg_class());
  if (holder.range() == range) return value;
  if (range.dwords() == 1) return split(value, 4)[range.first.index() - holder.reg().index()];
  const std::span<Operand> dwords = scratch().make_array<Operand>(range.dwords());
  for (unsigned dword = 0; dword < dwords.size(); ++dword)
    dwords[dword] = input(range, dword);
  return concatenate(dwords);
}

Operand PartBuilder::pointer(RegRange range) {
  if (range.dwords() == 2) return input(range);
  return concatenate({input(range), Operand::constant(description_.address_high)});
}

Operand PartBuilder::descriptor(const part::Descriptor& place) {
  if (place.registers.dwords() == 4) return input(place.registers);
  return load_scalars(pointer(place.registers), place.offset, 4);
}

// ---- Arithmetic ----

Operand PartBuilder::scalar_field(Operand value, unsigned first_bit, unsigned bits) {
  return alu(s_bfe_u32, {value, bits << 16 | first_bit});
}

void PartBuilder::begin_first_lanes(RegRange counts, unsigned first_bit, unsigned bits) {
  begin_divergent_if(alu(v_cmp_gt_u32, {scalar_field(input(counts), first_bit, bits), lane_number(*this)}),
                     Skipping::Rare);
}

Operand PartBuilder::choose(Operand mask, Operand if_set, Operand if_clear) {
  return alu(v_cndmask_b32, {if_clear, if_set, mask});
}

// ---- Memory ----

PartBuilder::BufferPlace PartBuilder::BufferPlace::plus(uint32_t bytes) const {
  BufferPlace further = *this;
  further.offset += bytes;
  return further;
}

Operand PartBuilder::load_scalars(Operand pointer, uint32_t offset, unsigned dwords) {
  const Opcode opcode = dwords == 1 ? s_load_dword : dwords == 2 ? s_load_dwordx2 : s_load_dwordx4;
  const Operand distance = Operand::constant(offset);
  const bool fits = offset_range(Format::Smem, target()).contains(offset);
  return emit(opcode, {temp(RegClass::sgpr(dwords))}, {pointer, fits ? distance : in_sgprs(distance)});
}

Emitted PartBuilder::access(Opcode opcode, std::span<const Definition> results, const BufferPlace& place,
                            Operand data) {
  const auto near = static_cast<uint32_t>(place.offset % (offset_range(Format::Mubuf, target()).highest + 1));
  Operand scalar_offset = add(place.scalar_offset, Operand::constant(place.offset - near));
  if (!scalar_offset.is_constant(0)) scalar_offset = in_sgprs(scalar_offset);
  const Operand operands[] = {place.descriptor, place.address, scalar_offset, data};
  const Emitted emitted = emit_list(opcode, results, std::span(operands).first(results.empty() ? 4 : 3));
  emitted->memory().offset = static_cast<int32_t>(near);
  emitted->memory().flags.set(place.addressing, !place.address.is_undefined());
  apply_policy(*emitted, {}, place.access, target());
  return emitted;
}

Emitted PartBuilder::load(Opcode opcode, unsigned dwords, const BufferPlace& place) {
  const Definition result = temp(RegClass::vgpr(dwords));
  return access(opcode, {&result, 1}, place, {});
}

void PartBuilder::store(std::span<const Operand> dwords, const BufferPlace& place) {
  constexpr Opcode opcodes[] = {buffer_store_dword, buffer_store_dwordx2, buffer_store_dwordx3, buffer_store_dwordx4};
  const bool stores_three_dwords = target().level() > Level::Gfx6;
  for (size_t done = 0; done < dwords.size();) {
    size_t count = std::min<size_t>(dwords.size() - done, 4);
    if (count == 3 && !stores_three_dwords) count = 2;
    access(opcodes[count - 1], {}, place.plus(4 * done), concatenate(dwords.subspan(done, count), true));
    done += count;
  }
}

void PartBuilder::export_channels(unsigned export_target, const ExportChannels& channels, bool has_halves) {
  const unsigned present = present_channels(channels);
  ExportFields fields{.target = static_cast<uint8_t>(export_target), .enabled = static_cast<uint8_t>(present)};
  // Where the chip has compressed exports, each of their two dwords has two enable bits.
  fields.compressed = has_halves && has(Feature::NullExportTarget);
  if (fields.compressed) fields.enabled = (present & 1 ? 0x3 : 0) | (present & 2 ? 0xc : 0);
  emit_export(*this, fields, channels);
}

// ---- The end ----

void PartBuilder::give(PhysReg first, Operand value) {
  outputs_.push_back(fixed(value, first));
  given_.add(outputs_.back().range());
}

void PartBuilder::hand_over(const part::Handover& handover) {
  work_on("keep");
  RegSet kept;
  for (const RegRange range : handover.keep)
    kept.add(range);
  for (const Definition argument : inputs_) {
    const auto is_due = [&](PhysReg reg) { return kept.contains(reg) && !given_.contains(reg); };
    const int dwords = static_cast<int>(argument.dwords());
    bool is_whole = true;
    for (int dword = 0; dword < dwords; ++dword)
      is_whole &= is_due(argument.reg().plus_dwords(dword));
    if (is_whole) give(argument.reg(), input(argument.range()));
    for (int dword = 0; dword < dwords; ++dword)
      if (const PhysReg reg = argument.reg().plus_dwords(dword); is_due(reg)) give(reg, input({reg, 4}));
  }
  work_on("next");
  hand_over(is_given(handover.next) ? pointer(handover.next) : Operand());
}

void PartBuilder::hand_over(Operand address) {
  std::ranges::sort(outputs_, {}, &Operand::reg);
  if (!address.is_undefined()) outputs_.insert(outputs_.begin(), address);
  emit_list(address.is_undefined() ? p_end_with_regs : p_jump_to_epilog, {}, outputs_);
  finish();
}

}  // namespace aco::isel
