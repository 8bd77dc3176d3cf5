#include "compiler/isel/images/integer_gather.h"

#include <algorithm>
#include <bit>

#include "compiler/isel/images/queries.h"

namespace aco::isel {
namespace {

using enum Opcode;
using nir::SamplerDim;

constexpr auto minus_half = std::bit_cast<uint32_t>(-0.5F);
constexpr unsigned sampler_is_unnormalized = 15;  // A bit of its first dword.

constexpr DescriptorField data_format{1, 20, 6};
constexpr DescriptorField number_format{1, 26, 4};
constexpr unsigned format_8_8_8_8 = 10;
// The signed number formats follow these.
constexpr unsigned format_uscaled = 2;
constexpr unsigned format_uint = 4;

}  // namespace

Operand IntegerGather::with_scaled_format(Operand descriptor) {
  const Operand has_bytes = emitter_.alu(s_cmp_eq_u32, {data_format.read(emitter_, descriptor), format_8_8_8_8});
  const Operand number =
      emitter_.alu(s_cselect_b32, {format_uscaled + is_signed_, format_uint + is_signed_, has_bytes});
  is_scaled_ = emitter_.mask_of_bit(has_bytes);

  std::array<Operand, 8> dwords;
  std::ranges::copy(emitter_.split(descriptor, 4), dwords.begin());
  Operand& dword = dwords[number_format.dword];
  const auto others = static_cast<uint32_t>(~(low_bits(number_format.bits) << number_format.offset));
  dword = emitter_.alu(
      s_or_b32, {emitter_.alu(s_and_b32, {dword, others}), emitter_.alu(s_lshl_b32, {number, number_format.offset})});
  return emitter_.concatenate(dwords);
}

void IntegerGather::prepare(Operand& descriptor, Operand sampler, std::span<Operand> coordinates) {
  std::array<Operand, 2> steps{Operand::constant(minus_half), Operand::constant(minus_half)};
  if (!shape_.is(SamplerDim::Rect)) {
    const Operand size = emit_resource_info(emitter_, descriptor, shape_, Operand::constant(0), 0b11);
    for (unsigned i = 0; i < steps.size(); ++i) {
      const Operand texels = emitter_.alu(v_cvt_f32_i32, {emitter_.split(size, 4)[i]});
      steps[i] = emitter_.alu(v_mul_f32, {minus_half, emitter_.alu(v_rcp_iflag_f32, {texels})});
    }
  }
  // Only a plain 2D texture can have a sampler that counts in texels.
  if (shape_.is(SamplerDim::D2) && !shape_.is_array) {
    const Operand is_normalized =
        emitter_.mask_of_bit(emitter_.alu(s_bitcmp0_b32, {emitter_.low(sampler), sampler_is_unnormalized}));
    for (Operand& step : steps)
      step = emitter_.alu(v_cndmask_b32, {minus_half, step, is_normalized});
  }
  if (shape_.is(SamplerDim::Cube)) descriptor = with_scaled_format(descriptor);
  for (unsigned i = 0; i < steps.size(); ++i) {
    const Operand moved = emitter_.alu(v_add_f32, {coordinates[i], steps[i]});
    coordinates[i] = is_scaled_.is_value() ? emitter_.alu(v_cndmask_b32, {moved, coordinates[i], is_scaled_}) : moved;
  }
}

Operand IntegerGather::correct(Operand texels) const {
  if (!is_scaled_.is_value()) return texels;
  std::array<Operand, 5> dwords;
  std::ranges::copy(emitter_.split(texels, 4), dwords.begin());
  for (Operand& texel : std::span(dwords).first(4))
    texel = emitter_.alu(v_cndmask_b32,
                         {texel, emitter_.alu(is_signed_ ? v_cvt_i32_f32 : v_cvt_u32_f32, {texel}), is_scaled_});
  return emitter_.concatenate({dwords.data(), texels.dwords()});
}

}  // namespace aco::isel
