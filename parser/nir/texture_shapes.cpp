// Each texture operation starts with every shape as a candidate, and loses those that its sources rule out, those that
// no variable of the shader has, and those that another operation on the same descriptor rules out. Three coordinates
// need most care: the third is a depth, a layer or a face, and how it was computed tells which.
#include "parser/nir/texture_shapes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace aco {
namespace {

using nir::Index;
using nir::Op;
using nir::SamplerDim;
using Role = nir::TextureRole;

/// Of those that remain, the first is the plain reading.
enum class Shape : uint8_t {
  D1,
  D2,
  D3,
  D2Array,
  Multisample,
  MultisampleArray,
  Cube,
  CubeArray,
  D1Array,
  Rect,
  Buffer
};
using Shapes = Flags<Shape, uint16_t>;
using enum Shape;

struct ShapeFacts {
  std::string_view suffix;  ///< Of the type's name.
  SamplerDim dim;
  bool is_array;
  unsigned axes;
  unsigned coordinates;
};

constexpr ShapeFacts shape_facts[] = {
    {"1D", SamplerDim::D1, false, 1, 1},
    {"2D", SamplerDim::D2, false, 2, 2},
    {"3D", SamplerDim::D3, false, 3, 3},
    {"2DArray", SamplerDim::D2, true, 2, 3},
    {"2DMS", SamplerDim::Multisample, false, 2, 2},
    {"2DMSArray", SamplerDim::Multisample, true, 2, 3},
    {"Cube", SamplerDim::Cube, false, 2, 3},
    {"CubeArray", SamplerDim::Cube, true, 2, 3},
    {"1DArray", SamplerDim::D1, true, 1, 2},
    {"2DRect", SamplerDim::Rect, false, 2, 2},
    {"Buffer", SamplerDim::Buffer, false, 1, 1},
};

constexpr Shapes cubes{Cube, CubeArray};
constexpr Shapes multisampled{Multisample, MultisampleArray};

template <typename Predicate>
Shapes shapes_where(Predicate predicate) {
  Shapes shapes;
  for (size_t i = 0; i < std::size(shape_facts); ++i)
    shapes.set(static_cast<Shape>(i), predicate(shape_facts[i]));
  return shapes;
}

// ---- Variables ----

/// None unless the word is a type like `usampler2DArray[4]`.
Shapes shapes_of_type(std::string_view word) {
  word = word.substr(0, word.find('['));
  if (word.ends_with("subpassInput")) return {D2, D2Array};
  if (word.ends_with("subpassInputMS")) return multisampled;
  if (word.ends_with("Shadow")) word.remove_suffix(std::string_view("Shadow").size());
  for (const std::string_view stem : {"sampler", "texture"}) {
    if (const size_t start = word.find(stem); start != std::string_view::npos)
      return shapes_where([&](const ShapeFacts& facts) { return word.substr(start + stem.size()) == facts.suffix; });
  }
  return {};
}

struct Declarations {
  Shapes shapes;
  /// Variables of different shapes may name one descriptor.
  bool may_alias = false;
};

/// A line has the mode, qualifiers, the type, the name, and in parentheses three numbers of which the last is the
/// binding.
Declarations read_declarations(const nir::Shader& shader) {
  std::vector<std::pair<std::string_view, uint16_t>> bindings;
  Declarations declared;
  for (std::string_view line : shader.variables) {
    if (!line.starts_with("uniform ") && !line.starts_with("image ")) continue;
    const std::string_view binding = line.substr(line.rfind(' '));
    Shapes shapes;
    for (size_t end = line.find(' '); shapes.empty() && end != std::string_view::npos; end = line.find(' ')) {
      shapes = shapes_of_type(line.substr(0, end));
      line.remove_prefix(end + 1);
    }
    declared.shapes |= shapes;
    if (!shapes.empty()) bindings.emplace_back(binding, shapes.bits());
  }
  std::ranges::sort(bindings);
  const auto differ = [](const auto& a, const auto& b) { return a.first == b.first && a.second != b.second; };
  declared.may_alias = std::ranges::adjacent_find(bindings, differ) != bindings.end();
  return declared;
}

// ---- Coordinates ----

/// The text is not verified yet, so these look no further than is safe, and not far.
constexpr unsigned max_depth = 4;

bool has_component(nir::Source source) { return source.value && source.swizzle[0] < source->components; }

nir::Source trace(nir::Source source) {
  for (unsigned depth = 0; depth < max_depth && has_component(source); ++depth) {
    const unsigned component = source.swizzle[0];
    if (source->has(nir::Property::Gathers) && component < source->sources.size())
      source = source->sources[component];
    else if ((source->is(Op::mov) || source->is(Op::strict_wqm_coord_amd) || source->is(Op::f2f16) ||
              source->is(Op::f2f32)) &&
             !source->sources.empty())
      source = source->sources[0].component(component);
    else
      break;
  }
  return has_component(source) ? source : nir::Source();
}

bool is_from(nir::Source source, Op op) { return source.value && source->is(op); }

/// A face is the last result of cube_amd, to which an array adds eight times the layer.
bool is_face(nir::Source source, unsigned depth = 0) {
  if (is_from(source, Op::cube_amd)) return source.swizzle[0] == 3;
  if (depth == 2 || !(is_from(source, Op::fadd) || is_from(source, Op::ffma))) return false;
  return std::ranges::any_of(
      source->sources, [&](nir::Source term) { return is_face(trace(term.component(source.swizzle[0])), depth + 1); });
}

/// Whether Mesa cannot have known the value to be whole, and so cannot have dropped a rounding or folded a face.
bool is_unrounded(nir::Source source, unsigned depth = 0) {
  if (!source.value || depth == max_depth) return false;
  switch (source->op) {
  case Op::frcp:
  case Op::fsqrt:
  case Op::frsq:
  case Op::fexp2:
  case Op::flog2:
  case Op::ffract: return true;
  case Op::load_const: {
    const float value = std::bit_cast<float>(static_cast<uint32_t>(source->data[source.swizzle[0]]));
    return source->bits == 32 && value != std::trunc(value);
  }
  case Op::fadd:
  case Op::fmul:
  case Op::ffma:
  case Op::fmin:
  case Op::fmax:
  case Op::fsat:
  case Op::fneg:
  case Op::fabs:
    return std::ranges::any_of(source->sources, [&](nir::Source term) {
      return is_unrounded(trace(term.component(source.swizzle[0])), depth + 1);
    });
  default: return source->family() >= nir::Family::Texture;
  }
}

const nir::Source* present(const nir::Source* source) { return source && source->value ? source : nullptr; }

const nir::Source* coordinates_of(const nir::Instruction& texture) {
  const nir::Source* for_quads = present(texture.source_for(Role::Backend1));
  return for_quads ? for_quads : present(texture.source_for(Role::Coord));
}

nir::Source last_coordinate(nir::Source coordinates) {
  return trace(coordinates.component(std::max<unsigned>(coordinates->components, 1) - 1));
}

bool has_rounded_layer(const nir::Instruction* texture) {
  const nir::Source* coordinates = coordinates_of(*texture);
  return coordinates && (*coordinates)->components == 3 && is_from(last_coordinate(*coordinates), Op::fround_even);
}

// ---- Operations ----

class ShapeInference {
public:
  ShapeInference(const nir::Shader& shader, std::span<nir::Instruction* const> textures)
      : declared_(read_declarations(shader)), rounds_layers_(std::ranges::any_of(textures, has_rounded_layer)) {}

