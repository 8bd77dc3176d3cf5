// nir-lower-textures: turns the API's coordinates into the hardware's, and widens what the chip cannot take in 16 bits.
//
// Nothing in an operation shows whether its coordinates have been changed, so the header says that the pass has run.
// NIR that is not portable has the hardware's coordinates already.
#include "compiler/nir/lower/textures.h"

#include <algorithm>
#include <cfloat>

#include "compiler/nir/formats.h"
#include "compiler/nir/lower/cubes.h"
#include "compiler/nir/lower/formula.h"
#include "compiler/nir/lower/lowerings.h"
#include "compiler/nir/sources.h"

namespace aco::nir {
namespace {

using enum TextureRole;

Instruction& widened(Builder& builder, Instruction& value, BaseType type) {
  if (value.bits == 32) return value;
  const Op op = type == BaseType::Float ? Op::f2f32 : type == BaseType::Int ? Op::i2i32 : Op::u2u32;
  return map_components(builder, value, [&](Source each, unsigned) -> Source { return builder.alu(op, {each}); });
}

/// Appends the load, and returns its result. Before gfx8 that is converted, if it has 16 bits.
Instruction& append_load(Transform& transform, Builder& builder, Instruction& load, bool is_sparse) {
  builder.append(load);
  if (load.bits != 16 || transform.target().has(Feature::Alu16Bit)) return load;
  transform.apply("lower-textures/wide-texel", load);
  const BaseType type = load.get<ScalarType>(Index::dest_type).base;
  load.set(Index::dest_type, ScalarType{type, 32}).bits = 32;
  return map_components(builder, load, [&](Source each, unsigned i) -> Source {
    const bool is_code = is_sparse && i + 1 == load.components;
    return builder.alu(type == BaseType::Float && !is_code ? Op::f2f16 : Op::u2u16, {each});
  });
}

class TextureLowering {
public:
  TextureLowering(Transform& transform, Rewriter& rewriter, const Instruction& texture)
      : transform_(transform),
        builder_(rewriter),
        texture_(texture),
        op_(texture.op),
        is_cube_(texture.get<SamplerDim>(Index::image_dim) == SamplerDim::Cube),
        has_layer_(texture.get(Index::image_array) != 0 && op_ != Op::lod) {
    for (size_t i = 0; i < texture.sources.size(); ++i)
      source(texture.role_of(i)) = texture.sources[i].value;
  }

  Instruction* run() {
    if (takes_sampler(op_) && source(Coord) && source(Coord)->components < axes() + has_layer_) {
      transform_.error(texture_, "'{}' has too few coordinates for its texture", texture_.name());
      return nullptr;
    }
    unify_sizes();
    if (!takes_sampler(op_) || !source(Coord)) return &rebuild();
    if (source(Projector)) project();
    if (transform_.shader.stage != SoftwareStage::Fragment) state_level();
    Instruction& given = *source(Coord);
    if (is_cube_)
      choose_face();
    else if (has_layer_)
      round_layer();
    return op_ == Op::lod ? &correct_level(rebuild(), given) : &rebuild();
  }

private:
  Instruction*& source(TextureRole role) { return sources_[static_cast<unsigned>(role)]; }
  Source coordinate(unsigned i) { return Source(*source(Coord)).component(i); }
  /// As the API has them.
  unsigned axes() const {
    const auto dim = texture_.get<SamplerDim>(Index::image_dim);
    return is_cube_ || dim == SamplerDim::D3 ? 3 : dim == SamplerDim::D1 ? 1 : 2;
  }

  void widen(TextureRole role) {
    if (!source(role) || source(role)->bits == 32) return;
    transform_.apply("lower-textures/wide-address", texture_);
    source(role) = &widened(builder_, *source(role), type_of_source(op_, role));
  }

  /// Addresses are either all of 16 bits or all of 32, though from gfx10 derivatives have a size of their own.
  void unify_sizes() {
    const Target& target = transform_.target();
    const auto is_wide = [&](TextureRole role) { return source(role) && source(role)->bits == 32; };
    constexpr TextureRole addresses[] = {Coord, Bias, Lod, MinLod, MsIndex};
    const bool is_buffer = texture_.get<SamplerDim>(Index::image_dim) == SamplerDim::Buffer;
    const bool ties_derivatives = !target.has(Feature::ImageG16);
    const bool stays_narrow = target.has(Feature::ImageA16) && source(Coord) && !is_cube_ && !is_buffer &&
                              !source(Projector) && std::ranges::none_of(addresses, is_wide) &&
                              !(ties_derivatives && is_wide(Ddx));
    widen(Comparator);
    if (stays_narrow) return;
    for (const TextureRole role : addresses)
      widen(role);
    widen(Projector);
    if (!ties_derivatives && !is_cube_) return;
    widen(Ddx);
    widen(Ddy);
  }

