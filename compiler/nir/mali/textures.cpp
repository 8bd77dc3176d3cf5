// mali-textures: removes what Mali's texture unit lacks. It does not divide by a projector, takes no derivatives for a
// cube, and tells only the size of level 0.
#include <algorithm>

#include "compiler/nir/lower/formula.h"
#include "compiler/nir/mali/mali.h"

namespace aco::nir::mali {
namespace {

using enum TextureRole;
using Roles = Flags<TextureRole, uint16_t>;

class TextureLowering {
public:
  explicit TextureLowering(Transform& transform) : transform_(transform), rewriter_(transform.shader) {}

  void run() {
    for (Instruction* instruction : transform_.shader.body) {
      rewriter_.visit(*instruction);
      if (instruction->family() == Family::Texture)
        lower(*instruction);
      else
        rewriter_.append(*instruction);
    }
    rewriter_.commit();
  }

private:
  void lower(Instruction& original) {
    Instruction* texture = &original;
    const Source* coordinates = original.source_for(Coord);
    if (coordinates && texture->source_for(Projector)) texture = &project(*texture);
    const Source* level = texture->source_for(Lod);
    if (texture->is(Op::txs) && level && constant_of(*level) != 0)
      texture = &size_of_level(*texture, **level);
    else if (coordinates && has_cube_derivatives(*texture))
      texture = &sample_at_level(*texture);
    else
      rewriter_.append(*texture);
    if (texture != &original) rewriter_.replace(original, *texture);
  }

  static bool has_cube_derivatives(const Instruction& texture) {
    return texture.is(Op::txd) && texture.get<SamplerDim>(Index::image_dim) == SamplerDim::Cube &&
           (*texture.source_for(Coord))->components >= 3 && (*texture.source_for(Ddx))->components == 3;
  }

  /// An operation like `model`, in no list yet, with some of its sources and perhaps a new level.
  Instruction& derive(const Instruction& model, Op op, Roles dropped, Instruction* level = nullptr) {
    std::vector<std::pair<TextureRole, Source>> sources;
    for (size_t position = 0; position < model.sources.size(); ++position)
      if (!dropped.has(model.role_of(position))) sources.emplace_back(model.role_of(position), model.sources[position]);
    if (level) sources.emplace_back(Lod, *level);
    Instruction& texture = transform_.shader.create(op, sources.size(), model.bits, model.components);
    texture.line = model.line;
    for (const Index index : texture.info().indices())
      texture.set(index, model.get(index));
    for (size_t position = 0; position < sources.size(); ++position) {
      texture.set_role(position, sources[position].first);
      texture.sources[position] = sources[position].second;
    }
    return texture;
  }

  /// Applies `change` to each component of a value, but for an array's layer.
  template <typename Change>
  Instruction& change_axes(Instruction& value, bool has_layer, Change change) {
    return map_components(rewriter_, value, [&](Source each, unsigned i) {
      return has_layer && i + 1 == value.components ? each : change(each);
    });
  }

  Source as_float(Source scalar, unsigned bits) {
    return scalar->bits == bits ? scalar : rewriter_.alu(bits == 16 ? Op::f2f16 : Op::f2f32, {scalar});
  }

  Instruction& project(const Instruction& original) {
    transform_.apply("mali/projector", original);
    Instruction& inverse = rewriter_.alu(Op::frcp, {*original.source_for(Projector)});
    Instruction& texture = derive(original, original.op, Projector);
    for (size_t position = 0; position < texture.sources.size(); ++position) {
      const TextureRole role = texture.role_of(position);
      if (role != Coord && role != Comparator) continue;
      const bool has_layer = role == Coord && texture.get(Index::image_array);
      texture.sources[position] = change_axes(*texture.sources[position], has_layer, [&](Source axis) {
        return Source(rewriter_.alu(Op::fmul, {axis, as_float(inverse, axis->bits)}));
      });
    }
    return texture;
  }

