#include "compiler/nir/abi/io/held_outputs.h"

#include <algorithm>

namespace aco::nir {
namespace {

Locations all_locations() {
  Locations all;
  all.add(0, location_count);
  return all;
}

}  // namespace

HeldOutputs::HeldOutputs(IoBuilder& builder) : HeldOutputs(builder, all_locations()) {}

HeldOutputs::HeldOutputs(IoBuilder& builder, const Locations& wanted)
    : builder_(builder), is_pixel_shader_(builder.shader().stage == SoftwareStage::Fragment) {
  for (const Instruction* instruction : builder.shader().body)
    if (instruction->is(Op::store_output)) note(IoAccess(*instruction), wanted);
}

unsigned HeldOutputs::first_dword_of(const IoAccess& access) const {
  const bool is_only_color = is_pixel_shader_ && access.semantics.location == fragment_result::only_color;
  const unsigned shift = is_only_color ? fragment_result::color0 - fragment_result::only_color : 0;
  return 4 * (access.first_location() + shift) + access.first_dword;
}

void HeldOutputs::note(const IoAccess& store, const Locations& wanted) {
  for (unsigned offset = 0; offset < store.offset_count(); ++offset) {
    for (unsigned i = 0; i < store.dwords; ++i) {
      const unsigned position = first_dword_of(store) + 4 * offset + i;
      if (!(store.mask >> i & 1) || !wanted.has(position / 4)) continue;
      Dword& dword = dwords_[position];
      if (!dword.variable) dword.variable = builder_.add_variable();
      dword.stream = store.semantics.gs_streams >> 2 * (store.value.bits == 64 ? i / 2 : i) & 3;
      written_.add(position / 4);
      if (!store.semantics.no_varying) varyings_.add(position / 4);
      if (!store.semantics.no_sysval_output) system_values_.add(position / 4);
    }
  }
}

bool HeldOutputs::lower(Instruction& instruction) {
  if (instruction.is(Op::store_output))
    store(IoAccess(instruction));
  else if (instruction.is(Op::load_output))
    builder_.replace(instruction, load(IoAccess(instruction)));
  return instruction.is(Op::store_output) || instruction.is(Op::load_output);
}

/// A pixel's result is converted, where a varying shares its dword with another.
Instruction& HeldOutputs::widened(const IoAccess& store, Instruction& half, VariableId variable) {
  if (is_pixel_shader_) {
    const BaseType type = store.instruction.get<ScalarType>(Index::src_type).base;
    return builder_.alu(type == BaseType::Int ? Op::i2i32 : type == BaseType::Uint ? Op::u2u32 : Op::f2f32, {half});
  }
  const bool is_high = store.semantics.high_16_bits;
  Instruction& other =
      builder_.alu(is_high ? Op::unpack_32_2x16_split_x : Op::unpack_32_2x16_split_y, {builder_.read(variable)});
  return builder_.alu(Op::pack_32_2x16_split, {is_high ? other : half, is_high ? half : other});
}

void HeldOutputs::store(const IoAccess& access) {
  const Dwords values = builder_.take_apart(access);
  for (unsigned offset = 0; offset < access.offset_count(); ++offset) {
    Instruction* is_chosen = access.offset ? &builder_.compute(Op::ieq, {*access.offset, offset}) : nullptr;
    for (unsigned i = 0; i < access.dwords; ++i) {
      const VariableId variable = dwords_[first_dword_of(access) + 4 * offset + i].variable;
      if (!values[i] || !variable) continue;
      Instruction& value = values[i]->bits == 16 ? widened(access, *values[i], variable) : *values[i];
      builder_.write(variable,
                     is_chosen ? builder_.alu(Op::bcsel, {*is_chosen, value, builder_.read(variable)}) : value);
    }
  }
}

Instruction& HeldOutputs::load(const IoAccess& access) {
  Dwords values = {};
  for (unsigned offset = 0; offset < access.offset_count(); ++offset) {
    Instruction* is_chosen = offset ? &builder_.compute(Op::ieq, {*access.offset, offset}) : nullptr;
    for (unsigned i = 0; i < access.dwords; ++i) {
      const VariableId variable = dwords_[first_dword_of(access) + 4 * offset + i].variable;
      Instruction& value = variable ? builder_.read(variable) : builder_.undefined();
      values[i] = is_chosen ? &builder_.alu(Op::bcsel, {*is_chosen, value, *values[i]}) : &value;
    }
  }
  if (!is_pixel_shader_ || access.value.bits != 16) return builder_.put_together(access, values);
  const BaseType type = access.instruction.get<ScalarType>(Index::dest_type).base;
  const bool is_integer = type == BaseType::Int || type == BaseType::Uint;
  return builder_.alu(is_integer ? Op::u2u16 : Op::f2f16, {builder_.gather(std::span(values).first(access.dwords))},
                      access.dwords);
}

void HeldOutputs::set(unsigned location, Term value) {
  Dword& dword = dwords_[size_t{4} * location];
  if (!dword.variable) dword.variable = builder_.add_variable();
  written_.add(location);
  varyings_.add(location);
  builder_.write(dword.variable, value);
}

unsigned HeldOutputs::dwords_in(unsigned stream) const {
  return static_cast<unsigned>(
      std::ranges::count_if(dwords_, [&](const Dword& dword) { return dword.variable && dword.stream == stream; }));
}

unsigned HeldOutputs::mask_of(unsigned location, unsigned stream) const {
  unsigned mask = 0;
  for (unsigned i = 0; i < 4; ++i)
    if (const Dword& dword = dwords_[4 * location + i]; dword.variable && dword.stream == stream) mask |= 1U << i;
  return mask;
}

Channels HeldOutputs::read(unsigned location, unsigned stream) {
  Channels channels = {};
  const unsigned mask = mask_of(location, stream);
  for (unsigned i = 0; i < channels.size(); ++i)
    if (mask >> i & 1) channels[i] = &builder_.read(dwords_[4 * location + i].variable);
  return channels;
}

void HeldOutputs::write(unsigned location, const Channels& channels) {
  for (unsigned i = 0; i < channels.size(); ++i)
    if (channels[i]) builder_.write(dwords_[4 * location + i].variable, *channels[i]);
}

void HeldOutputs::store_again(unsigned location) {
  if (mask_of(location) == 0) return;
  builder_.emit(Op::store_output, {builder_.gather(read(location)), builder_.constant(0)})
      .set(Index::wrmask, mask_of(location))
      .set(Index::src_type, ScalarType{BaseType::Uint, 32})
      .set(Index::io_semantics, IoSemantics{.location = location & 0xff});
}

}  // namespace aco::nir
