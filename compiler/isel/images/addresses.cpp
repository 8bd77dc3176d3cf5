#include "compiler/isel/images/addresses.h"

#include "compiler/ir/constraints.h"

namespace aco::isel {

using nir::SamplerDim;

unsigned ImageShape::axes() const {
  if (is(SamplerDim::D1) || is(SamplerDim::Buffer)) return 1;
  return is(SamplerDim::D3) ? 3 : 2;
}

ImageDim ImageShape::for_sampling(const Target& target) const {
  if (is(SamplerDim::D3)) return ImageDim::D3;
  if (is(SamplerDim::Cube)) return ImageDim::Cube;
  if (has_samples()) return is_array ? ImageDim::D2ArrayMsaa : ImageDim::D2Msaa;
  if (is(SamplerDim::D1) && !needs_row(target)) return is_array ? ImageDim::D1Array : ImageDim::D1;
  return is_array ? ImageDim::D2Array : ImageDim::D2;
}

ImageDim ImageShape::for_storage(const Target& target) const {
  const bool is_layered = is(SamplerDim::Cube) || (is(SamplerDim::D3) && target.level() <= Level::Gfx8);
  return is_layered ? ImageDim::D2Array : for_sampling(target);
}

void ImageAddressList::add(Operand value, unsigned bits) {
  if (bits == 32) {
    end_group();
    dwords_[count_++] = value;
  } else if (low_half_) {
    const Operand halves[] = {*low_half_, value};
    dwords_[count_++] = emitter_.join(halves, 2, halves[0].is_vgpr() || halves[1].is_vgpr());
    low_half_.reset();
  } else {
    low_half_ = value;
  }
}

void ImageAddressList::end_group() {
  if (low_half_) add(Operand::undefined(rc::v2b), 16);
}

Emitted ImageAddressList::emit(Opcode opcode, RegClass result, Operand descriptor, Operand sampler, Operand data) {
  end_group();
  std::array<Operand, 4 + max_dwords> operands{descriptor, sampler, data};
  size_t count = 3;
  unsigned apart = count_;
  if (linear_vgprs_.is_value()) {
    operands[count++] = linear_vgprs_;
  } else if (const unsigned limit = separate_address_limit(opcode, emitter_.target()); count_ > limit) {
    // From gfx11, the last field takes all the addresses that are left.
    apart = emitter_.target().level() >= Level::Gfx11 ? limit - 1 : 0;
  }
  for (unsigned i = 0; i < apart; ++i)
    operands[count++] = emitter_.in_vgprs(dwords_[i]);
  if (apart < count_) operands[count++] = emitter_.concatenate(std::span(dwords_).subspan(apart, count_ - apart), true);

  const Definition definition = result.bytes() != 0 ? emitter_.temp(result) : Definition();
  return emitter_.emit_list(opcode, {&definition, definition.is_temp() ? 1U : 0U}, {operands.data(), count});
}

void set_dimension(MemoryFields& fields, ImageDim dim) {
  constexpr Flags<ImageDim> layered{ImageDim::Cube, ImageDim::D1Array, ImageDim::D2Array, ImageDim::D2ArrayMsaa};
  fields.dim = dim;
  fields.flags.set(MemoryFlag::Da, layered.has(dim));
}

std::optional<Operand> descriptor_of(Selector& selector, const nir::Instruction& reader, const nir::Source* source,
                                     unsigned dwords, std::string_view what) {
  if (!source || (*source)->bits != 32 || (*source)->components != dwords) {
    selector.error(reader, "'{}' needs {} descriptor of 32x{} bits", reader.name(), what, dwords);
    return std::nullopt;
  }
  if ((*source)->is_divergent() && reader.get<nir::AccessFlags>(nir::Index::access).has(nir::Access::NonUniform)) {
    selector.error(reader, "'{}' needs a uniform descriptor: loop over the values of a non-uniform one", reader.name());
    return std::nullopt;
  }
  return selector.in_sgprs(selector.whole(*source));
}

}  // namespace aco::isel