  bool can_share_descriptors() const { return !declared_.may_alias; }

  Shapes candidates_of(const nir::Instruction& texture) const {
    const nir::Source* descriptor = present(texture.source_for(Role::TextureHandle));
    if (descriptor && (*descriptor)->components == 4) return Buffer;
    const Shapes possible = allowed_by_sources(texture) & allowed_by_operation(texture);
    const Shapes declared = possible & declared_for(texture);
    return declared.empty() ? possible : declared;
  }

  /// Nothing if the candidates would select different code.
  std::optional<Shape> choose(const nir::Instruction& texture, Shapes candidates) const {
    if (candidates.empty()) return std::nullopt;
    const auto plain = static_cast<Shape>(std::countr_zero(candidates.bits()));
    const bool is_certain = std::has_single_bit(candidates.bits()) || (candidates == cubes && !texture.is(Op::txs)) ||
                            texture.is(Op::query_levels) ||
                            (texture.is(Op::texture_samples) && candidates == multisampled);
    return is_certain || declared_.shapes.empty() ? std::optional(plain) : std::nullopt;
  }

private:
  static bool fetches(const nir::Instruction& texture) { return !texture.source_for(Role::SamplerHandle); }

  static Shapes allowed_by_operation(const nir::Instruction& texture) {
    const Shapes images = shapes_where([](const ShapeFacts& facts) { return facts.dim != SamplerDim::Buffer; });
    switch (texture.op) {
    case Op::txf: return images.without(cubes | multisampled);
    case Op::txf_ms:
    case Op::fragment_fetch_amd:
    case Op::fragment_mask_fetch_amd:
    case Op::texture_samples: return multisampled;
    case Op::tg4: return cubes | Shapes{D2, D2Array, Rect};
    case Op::txs:
      return shapes_where([&](const ShapeFacts& facts) { return facts.axes + facts.is_array == texture.components; }) &
             images;
    default: return images.without(multisampled);
    }
  }

