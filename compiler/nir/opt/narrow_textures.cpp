// nir-narrow-textures: lets textures and images take and give 16 bits, where the shader only converts from or to them.
//
// It runs before `nir-lower-textures`, whose arithmetic would hide the conversions. Integer texels stay wide, since
// the hardware would clamp them where a conversion drops bits.
#include <algorithm>
#include <cmath>

#include "compiler/nir/builder.h"
#include "compiler/nir/evaluate.h"
#include "compiler/nir/lower/textures.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/sources.h"

namespace aco::nir {
namespace {

/// The 16 bits that mean the same as a constant of 32.
std::optional<uint64_t> narrow_constant(uint64_t wide, BaseType type) {
  if (type != BaseType::Float) return wide <= INT16_MAX ? std::optional(wide) : std::nullopt;
  const double number = decode_float(wide, 32);
  const uint64_t half = encode_float(number, 16);
  const bool is_denormal = number != 0 && std::abs(number) < 0x1p-14;
  return decode_float(half, 16) == number && !is_denormal ? std::optional(half) : std::nullopt;
}

/// Either extension of an integer will do: with its top bit set, it lies outside every image in both readings.
bool is_widening(const Instruction& value, BaseType type) {
  const bool converts = type == BaseType::Float ? value.is(Op::f2f32) : value.is(Op::i2i32) || value.is(Op::u2u32);
  return converts && value.sources[0]->bits == 16;
}

/// Sources that must all have one size.
class SourceGroup {
public:
  void add(Source& source, BaseType type) {
    members_.emplace_back(&source, type);
    can_narrow_ &= source->bits == 32;
    for (unsigned i = 0; can_narrow_ && i < source->components; ++i) {
      const Source origin = origin_of(source.component(i));
      const std::optional<uint64_t> constant = constant_of(origin);
      if (is_widening(*origin, type))
        saves_conversion_ = true;
      else
        can_narrow_ = constant ? narrow_constant(*constant, type).has_value() : origin->is(Op::undefined);
    }
  }

  bool is_worth_narrowing() const { return can_narrow_ && saves_conversion_; }

  void narrow(Builder& builder) const {
    for (const auto& [source, type] : members_) {
      std::array<Source, max_components> halves;
      for (unsigned i = 0; i < (*source)->components; ++i)
        halves[i] = half_of(builder, origin_of(source->component(i)), type);
      *source = builder.vector(std::span(halves).first((*source)->components));
    }
  }

private:
  static Source half_of(Builder& builder, Source wide, BaseType type) {
    if (is_widening(*wide, type)) return wide->sources[0].component(wide.swizzle[0]);
    const std::optional<uint64_t> constant = constant_of(wide);
    return constant ? builder.constant(narrow_constant(*constant, type).value_or(0), 16) : builder.undefined(16);
  }

  std::vector<std::pair<Source*, BaseType>> members_;
  bool can_narrow_ = true;
  bool saves_conversion_ = false;
};

bool loads_texel(const Instruction& access) {
  const bool samples = takes_sampler(access.op) && !access.is(Op::lod);
  return samples || access.is(Op::txf) || access.is(Op::txf_ms) || access.is(Op::bindless_image_load);
}

bool moves_texel(const Instruction* access) { return loads_texel(*access) || access->is(Op::bindless_image_store); }

class TextureNarrowing {
public:
  explicit TextureNarrowing(Transform& transform)
      : transform_(transform), rewriter_(transform.shader), texels_(transform.scratch(), transform.shader.id_count()) {}

  void run() {
    find_readers();
    for (Instruction* instruction : transform_.shader.body) {
      rewriter_.visit(*instruction);
      if (instruction->is(Op::f2f16) && is_narrowed(*instruction->sources[0])) instruction->op = Op::mov;
      if (moves_texel(instruction)) narrow(*instruction);
      rewriter_.append(*instruction);
    }
    rewriter_.commit();
  }

private:
  struct Texel {
    bool is_read_narrow = false;
    bool is_read_wide = false;
    bool is_narrowed = false;
  };

