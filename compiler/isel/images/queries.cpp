// A texture's size, levels and samples. A null descriptor gives 0 for each.
#include "compiler/isel/images/queries.h"

#include <bit>

namespace aco::isel {
namespace {

using enum Opcode;
using nir::SamplerDim;

constexpr unsigned levels_channel = 0b1000;

/// Exact for multiples of three, since this is its inverse modulo 2^32.
Operand third_of(Emitter& emitter, Operand value) {
  return emitter.alu(value.is_vgpr() ? v_mul_lo_u32 : s_mul_i32, {value, 0xaaaaaaabU});
}

Operand count_elements(Emitter& emitter, Operand descriptor) {
  const Operand records = emitter.split(descriptor, 4)[2];
  if (emitter.target().level() != Level::Gfx8) return records;
  // Here it counts bytes. An element has 12 of them, or a power of two.
  const Operand stride = DescriptorField{1, 16, 14}.read(emitter, descriptor);
  const Operand shifted = emitter.alu(s_lshr_b32, {records, emitter.alu(s_ff1_i32_b32, {stride})});
  const Operand third = third_of(emitter, shifted);
  return emitter.alu(s_cselect_b32, {third, shifted, emitter.alu(s_cmp_eq_u32, {stride, 12})});
}

Operand count_samples(Emitter& emitter, Operand descriptor, ImageShape shape) {
  Operand count = Operand::constant(1);
  if (shape.has_samples()) {
    // It has no levels, and keeps the logarithm of its samples where the last level would be.
    const DescriptorField last_level =
        emitter.target().level() >= Level::Gfx12 ? DescriptorField{3, 15, 5} : DescriptorField{3, 16, 4};
    count = emitter.alu(s_lshl_b32, {1, last_level.read(emitter, descriptor)});
  }
  return emitter.alu(s_cselect_b32, {count, 0, emitter.alu(s_cmp_lg_u32, {emitter.split(descriptor, 4)[1], 0})});
}

bool select_size(Selector& selector, const nir::Instruction& query, Operand descriptor, ImageShape shape) {
  const unsigned count = shape.axes() + (shape.is_array && shape.axes() < 3);
  const nir::Source* source = query.source_for(nir::TextureRole::Lod);
  if (query.components > count || (source && (*source)->bits != 32)) return false;
  const Operand level = source ? selector.get(*source) : Operand::constant(0);
  const unsigned mask =
      shape.needs_row(selector.target()) && query.components == 2 ? 0b101 : low_bits(query.components);
  std::array<Operand, 3> sizes;
  std::ranges::copy(selector.split(emit_resource_info(selector, descriptor, shape, level, mask), 4), sizes.begin());
  // The hardware counts a cube's six faces as layers.
  if (shape.is(SamplerDim::Cube) && query.components == 3)
    sizes[2] = third_of(selector, selector.alu(v_lshrrev_b32, {1, sizes[2]}));
  selector.define_components(query, {sizes.data(), query.components});
  return true;
}

}  // namespace

Operand emit_resource_info(Emitter& emitter, Operand descriptor, ImageShape shape, Operand level, unsigned mask) {
  ImageAddressList addresses(emitter);
  addresses.add(level);
  const Emitted info =
      addresses.emit(image_get_resinfo, RegClass::vgpr(std::popcount(mask)), descriptor, no_sampler, no_data);
  set_dimension(info->memory(), shape.for_sampling(emitter.target()));
  info->memory().dmask = static_cast<uint8_t>(mask);
  return info;
}

bool select_texture_query(Selector& selector, const nir::Instruction& query, Operand descriptor) {
  const ImageShape shape = ImageShape::of(query);
  const bool is_size = query.is(nir::Op::txs);
  const bool is_buffer = shape.is(SamplerDim::Buffer);
  if (query.bits != 32) return false;
  if (is_size && !is_buffer) return select_size(selector, query, descriptor, shape);
  if (query.components != 1 || is_buffer != is_size) return false;
  if (is_size)
    selector.define(query, count_elements(selector, descriptor));
  else if (query.is(nir::Op::texture_samples))
    selector.define(query, count_samples(selector, descriptor, shape));
  else
    selector.define(query, emit_resource_info(selector, descriptor, shape, Operand::constant(0), levels_channel));
  return true;
}

}  // namespace aco::isel
