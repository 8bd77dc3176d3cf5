// Storage images and texel buffers: loads, stores and atomics. Also ray intersection, which is an image instruction.
#include <algorithm>
#include <bit>

#include "compiler/isel/families.h"
#include "compiler/isel/images/addresses.h"
#include "compiler/isel/images/texel.h"
#include "compiler/isel/memory/atomics.h"
#include "compiler/isel/memory/formatted.h"
#include "compiler/isel/memory/policy.h"

namespace aco::isel {
namespace {

using enum Opcode;
using nir::AtomicOp;
using nir::Index;
using nir::Op;
using nir::SamplerDim;

struct ImageAtomic {
  AtomicOp op;
  Opcode opcode;
};

/// dmask gives their size.
constexpr ImageAtomic atomics[] = {
    {AtomicOp::IAdd, image_atomic_add},
    {AtomicOp::IMin, image_atomic_smin},
    {AtomicOp::UMin, image_atomic_umin},
    {AtomicOp::IMax, image_atomic_smax},
    {AtomicOp::UMax, image_atomic_umax},
    {AtomicOp::IAnd, image_atomic_and},
    {AtomicOp::IOr, image_atomic_or},
    {AtomicOp::IXor, image_atomic_xor},
    {AtomicOp::Exchange, image_atomic_swap},
    {AtomicOp::CompareExchange, image_atomic_cmpswap},
    {AtomicOp::FAdd, image_atomic_add_flt},
    {AtomicOp::FMin, image_atomic_fmin},
    {AtomicOp::FMax, image_atomic_fmax},
    {AtomicOp::FCompareExchange, image_atomic_fcmpswap},
    {AtomicOp::IncrementWrap, image_atomic_inc},
    {AtomicOp::DecrementWrap, image_atomic_dec},
};

class ImageSelection {
public:
  ImageSelection(Selector& selector, const nir::Instruction& access)
      : selector_(selector), access_(access), shape_(ImageShape::of(access)), addresses_(selector) {}

  bool select() {
    if (shape_.is(SamplerDim::Unknown)) {
      selector_.error(access_, "'{}' needs an image_dim", access_.name());
      return false;
    }
    const std::optional<Operand> descriptor = descriptor_of(selector_, access_, access_.sources.data(),
                                                            is_buffer() ? 4 : 8, is_buffer() ? "a buffer" : "an image");
    if (!descriptor) return false;
    descriptor_ = *descriptor;
    switch (access_.op) {
    case Op::bindless_image_load:
    case Op::bindless_image_sparse_load: return collect_addresses(&access_.sources[3]) && load();
    case Op::bindless_image_store: return collect_addresses(&access_.sources[4]) && store(access_.sources[3]);
    case Op::bindless_image_fragment_mask_load_amd:
      // A fragment mask has one element for each pixel.
      shape_.dim = SamplerDim::D2;
      return descriptor_.dwords() == 8 && collect_addresses(nullptr) && load();
    default: return collect_addresses(nullptr) && update();
    }
  }

private:
  bool is_buffer() const { return shape_.is(SamplerDim::Buffer); }
  nir::Source coordinates() const { return access_.sources[1]; }
  Operand buffer_index() const { return selector_.vgprs(coordinates()); }

  bool add_address(nir::Source source) {
    if (source->bits != coordinates()->bits && !nir::constant_of(source) && !source->is(Op::undefined)) {
      selector_.error(access_, "the addresses of '{}' must all have the same size", access_.name());
      return false;
    }
    const std::optional<uint64_t> constant = nir::constant_of(source);
    const unsigned bytes = coordinates()->bits / 8;
    addresses_.add(constant                    ? Operand::constant(*constant, bytes)
                   : source->is(Op::undefined) ? Operand::undefined(RegClass::vgpr_bytes(bytes))
                                               : selector_.get(source),
                   8 * bytes);
    return true;
  }