  void project() {
    transform_.apply("lower-textures/projector", texture_);
    Instruction& scale = builder_.alu(Op::frcp, {*std::exchange(source(Projector), nullptr)});
    source(Coord) = &map_components(builder_, *source(Coord), [&](Source each, unsigned i) -> Source {
      return i < axes() ? builder_.alu(Op::fmul, {each, scale}) : each;
    });
    if (source(Comparator)) source(Comparator) = &builder_.alu(Op::fmul, {*source(Comparator), scale});
  }

  /// Without quads there are no derivatives, and the level starts from 0.
  void state_level() {
    if (op_ != Op::tex && op_ != Op::txb) return;
    transform_.apply("lower-textures/implicit-level", texture_);
    op_ = Op::txl;
    source(Lod) = source(Bias) ? std::exchange(source(Bias), nullptr) : &builder_.constant(0, source(Coord)->bits);
    if (source(MinLod)) source(Lod) = &builder_.alu(Op::fmax, {*source(Lod), *std::exchange(source(MinLod), nullptr)});
  }

  /// The hardware would truncate it. It does clamp it.
  void round_layer() {
    transform_.apply("lower-textures/layer", texture_);
    source(Coord) = &map_components(builder_, *source(Coord), [&](Source each, unsigned i) -> Source {
      return i == axes() ? builder_.alu(Op::fround_even, {each}) : each;
    });
  }

  Source face_in_array(Source face) {
    transform_.apply("lower-textures/cube-layer", texture_);
    Instruction* layer = &builder_.alu(Op::fround_even, {coordinate(3)});
    // These chips clamp the sum, which would lose the face.
    if (transform_.target().level() <= Level::Gfx8) layer = &builder_.compute(Op::fmax, {*layer, 0.0});
    return builder_.alu(Op::fadd, {builder_.compute(Op::fmul, {*layer, 8.0}), face});
  }

  void choose_face() {
    transform_.apply("lower-textures/cube", texture_);
    const CubeFace face(builder_, *source(Coord));
    const Source place[] = {face.s(), face.t(), has_layer_ ? face_in_array(face.number()) : face.number()};
    source(Coord) = &builder_.vector(place);
    if (!source(Ddx) || source(Ddx)->components != 3) return;
    transform_.apply("lower-textures/cube-derivatives", texture_);
    for (const TextureRole role : {Ddx, Ddy})
      source(role) = &face.derivative(*source(role));
  }

  /// Where the coordinates do not change at all, the unclamped level is minus infinity, but the hardware's is 0.
  Instruction& correct_level(Instruction& levels, Instruction& coordinates) {
    transform_.apply("lower-textures/level-query", texture_);
    Instruction* change = nullptr;
    for (unsigned axis = 0; axis < axes(); ++axis) {
      Instruction& value = widened(builder_, builder_.component(coordinates, axis), BaseType::Float);
      for (const Op op : {Op::ddx, Op::ddy}) {
        Instruction& size = builder_.alu(Op::fabs, {builder_.emit(op, {value}, 32, 1)});
        change = change ? &builder_.alu(Op::fadd, {*change, size}) : &size;
      }
    }
    Instruction& is_still = builder_.compute(Op::feq, {*change, 0.0});
    return map_components(builder_, levels, [&](Source each, unsigned i) -> Source {
      return i == 1 ? builder_.compute(Op::bcsel, {is_still, -double{FLT_MAX}, each}) : each;
    });
  }

  Instruction& rebuild() {
    const size_t count = sources_.size() - std::ranges::count(sources_, nullptr);
    Instruction& result = builder_.shader().create(op_, count, texture_.bits, texture_.components);
    result.line = texture_.line;
    for (const Index index : result.info().indices())
      result.set(index, texture_.get(index));
    for (size_t role = 0, position = 0; role < sources_.size(); ++role) {
      if (!sources_[role]) continue;
      result.sources[position] = *sources_[role];
      result.set_role(position++, static_cast<TextureRole>(role));
    }
    return append_load(transform_, builder_, result, texture_.get(Index::is_sparse) != 0);
  }

  Transform& transform_;
  Builder& builder_;
  const Instruction& texture_;
  Op op_;
  const bool is_cube_;
  const bool has_layer_;
  std::array<Instruction*, static_cast<unsigned>(Backend2) + 1> sources_ = {};
};

class ImageLowering {
public:
  ImageLowering(Transform& transform, Rewriter& rewriter, Instruction& access)
      : transform_(transform), builder_(rewriter), access_(access) {}

