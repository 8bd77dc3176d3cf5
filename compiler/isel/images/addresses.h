// Where an image instruction reads or writes: the shape of the image, and the addresses in their order.
#pragma once

#include <array>

#include "compiler/isel/selector.h"

namespace aco::isel {

struct ImageShape {
  nir::SamplerDim dim;
  bool is_array;

  static ImageShape of(const nir::Instruction& instruction) {
    return {instruction.get<nir::SamplerDim>(nir::Index::image_dim), instruction.get(nir::Index::image_array) != 0};
  }

  bool is(nir::SamplerDim wanted) const { return dim == wanted; }
  bool has_samples() const { return is(nir::SamplerDim::Multisample) || is(nir::SamplerDim::SubpassMultisample); }
  /// The coordinates that have derivatives and offsets. A cube's are those on its face.
  unsigned axes() const;
  /// With the layer or face, and without the sample.
  unsigned coordinates() const { return axes() + (is(nir::SamplerDim::Cube) || (is_array && axes() < 3)); }
  /// Whether the target stores it as a 2D image of one row, so that it needs a second coordinate.
  bool needs_row(const Target& target) const { return is(nir::SamplerDim::D1) && target.has(Feature::Images1dAre2d); }
  /// As a texture's descriptor has it.
  ImageDim for_sampling(const Target& target) const;
  /// As a storage image's descriptor has it.
  ImageDim for_storage(const Target& target) const;
};

/// Collects addresses of 16 or 32 bits. Those of 16 bits share dwords, but only within a group.
class ImageAddressList {
public:
  explicit ImageAddressList(Emitter& emitter) : emitter_(emitter) {}

  /// The low `bits` of the value.
  void add(Operand value, unsigned bits = 32);
  void end_group();
  /// The addresses so far go into the first dwords of this linear VGPR, which holds the rest.
  void complete_with(Operand linear_vgprs) { linear_vgprs_ = linear_vgprs; }
  unsigned dwords() const { return count_; }

  /// Emits the instruction, with the addresses as far apart as its encoding allows. A result of no bytes is none.
  Emitted emit(Opcode opcode, RegClass result, Operand descriptor, Operand sampler, Operand data);

private:
  static constexpr unsigned max_dwords = 16;

  Emitter& emitter_;
  std::array<Operand, max_dwords> dwords_;
  unsigned count_ = 0;
  std::optional<Operand> low_half_;
  Operand linear_vgprs_;
};

inline constexpr Operand no_sampler = Operand::undefined(rc::s4);
inline constexpr Operand no_data = Operand::undefined(rc::v1);

/// Sets the dimension, in the field or the bit that the target has for it.
void set_dimension(MemoryFields& fields, ImageDim dim);

/// In SGPRs. It is an error if it has another size, or is marked as not uniform.
std::optional<Operand> descriptor_of(Selector& selector, const nir::Instruction& reader, const nir::Source* source,
                                     unsigned dwords, std::string_view what);

}  // namespace aco::isel