  bool collect_addresses(const nir::Source* level) {
    const unsigned bits = coordinates()->bits;
    if (bits != 32 && (bits != 16 || is_buffer() || !selector_.has(Feature::ImageA16))) return false;
    if (is_buffer()) return true;
    if (coordinates()->components < shape_.coordinates()) {
      selector_.error(access_, "'{}' needs {} coordinates for this image", access_.name(), shape_.coordinates());
      return false;
    }
    for (unsigned i = 0; i < shape_.coordinates(); ++i) {
      addresses_.add(selector_.get(coordinates().component(i)), bits);
      if (i == 0 && shape_.needs_row(selector_.target())) addresses_.add(Operand::constant(0, bits / 8), bits);
    }
    if (shape_.has_samples()) return add_address(access_.sources[2]);
    has_level_ = level && nir::constant_of(*level) != 0 && !(*level)->is(Op::undefined);
    return !has_level_ || add_address(*level);
  }

  void apply_access(Instruction& instruction) const {
    apply_policy(instruction, Storage::Image, access_.get<nir::AccessFlags>(Index::access), selector_.target());
  }

  Emitted emit_on_image(Opcode opcode, RegClass result, Operand data, unsigned channels) {
    const Emitted emitted = addresses_.emit(opcode, result, descriptor_, no_sampler, data);
    MemoryFields& fields = emitted->memory();
    set_dimension(fields, shape_.for_storage(selector_.target()));
    fields.dmask = static_cast<uint8_t>(channels);
    fields.flags.set(MemoryFlag::Unrm);
    fields.flags.set(MemoryFlag::A16, coordinates()->bits == 16);
    apply_access(*emitted);
    return emitted;
  }

  Emitted emit_on_buffer(Opcode opcode, RegClass result, Operand data) {
    const Operand operands[] = {descriptor_, buffer_index(), Operand::constant(0), data};
    const Definition definition = result.bytes() != 0 ? selector_.temp(result) : Definition();
    const Emitted emitted = selector_.emit_list(opcode, {&definition, definition.is_temp() ? 1U : 0U}, operands);
    emitted->memory().flags.set(MemoryFlag::Idxen);
    apply_access(*emitted);
    return emitted;
  }

  bool load() {
    Texel texel(selector_, access_, access_.is(Op::bindless_image_sparse_load));
    if (!texel.is_supported()) return false;
    if (is_buffer()) {
      apply_access(*texel.load_from_buffer(descriptor_, buffer_index()));
      return true;
    }
    const Emitted loaded = emit_on_image(has_level_ ? image_load_mip : image_load, texel.reg_class(),
                                         texel.initial_value(), texel.channels());
    texel.describe(loaded->memory());
    texel.define(loaded);
    return true;
  }

  /// The hardware fills the channels that a store leaves out: with zero, or from gfx12 with the first that it is given.
  unsigned channels_to_store(nir::Source data) const {
    const bool repeats_first = selector_.target().level() >= Level::Gfx12;
    std::optional<nir::Source> first;
    unsigned mask = 0;
    for (unsigned i = 0; i < data->components; ++i) {
      const nir::Source value = nir::origin_of(data.component(i));
      const bool is_like_first = first && first->value == value.value && first->swizzle[0] == value.swizzle[0];
      const bool is_filled = value->is(Op::undefined) || (repeats_first ? is_like_first : nir::constant_of(value) == 0);
      mask |= unsigned{!is_filled} << i;
      if (!first && (!is_filled || is_buffer())) first = value;
    }
    mask = std::max(mask, 1U);
    return is_buffer() ? low_bits(std::bit_width(mask)) : mask;
  }

