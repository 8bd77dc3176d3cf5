// Samples, gathers and fetches. The hardware takes their addresses in this order, each group from a new dword: the
// offsets, the bias, the value to compare with, the derivatives in x and in y, then the coordinates together with a
// sample, a level or a minimum level.
#include <algorithm>

#include "compiler/isel/families.h"
#include "compiler/isel/images/addresses.h"
#include "compiler/isel/images/integer_gather.h"
#include "compiler/isel/images/queries.h"
#include "compiler/isel/images/sample_opcodes.h"
#include "compiler/isel/images/texel.h"

namespace aco::isel {
namespace {

using enum Opcode;
using nir::Index;
using nir::Op;
using nir::SamplerDim;
using Role = nir::TextureRole;

class TextureSelection {
public:
  TextureSelection(Selector& selector, const nir::Instruction& instruction)
      : selector_(selector),
        instruction_(instruction),
        shape_(ImageShape::of(instruction)),
        texel_(selector, instruction, instruction.get(Index::is_sparse) != 0),
        addresses_(selector) {
    for (size_t i = 0; i < instruction.sources.size(); ++i)
      sources_[static_cast<unsigned>(instruction.role_of(i))] = &instruction.sources[i];
    // Coordinates for whole quads have their offsets apart, so that no pass adds the two.
    if (source(Role::Backend1)) source(Role::Coord) = source(Role::Backend1);
    if (source(Role::Backend2)) source(Role::Offset) = source(Role::Backend2);
  }

  bool select() {
    if (shape_.is(SamplerDim::Unknown))
      return fail(
          "the text does not tell what kind of texture '{}' reads: end the line with its shape, such as 3D or 2D "
          "array");
    const bool is_buffer = shape_.is(SamplerDim::Buffer);
    const std::optional<Operand> descriptor =
        descriptor_of(selector_, instruction_, source(Role::TextureHandle), is_buffer ? 4 : 8, "a texture");
    if (!descriptor) return false;
    descriptor_ = *descriptor;
    if (is(Op::txs) || is(Op::query_levels) || is(Op::texture_samples))
      return select_texture_query(selector_, instruction_, descriptor_);

    if (!texel_.is_supported() || instruction_.bits == 64 || !read_coordinates()) return false;
    if (is_buffer) return fetch_from_buffer();
    return fetches() ? fetch() : sample();
  }

private:
  bool is(Op op) const { return instruction_.is(op); }
  bool fetches() const {
    return is(Op::txf) || is(Op::txf_ms) || is(Op::fragment_fetch_amd) || is(Op::fragment_mask_fetch_amd);
  }
  const nir::Source*& source(Role role) { return sources_[static_cast<unsigned>(role)]; }
  bool is_zero_or_absent(Role role) { return !source(role) || nir::constant_of(*source(role)) == 0; }

  bool fail(fmt::format_string<std::string_view> text) const {
    selector_.error(instruction_, text, instruction_.name());
    return false;
  }

  // ---- Addresses ----

  bool read_coordinates() {
    if (!source(Role::Coord)) return fail("'{}' needs coordinates");
    if (source(Role::Projector)) return fail("'{}' cannot have a projector: divide the coordinates by it");
    const nir::Source given = *source(Role::Coord);
    address_bits_ = given->bits;
    if (address_bits_ != 32 && (address_bits_ != 16 || !selector_.has(Feature::ImageA16)))
      return fail("the coordinates of '{}' must have 32 bits, or from gfx9 16");
    // The level of detail does not depend on the layer.
    coordinate_count_ = is(Op::lod) && !shape_.is(SamplerDim::Cube) ? shape_.axes() : shape_.coordinates();
    if (given->components != coordinate_count_) return fail("'{}' has the wrong number of coordinates for its texture");
    for (unsigned i = 0; i < coordinate_count_; ++i)
      coordinates_[i] = selector_.get(given.component(i));
    return true;
  }

  /// Adds `count` values, and after the first the row where the target needs one.
  void add_position(const Operand* values, unsigned count, unsigned bits, uint32_t row) {
    for (unsigned i = 0; i < count; ++i) {
      addresses_.add(values[i], bits);
      if (i == 0 && shape_.needs_row(selector_.target())) addresses_.add(Operand::constant(row, bits / 8), bits);
    }
  }

  /// It passes if the source is absent.
  bool add_scalar(Role role, unsigned bits) {
    if (!source(role)) return true;
    if ((*source(role))->bits != bits)
      return fail("a bias, level or sample of '{}' must be as large as its coordinates, and a comparator have 32 bits");
    addresses_.add(selector_.get(*source(role)), bits);
    return true;
  }

  bool has_valid_offsets() {
    const nir::Source* offsets = source(Role::Offset);
    return !offsets ||
           ((*offsets)->components <= shape_.axes() && ((*offsets)->bits == 16 || (*offsets)->bits == 32)) ||
           fail("'{}' can have one offset of 16 or 32 bits for each axis");
  }