  void run() {
    const auto dim = access_.get<SamplerDim>(Index::image_dim);
    if (dim == SamplerDim::Subpass || dim == SamplerDim::SubpassMultisample) address_attachment(dim);
    unify_sizes(dim);
    if (access_.is(Op::bindless_image_store)) fit_texel(access_.sources[3]);
    if (access_.bits != 16 || !access_.has(Index::dest_type)) {
      builder_.append(access_);
      return;
    }
    const bool is_sparse = access_.is(Op::bindless_image_sparse_load);
    builder_.replace(access_, append_load(transform_, builder_, builder_.shader().copy(access_), is_sparse));
  }

private:
  void address_attachment(SamplerDim dim) {
    if (transform_.shader.stage != SoftwareStage::Fragment || access_.sources[1]->components < 2)
      return transform_.error(access_, "a subpass input needs a fragment shader and two coordinates");
    transform_.apply("lower-textures/subpass", access_);
    const Source relative = widened(builder_, *access_.sources[1], BaseType::Int);
    const Source position = builder_.emit(Op::load_frag_coord, {}, 32, 4);
    std::array<Source, 3> place;
    for (unsigned axis = 0; axis < 2; ++axis)
      place[axis] =
          builder_.alu(Op::iadd, {builder_.alu(Op::f2i32, {position.component(axis)}), relative.component(axis)});
    place[2] = builder_.emit(Op::load_layer_id, {}, 32, 1);
    access_.sources[1] = builder_.vector(place);
    access_.set(Index::image_dim, dim == SamplerDim::Subpass ? SamplerDim::D2 : SamplerDim::Multisample)
        .set(Index::image_array, 1);
  }

  /// Selection fits constants and undefined values to the coordinates by itself.
  void unify_sizes(SamplerDim dim) {
    const bool has_level = access_.has(Index::dest_type) || access_.has(Index::src_type);
    std::vector<Source*> addresses = {&access_.sources[1], &access_.sources[2]};
    if (has_level) addresses.push_back(&access_.sources.back());
    std::erase_if(addresses, [&](const Source* each) {
      return each != &access_.sources[1] && (constant_of(*each) || (*each)->is(Op::undefined));
    });
    if (transform_.target().has(Feature::ImageA16) && dim != SamplerDim::Buffer &&
        std::ranges::all_of(addresses, [](const Source* each) { return (*each)->bits == 16; }))
      return;
    for (Source* address : addresses) {
      if ((*address)->bits == 32) continue;
      transform_.apply("lower-textures/wide-address", access_);
      *address = widened(builder_, **address, BaseType::Int);
    }
  }

  void fit_texel(Source& texel) {
    const unsigned channels = formats()[access_.get(Index::format)].channels;
    if (channels != 0 && channels < texel->components && texel->bits != 64 &&
        transform_.may_apply("lower-textures/stored-channels", access_)) {
      std::array<Source, 4> kept;
      for (unsigned i = 0; i < channels; ++i)
        kept[i] = texel.component(i);
      texel = builder_.vector(std::span(kept).first(channels));
    }
    if (texel->bits != 16 || transform_.target().has(Feature::Alu16Bit)) return;
    transform_.apply("lower-textures/wide-texel", access_);
    const BaseType type = access_.get<ScalarType>(Index::src_type).base;
    texel = widened(builder_, *texel, type);
    access_.set(Index::src_type, ScalarType{type, 32});
  }

  Transform& transform_;
  Rewriter& builder_;
  Instruction& access_;
};

bool is_image_access(const Instruction* instruction) {
  return instruction->family() == Family::Image && instruction->has(Index::image_dim) &&
         instruction->sources.size() > 2;
}

bool is_texture(const Instruction* instruction) { return instruction->family() == Family::Texture; }

}  // namespace

void lower_textures(Transform& transform) {
  Shader& shader = transform.shader;
  if (!shader.is_portable() || shader.number_field(textures_lowered_field)) return;
  if (std::ranges::none_of(shader.body, is_texture) && std::ranges::none_of(shader.body, is_image_access)) return;
  Rewriter rewriter(shader);
  for (Instruction* instruction : shader.body) {
    rewriter.visit(*instruction);
    Instruction* result = is_texture(instruction) ? TextureLowering(transform, rewriter, *instruction).run() : nullptr;
    if (result)
      rewriter.replace(*instruction, *result);
    else if (is_image_access(instruction))
      ImageLowering(transform, rewriter, *instruction).run();
    else
      rewriter.append(*instruction);
  }
  rewriter.commit();
  shader.has_divergence = false;
  shader.set_field(textures_lowered_field, "true");
}

}  // namespace aco::nir