  Instruction& size_of_level(const Instruction& query, Instruction& level) {
    transform_.apply("mali/level-size", query);
    Instruction& shift = level.bits == 32 ? level : rewriter_.alu(Op::u2u32, {level});
    Instruction& size = rewriter_.append(derive(query, Op::txs, Lod, &rewriter_.constant(0)));
    return change_axes(size, query.get(Index::image_array), [&](Source axis) {
      return Source(rewriter_.compute(Op::umax, {rewriter_.alu(Op::ushr, {axis, shift}), 1}));
    });
  }

  /// With m the major axis, the point on the unit cube is P/|m|, and its derivative is (dP - P dm/m)/|m|. That has no
  /// part along the axis, so its length is the one on the face, which is two units wide.
  Instruction& level_from_derivatives(const Instruction& sample) {
    const auto axis = [&](TextureRole role, unsigned i) { return as_float(sample.source_for(role)->component(i), 32); };
    const Source direction[] = {axis(Coord, 0), axis(Coord, 1), axis(Coord, 2)};
    const auto magnitude = [&](unsigned i) { return Source(rewriter_.alu(Op::fabs, {direction[i]})); };
    const Source sizes[] = {magnitude(0), magnitude(1), magnitude(2)};
    Instruction& y_beats_x = rewriter_.alu(Op::fge, {sizes[1], sizes[0]});
    Instruction& z_wins = rewriter_.alu(Op::fge, {sizes[2], rewriter_.alu(Op::fmax, {sizes[0], sizes[1]})});
    const auto major = [&](std::span<const Source> vector) -> Instruction& {
      return rewriter_.alu(Op::bcsel, {z_wins, vector[2], rewriter_.alu(Op::bcsel, {y_beats_x, vector[1], vector[0]})});
    };
    Instruction& inverse = rewriter_.alu(Op::frcp, {major(direction)});
    const auto squared_length = [&](TextureRole role) {
      const Source derivative[] = {axis(role, 0), axis(role, 1), axis(role, 2)};
      Instruction& slope = rewriter_.alu(Op::fneg, {rewriter_.alu(Op::fmul, {major(derivative), inverse})});
      Source sum = rewriter_.value(0.0);
      for (unsigned i = 0; i < 3; ++i) {
        Instruction& step = rewriter_.alu(Op::ffma, {direction[i], slope, derivative[i]});
        sum = rewriter_.alu(Op::ffma, {step, step, sum});
      }
      return sum;
    };
    Instruction& longest = rewriter_.alu(Op::fmax, {squared_length(Ddx), squared_length(Ddy)});
    Instruction& scale = rewriter_.alu(Op::fmul, {rewriter_.alu(Op::u2f32, {size_of_base(sample)}), inverse});
    Instruction& texels = rewriter_.alu(Op::fmul, {longest, rewriter_.alu(Op::fmul, {scale, scale})});
    Instruction& level = rewriter_.compute(Op::ffma, {rewriter_.alu(Op::flog2, {texels}), 0.5, -1.0});
    return sample.source_for(MinLod) ? rewriter_.alu(Op::fmax, {level, axis(MinLod, 0)}) : level;
  }

  Instruction& size_of_base(const Instruction& sample) {
    Roles dropped;
    for (size_t position = 0; position < sample.sources.size(); ++position)
      dropped.set(sample.role_of(position), sample.role_of(position) != TextureHandle);
    Instruction& size = rewriter_.append(derive(sample, Op::txs, dropped, &rewriter_.constant(0)));
    size.bits = 32;
    size.components = sample.get(Index::image_array) ? 3 : 2;
    return size.set(Index::dest_type, ScalarType{BaseType::Uint, 32}).set(Index::is_shadow, 0).set(Index::is_sparse, 0);
  }

  Instruction& sample_at_level(const Instruction& sample) {
    transform_.apply("mali/cube-derivatives", sample);
    const Source level = as_float(level_from_derivatives(sample), (*sample.source_for(Coord))->bits);
    return rewriter_.append(derive(sample, Op::txl, {Ddx, Ddy, MinLod, Lod}, level.value));
  }

  Transform& transform_;
  Rewriter rewriter_;
};

}  // namespace

void lower_textures(Transform& transform) { TextureLowering(transform).run(); }

}  // namespace aco::nir::mali