  /// Six bits in a byte for each axis.
  Operand packed_offsets(nir::Source offsets) const {
    constexpr uint32_t field = 0x3f;
    uint32_t known = 0;
    Operand packed;
    const auto join = [&](Operand part) {
      const bool is_vector = part.is_vgpr() || packed.is_vgpr();
      packed = packed.is_value() ? selector_.alu(is_vector ? v_or_b32 : s_or_b32, {part, packed}) : part;
    };
    for (unsigned i = 0; i < offsets->components; ++i) {
      if (const std::optional<uint64_t> constant = nir::constant_of(offsets.component(i))) {
        known |= (*constant & field) << 8 * i;
        continue;
      }
      Operand part = selector_.get(offsets.component(i));
      if (part.bytes() < 4) part = selector_.extract(part, 0, 16, false);
      part = selector_.alu(part.is_vgpr() ? v_and_b32 : s_and_b32, {field, part});
      if (i != 0)
        part = part.is_vgpr() ? selector_.alu(v_lshlrev_b32, {8 * i, part}) : selector_.alu(s_lshl_b32, {part, 8 * i});
      join(part);
    }
    if (known != 0 || !packed.is_value()) join(Operand::constant(known));
    return packed;
  }

  bool add_derivatives(Role role, unsigned bits) {
    const nir::Source* given = source(role);
    if (!given || (*given)->components != shape_.axes() || (*given)->bits != bits)
      return fail("'{}' needs derivatives in x and y of one size, with a component for each axis");
    std::array<Operand, 3> values;
    for (unsigned i = 0; i < shape_.axes(); ++i)
      values[i] = selector_.get(given->component(i));
    add_position(values.data(), shape_.axes(), bits, 0);
    addresses_.end_group();
    return true;
  }

  bool add_sample_coordinates(SampleKind kind) {
    if (source(Role::Backend1)) return use_quad_coordinates(kind);
    constexpr uint32_t half_f32 = 0x3f000000;
    constexpr uint32_t half_f16 = 0x3800;
    add_position(coordinates_.data(), coordinate_count_, address_bits_, address_bits_ == 16 ? half_f16 : half_f32);
    return add_scalar(kind.level == SampleLevel::Explicit ? Role::Lod : Role::MinLod, address_bits_);
  }

  bool use_quad_coordinates(SampleKind kind) {
    const ArenaVector<Quads::Coordinates>& live = selector_.quads().coordinates;
    const auto found = std::ranges::find(live, source(Role::Backend1)->value, &Quads::Coordinates::value);
    const bool ends_with_coordinates = kind.level != SampleLevel::Explicit && !kind.has_min_lod;
    if (found == live.end() || found->linear_vgprs.dwords() != addresses_.dwords() + coordinate_count_ ||
        !ends_with_coordinates || shape_.needs_row(selector_.target()))
      return fail("the backend1 of '{}' must be a strict_wqm_coord_amd whose base leaves room for its other addresses");
    addresses_.complete_with(found->linear_vgprs);
    return true;
  }

  Emitted emit(Opcode opcode, Operand sampler) {
    const Emitted emitted = addresses_.emit(opcode, texel_.reg_class(), descriptor_, sampler, texel_.initial_value());
    MemoryFields& fields = emitted->memory();
    set_dimension(fields, shape_.for_sampling(selector_.target()));
    texel_.describe(fields);
    fields.flags.set(MemoryFlag::Unrm, fetches() || shape_.is(SamplerDim::Rect));
    fields.flags.set(MemoryFlag::A16, address_bits_ == 16);
    return emitted;
  }

  // ---- Without a sampler ----

  bool fetch_from_buffer() {
    if (!is(Op::txf) || address_bits_ != 32 || source(Role::Offset)) return false;
    texel_.load_from_buffer(descriptor_, selector_.in_vgprs(coordinates_[0]));
    return true;
  }

  void add_offsets_to_coordinates(nir::Source offsets) {
    const auto widened = [&](Operand value, unsigned bits) {
      return bits == 32 ? value : selector_.extract(value, 0, bits, true);
    };
    for (unsigned i = 0; i < offsets->components; ++i)
      coordinates_[i] = selector_.add(widened(coordinates_[i], address_bits_),
                                      widened(selector_.get(offsets.component(i)), offsets->bits));
  }

  bool fetch() {
    if (shape_.is(SamplerDim::Cube) || !has_valid_offsets()) return false;
    if (source(Role::Offset)) add_offsets_to_coordinates(*source(Role::Offset));
    add_position(coordinates_.data(), coordinate_count_, address_bits_, 0);
    if (is(Op::fragment_mask_fetch_amd)) return fetch_fragment_mask();
    if (shape_.has_samples() != (source(Role::MsIndex) != nullptr))
      return fail("'{}' must name a sample exactly if its texture has samples");
    const bool has_level = !shape_.has_samples() && !is_zero_or_absent(Role::Lod);
    if (!add_scalar(has_level ? Role::Lod : Role::MsIndex, address_bits_)) return false;
    texel_.define(emit(has_level ? image_load_mip : image_load, no_sampler));
    return true;
  }