  bool is_narrowed(const Instruction& value) const { return texels_[value.id].is_narrowed; }

  /// The texture unit has its own rounding, so only a conversion that may round either way counts.
  void find_readers() {
    const bool rounds_freely = transform_.program.info.float_mode.round16_64 == Rounding::NearestEven;
    for (const Instruction* reader : transform_.shader.body) {
      const bool narrows = reader->is(Op::f2f16) && !reader->has(Mark::Exact) && rounds_freely;
      for (const Source source : reader->sources)
        (narrows ? texels_[source->id].is_read_narrow : texels_[source->id].is_read_wide) = true;
    }
  }

  void narrow(Instruction& access) {
    if (loads_texel(access))
      narrow_result(access);
    else
      narrow_stored_texel(access);
    if (access.get<SamplerDim>(Index::image_dim) == SamplerDim::Buffer) return;
    if (access.family() == Family::Texture)
      narrow_texture_sources(access);
    else
      narrow_image_address(access);
  }

  void narrow_result(Instruction& load) {
    Texel& texel = texels_[load.id];
    if (load.bits != 32 || load.get<ScalarType>(Index::dest_type).base != BaseType::Float ||
        load.get(Index::is_sparse) != 0 || !texel.is_read_narrow || texel.is_read_wide ||
        !transform_.may_apply("narrow-textures/result", load))
      return;
    load.set(Index::dest_type, ScalarType{BaseType::Float, 16}).bits = 16;
    texel.is_narrowed = true;
  }

  void narrow_stored_texel(Instruction& store) {
    if (store.get<ScalarType>(Index::src_type).base != BaseType::Float) return;
    SourceGroup texel;
    texel.add(store.sources[3], BaseType::Float);
    if (!texel.is_worth_narrowing() || !transform_.may_apply("narrow-textures/stored-texel", store)) return;
    texel.narrow(rewriter_);
    store.set(Index::src_type, ScalarType{BaseType::Float, 16});
  }

  void narrow_address(const Instruction& access, const SourceGroup& address) {
    if (address.is_worth_narrowing() && transform_.may_apply("narrow-textures/address", access))
      address.narrow(rewriter_);
  }

  void narrow_image_address(Instruction& access) {
    const auto dim = access.get<SamplerDim>(Index::image_dim);
    if (dim == SamplerDim::Subpass || dim == SamplerDim::SubpassMultisample) return;
    SourceGroup address;
    for (Source* source : {&access.sources[1], &access.sources[2], &access.sources.back()})
      address.add(*source, BaseType::Int);
    narrow_address(access, address);
  }

  void narrow_texture_sources(Instruction& texture) {
    using enum TextureRole;
    // These take arithmetic on the coordinates, for which 16 bits would not do.
    if (texture.get<SamplerDim>(Index::image_dim) == SamplerDim::Cube || texture.source_for(Projector) ||
        (!takes_sampler(texture.op) && texture.source_for(Offset)))
      return;
    SourceGroup address;
    SourceGroup derivatives;
    for (size_t i = 0; i < texture.sources.size(); ++i) {
      const TextureRole role = texture.role_of(i);
      if (role == Ddx || role == Ddy)
        (transform_.target().has(Feature::ImageG16) ? derivatives : address).add(texture.sources[i], BaseType::Float);
      else if (role == Coord || role == Bias || role == Lod || role == MinLod || role == MsIndex)
        address.add(texture.sources[i], type_of_source(texture.op, role));
    }
    narrow_address(texture, address);
    if (derivatives.is_worth_narrowing() && transform_.may_apply("narrow-textures/derivatives", texture))
      derivatives.narrow(rewriter_);
  }

  Transform& transform_;
  Rewriter rewriter_;
  IdTable<ValueId, Texel> texels_;
};

}  // namespace

void narrow_textures(Transform& transform) {
  const Shader& shader = transform.shader;
  if (transform.target().has(Feature::ImageA16) && shader.is_portable() &&
      shader.number_field(textures_lowered_field) == 0 && std::ranges::any_of(shader.body, moves_texel))
    TextureNarrowing(transform).run();
}

}  // namespace aco::nir