  Shapes allowed_by_sources(const nir::Instruction& texture) const {
    const nir::Source* coordinates = coordinates_of(texture);
    const nir::Source* derivatives = present(texture.source_for(Role::Ddx));
    const nir::Source* offsets = present(texture.source_for(Role::Offset));
    Shapes shapes = shapes_where([&](const ShapeFacts& facts) {
      const bool omits_layer = texture.is(Op::lod) && facts.dim != SamplerDim::Cube;
      return (!coordinates || (*coordinates)->components == (omits_layer ? facts.axes : facts.coordinates)) &&
             (!derivatives || (*derivatives)->components == facts.axes) &&
             (!offsets || ((*offsets)->components <= facts.axes && facts.dim != SamplerDim::Cube));
    });
    if (texture.source_for(Role::Comparator)) shapes.set(D3, false);
    // Only a sampler rounds, and a query of the level has no layer.
    if (!coordinates || fetches(texture) || (*coordinates)->components < (texture.is(Op::lod) ? 3 : 2)) return shapes;

    const nir::Source last = last_coordinate(*coordinates);
    Shapes hinted = shapes;
    if (is_face(last))
      hinted = shapes & cubes;
    else if (is_from(last, Op::fround_even) && (*coordinates)->components == 3)
      hinted = shapes & D2Array;
    else if (is_unrounded(last))
      // Where the hardware rounds layers, Mesa does not.
      hinted = shapes.without(rounds_layers_ ? cubes | Shapes{D1Array, D2Array} : cubes);
    return hinted.empty() ? shapes : hinted;
  }

  /// For gfx9, Mesa makes a 1D texture a 2D one, with a constant second coordinate.
  Shapes declared_for(const nir::Instruction& texture) const {
    Shapes shapes = declared_.shapes;
    const nir::Source* coordinates = coordinates_of(texture);
    if (!coordinates || (*coordinates)->components < 2) return shapes;
    const nir::Source row = trace(coordinates->component(1));
    if (!is_from(row, Op::load_const)) return shapes;
    const uint64_t middle = fetches(texture) ? 0 : row->bits == 16 ? 0x3800 : 0x3f000000;
    if (row->data[row.swizzle[0]] != middle) return shapes;
    if (shapes.has(D1)) shapes.set(D2);
    if (shapes.has(D1Array)) shapes.set(D2Array);
    return shapes;
  }

  Declarations declared_;
  bool rounds_layers_;
};

}  // namespace

void infer_texture_shapes(nir::Shader& shader) {
  std::vector<nir::Instruction*> textures;
  for (nir::Instruction* instruction : shader.body)
    if (instruction->family() == nir::Family::Texture &&
        instruction->get<SamplerDim>(Index::image_dim) == SamplerDim::Unknown)
      textures.push_back(instruction);
  if (textures.empty()) return;

  const ShapeInference inference(shader, textures);
  const auto descriptor_of = [&](const nir::Instruction& texture) {
    const nir::Source* descriptor = present(texture.source_for(Role::TextureHandle));
    return (descriptor && inference.can_share_descriptors() ? (*descriptor)->id : texture.id).index();
  };
  std::vector<Shapes> candidates;
  std::vector<Shapes> of_descriptor(shader.id_count(), Shapes::from_bits(UINT16_MAX));
  for (const nir::Instruction* texture : textures) {
    Shapes& shared = of_descriptor[descriptor_of(*texture)];
    shared = shared & candidates.emplace_back(inference.candidates_of(*texture));
  }
  for (size_t i = 0; i < textures.size(); ++i) {
    const Shapes shared = of_descriptor[descriptor_of(*textures[i])];
    const std::optional<Shape> shape = inference.choose(*textures[i], shared.empty() ? candidates[i] : shared);
    if (!shape) continue;
    const ShapeFacts& facts = shape_facts[static_cast<unsigned>(*shape)];
    textures[i]->set(Index::image_dim, facts.dim).set(Index::image_array, uint32_t{facts.is_array});
  }
}

}  // namespace aco