  /// It has one element for each pixel, with four bits that name each sample's fragment.
  bool fetch_fragment_mask() {
    constexpr uint32_t each_sample_its_own = 0x76543210;
    if (instruction_.bytes() != 4 || instruction_.components != 1 || instruction_.get(Index::is_sparse) != 0 ||
        shape_.axes() != 2)
      return false;
    shape_.dim = SamplerDim::D2;
    const Operand mask = emit(image_load, no_sampler);
    // A texture with no mask has a null descriptor for it.
    const Operand has_mask = selector_.alu(v_cmp_lg_u32, {0, selector_.high(descriptor_)});
    selector_.define(instruction_, selector_.alu(v_cndmask_b32, {each_sample_its_own, mask, has_mask}));
    return true;
  }

  // ---- With a sampler ----

  SampleLevel level_of_detail() {
    if (const nir::Source* derivatives = source(Role::Ddx))
      return (*derivatives)->bits == 16 && selector_.has(Feature::ImageG16) ? SampleLevel::HalfDerivatives
                                                                            : SampleLevel::Derivatives;
    if (source(Role::Bias)) return SampleLevel::Biased;
    if (!is_zero_or_absent(Role::Lod)) return SampleLevel::Explicit;
    const bool is_zero = source(Role::Lod) || (is(Op::tg4) && instruction_.get(Index::implicit_lod) == 0);
    return is_zero ? SampleLevel::Zero : SampleLevel::Implicit;
  }

  bool add_sample_addresses(SampleKind kind) {
    if (!has_valid_offsets()) return false;
    if (kind.has_offset) addresses_.add(packed_offsets(*source(Role::Offset)));
    if (!add_scalar(Role::Bias, address_bits_) || !add_scalar(Role::Comparator, 32)) return false;
    addresses_.end_group();
    if (source(Role::Ddx)) {
      // With no opcodes for 16-bit derivatives, they have the size of the coordinates.
      const unsigned bits = kind.level == SampleLevel::HalfDerivatives ? 16
                            : selector_.has(Feature::ImageG16)         ? 32
                                                                       : address_bits_;
      if (!add_derivatives(Role::Ddx, bits) || !add_derivatives(Role::Ddy, bits)) return false;
    }
    return add_sample_coordinates(kind);
  }

  Opcode opcode_for(SampleKind kind) {
    if (shape_.has_samples() || (source(Role::Bias) && kind.level != SampleLevel::Biased)) return none;
    const Opcode opcode = opcode_of(kind);
    if (!is(Op::lod)) return opcode;
    return opcode == image_sample ? image_get_lod : none;
  }

  bool sample() {
    const std::optional<Operand> sampler =
        descriptor_of(selector_, instruction_, source(Role::SamplerHandle), 4, "a sampler");
    const SampleKind kind{.level = level_of_detail(),
                          .gathers = is(Op::tg4),
                          .has_min_lod = source(Role::MinLod) != nullptr,
                          .compares = source(Role::Comparator) != nullptr,
                          .has_offset = source(Role::Offset) != nullptr};
    const Opcode opcode = opcode_for(kind);
    if (!sampler || !selector_.has(opcode)) return false;
    if (kind.gathers) return gather(opcode, kind, *sampler);
    if (!add_sample_addresses(kind)) return false;
    texel_.define(emit(opcode, *sampler));
    return true;
  }

  /// It gives one channel of four texels, and dmask says which.
  bool gather(Opcode opcode, SampleKind kind, Operand sampler) {
    const unsigned channel = kind.compares ? 0 : instruction_.get(Index::component);
    const nir::BaseType type = instruction_.get<nir::ScalarType>(Index::dest_type).base;
    const bool is_off =
        selector_.has(Feature::IntegerGatherBug) && (type == nir::BaseType::Int || type == nir::BaseType::Uint);
    if (channel > 3 || shape_.axes() != 2 || (is_off && source(Role::Backend1))) return false;
    IntegerGather correction(selector_, shape_, type == nir::BaseType::Int);
    if (is_off) correction.prepare(descriptor_, sampler, coordinates_);
    if (!add_sample_addresses(kind)) return false;
    texel_.set_channels(0xf);
    const Emitted texels = emit(opcode, sampler);
    texels->memory().dmask = static_cast<uint8_t>(1 << channel);
    texel_.define(correction.correct(texels));
    return true;
  }

  Selector& selector_;
  const nir::Instruction& instruction_;
  ImageShape shape_;
  Texel texel_;
  ImageAddressList addresses_;
  std::array<const nir::Source*, static_cast<unsigned>(Role::Backend2) + 1> sources_{};
  Operand descriptor_;
  std::array<Operand, 3> coordinates_;
  unsigned coordinate_count_ = 0;
  unsigned address_bits_ = 32;
};

}  // namespace

bool select_texture(Selector& selector, const nir::Instruction& instruction) {
  return TextureSelection(selector, instruction).select();
}

}  // namespace aco::isel