  Operand data_to_store(nir::Source data, unsigned channels) const {
    if (data->bits == 64) return selector_.vgprs(data);
    const unsigned bytes = bytes_of_channel(data->bits, selector_.target());
    const auto count = static_cast<unsigned>(std::popcount(channels));
    if (channels == low_bits(count) && data->bits == 8 * bytes) return selector_.vgprs(data, count);
    std::array<Operand, 4> pieces;
    for (unsigned i = 0, next = 0; i < data->components; ++i) {
      if (!(channels >> i & 1)) continue;
      const Operand value = selector_.get(data.component(i));
      pieces[next++] = data->bits == 8 * bytes ? value : selector_.extract(value, 0, 16, false);
    }
    return selector_.join({pieces.data(), count}, bytes, true);
  }

  bool store(nir::Source data) {
    if (data->components > 4 || !has_channels_of(data->bits, selector_.target())) return false;
    // A 64-bit format has one component, in two channels.
    const unsigned channels = data->bits == 64 ? 0b11 : channels_to_store(data);
    const Operand value = data_to_store(data, channels);
    if (is_buffer())
      emit_on_buffer(converting_store_opcode(selector_, std::min<unsigned>(data->bits, 32), std::popcount(channels)),
                     {}, value);
    else
      emit_on_image(has_level_ ? image_store_mip : image_store, {}, value, channels)
          ->memory()
          .flags.set(MemoryFlag::D16, data->bits == 16);
    return true;
  }

  bool update() {
    const auto op = access_.get<AtomicOp>(Index::atomic_op);
    const auto* row = std::ranges::find(atomics, op, &ImageAtomic::op);
    const bool compares = op == AtomicOp::CompareExchange || op == AtomicOp::FCompareExchange;
    if (row == std::end(atomics) || access_.bits < 32 || compares != access_.is(Op::bindless_image_atomic_swap))
      return false;
    const Opcode opcode = is_buffer() ? buffer_atomic_opcode(op, access_.bits) : row->opcode;
    if (!selector_.has(opcode) || (op == AtomicOp::FAdd && access_.bits == 64)) return false;

    // The new value goes first, and the old one comes back in its place.
    const Operand data =
        compares ? selector_.concatenate({selector_.get(access_.sources[4]), selector_.get(access_.sources[3])}, true)
                 : selector_.vgprs(access_.sources[3]);
    const RegClass result = selector_.used_components(access_) != 0 ? data.reg_class() : RegClass();
    const Emitted atomic = is_buffer() ? emit_on_buffer(opcode, result, data)
                                       : emit_on_image(opcode, result, data, low_bits(data.dwords()));
    if (result.bytes() != 0) selector_.define(access_, atomic);
    return true;
  }

  Selector& selector_;
  const nir::Instruction& access_;
  ImageShape shape_;
  ImageAddressList addresses_;
  Operand descriptor_;
  bool has_level_ = false;
};

bool select_ray_intersection(Selector& selector, const nir::Instruction& ray) {
  if (!selector.has(Feature::RayIntersection)) return false;
  // From gfx11 each of the ray's vectors has an address field. Before, each dword has.
  const bool keeps_vectors = selector.target().level() >= Level::Gfx11;
  std::array<Operand, 15> operands{selector.in_sgprs(selector.whole(ray.sources[0])), no_sampler, no_data};
  size_t count = 3;
  for (const nir::Source source : ray.sources.subspan(1)) {
    const unsigned step = keeps_vectors ? source->components : 1;
    for (unsigned i = 0; i < source->components; i += step)
      operands[count++] = selector.vgprs(source.component(i), step);
  }
  const Definition result = selector.temp(RegClass::vgpr(4));
  const Emitted hit = selector.emit_list(image_bvh64_intersect_ray, {&result, 1}, {operands.data(), count});
  hit->memory().dmask = 0xf;
  hit->memory().flags = {MemoryFlag::Unrm, MemoryFlag::R128};
  selector.define(ray, hit);
  return true;
}

}  // namespace

bool select_image(Selector& selector, const nir::Instruction& instruction) {
  if (instruction.is(Op::bvh64_intersect_ray_amd)) return select_ray_intersection(selector, instruction);
  return ImageSelection(selector, instruction).select();
}

}  // namespace aco::isel
