// Sampling, fetches, storage images and queries. Descriptors are loaded where they are used.
#include "compiler/spirv/images.h"

#include <algorithm>
#include <array>

#include "compiler/nir/sources.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/pointers.h"

namespace aco::spirv {
namespace {

using enum spv::Op;
using nir::Access;
using nir::SamplerDim;
using Role = nir::TextureRole;

/// An image, with or without a sampler.
class Image {
public:
  Image(Frame& frame, const Value& value) : frame_(frame), value_(value) {
    if (!value.origin.variable || value.origin.space != Space::Opaque) refuse("an operand must be an image");
    type_ = &value.origin.variable->type->innermost();
    if (!type_->is(Kind::Image) && !type_->is(Kind::SampledImage)) refuse("an operand must be an image");
  }

  const ImageTraits& traits() const { return type_->image; }
  nir::ScalarType texel_type() const { return type_->element->scalar; }
  bool is(SamplerDim dim) const { return traits().dim == dim; }
  bool has_levels() const { return !is(SamplerDim::Buffer) && !is(SamplerDim::Multisample); }
  unsigned axes() const {
    return is(SamplerDim::D1) || is(SamplerDim::Buffer) ? 1 : is(SamplerDim::D3) || is(SamplerDim::Cube) ? 3 : 2;
  }

  Node& descriptor() const {
    using Descriptor = nir::DescriptorType;
    const auto type = is(SamplerDim::Buffer) ? Descriptor::TexelBuffer
                      : traits().is_storage  ? Descriptor::Image
                                             : Descriptor::Texture;
    return load_descriptor(frame_, value_.origin.variable, value_.parts[0], type, value_.origin.access());
  }
  Node& sampler() const {
    return load_descriptor(frame_, value_.origin.sampler, value_.parts[1], nir::DescriptorType::Sampler,
                           value_.origin.access());
  }

  /// An operation on a storage image. `sample` may be null.
  Node& access(Op op, Node& coordinates, Node* sample, std::span<Node* const> rest, nir::AccessFlags flags,
               unsigned bits = 0, unsigned components = 0) const {
    Node& integers = frame_.resize(coordinates, 32, true);
    std::array<nir::Source, 4> padded;
    padded.fill(frame_.undefined());
    for (unsigned i = 0; i < integers.components; ++i)
      padded[i] = nir::Source(integers).component(i);
    std::vector<nir::Source> sources = {descriptor(), frame_.vector(padded),
                                        sample ? frame_.resize(*sample, 32) : frame_.undefined()};
    for (Node* source : rest)
      sources.emplace_back(*source);
    const bool is_load = op == Op::bindless_image_load || op == Op::bindless_image_sparse_load;
    return frame_.emit(op, sources, bits, components)
        .set(Index::image_dim, traits().dim)
        .set(Index::image_array, traits().is_array)
        .set(Index::format, traits().format)
        .set(Index::access, access_for(value_.origin.access() | flags, is_load));
  }

private:
  Frame& frame_;
  Value value_;
  const Type* type_;
};

/// The optional operands at the end of an instruction.
struct ImageOperands {
  ImageOperands() = default;
  ImageOperands(Frame& frame, const Instruction& instruction, size_t position) {
    if (position >= instruction.size()) return;
    using Bit = spv::ImageOperandsShift;
    const auto mask = Flags<Bit, uint32_t>::from_bits(instruction[position++]);
    const auto read = [&](Bit bit, Role role) {
      if (mask.has(bit)) (*this)[role] = &frame.node(instruction[position++]);
    };
    read(Bit::Bias, Role::Bias);
    read(Bit::Lod, Role::Lod);
    read(Bit::Grad, Role::Ddx);
    read(Bit::Grad, Role::Ddy);
    read(Bit::ConstOffset, Role::Offset);
    read(Bit::Offset, Role::Offset);
    if (mask.has(Bit::ConstOffsets)) four_offsets = frame.parts(instruction[position++]);
    read(Bit::Sample, Role::MsIndex);
    read(Bit::MinLod, Role::MinLod);
    position += mask.has(Bit::MakeTexelAvailable) + mask.has(Bit::MakeTexelVisible);
    if (mask.has(Bit::Offsets)) four_offsets = frame.parts(instruction[position]);
    access.set(Access::Coherent, mask.has_any({Bit::MakeTexelAvailable, Bit::MakeTexelVisible, Bit::NonPrivateTexel}));
    access.set(Access::Volatile, mask.has(Bit::VolatileTexel));
    access.set(Access::NonTemporal, mask.has(Bit::Nontemporal));
  }

  Node*& operator[](Role role) { return sources[static_cast<size_t>(role)]; }

  std::array<Node*, static_cast<size_t>(Role::SamplerHandle) + 1> sources = {};
  std::span<Node* const> four_offsets;
  nir::AccessFlags access;
};

/// Its sources are those of `operands`, and the descriptors.
Node& emit_texture(Frame& frame, Op op, const Image& image, ImageOperands operands, nir::ScalarType type,
                   unsigned components) {
  const bool takes_sampler = nir::takes_sampler(op);
  operands[Role::TextureHandle] = &image.descriptor();
  if (takes_sampler) operands[Role::SamplerHandle] = &image.sampler();
  std::vector<nir::Source> sources;
  std::vector<Role> roles;
  for (size_t index = 0; index < operands.sources.size(); ++index) {
    Node* source = operands.sources[index];
    if (!source) continue;
    const Role role = roles.emplace_back(static_cast<Role>(index));
    if (source->bits != 32)
      source = nir::type_of_source(op, role) == nir::BaseType::Float ? &frame.compute(Op::f2f32, {*source})
                                                                     : &frame.resize(*source, 32, true);
    sources.emplace_back(*source);
  }
  Node& texture = frame.emit(op, sources, type.bits, components);
  for (size_t position = 0; position < roles.size(); ++position)
    texture.set_role(position, roles[position]);
  return texture.set(Index::dest_type, type)
      .set(Index::image_dim, image.traits().dim)
      .set(Index::image_array, image.traits().is_array && op != Op::lod)
      .set(Index::is_shadow, operands[Role::Comparator] != nullptr);
}

enum class Variant : uint8_t { Compares, Projects, Sparse, Gathers, Fetches };
using enum Variant;

struct Sampling {
  spv::Op opcode;
  Flags<Variant> variant = {};
};

constexpr Sampling samplings[] = {
    {OpImageSampleImplicitLod},
    {OpImageSampleExplicitLod},
    {OpImageSampleDrefImplicitLod, Compares},
    {OpImageSampleDrefExplicitLod, Compares},
    {OpImageSampleProjImplicitLod, Projects},
    {OpImageSampleProjExplicitLod, Projects},
    {OpImageSampleProjDrefImplicitLod, {Projects, Compares}},
    {OpImageSampleProjDrefExplicitLod, {Projects, Compares}},
    {OpImageFetch, Fetches},
    {OpImageGather, Gathers},
    {OpImageDrefGather, {Gathers, Compares}},
    {OpImageSparseSampleImplicitLod, Sparse},
    {OpImageSparseSampleExplicitLod, Sparse},
    {OpImageSparseSampleDrefImplicitLod, {Sparse, Compares}},
    {OpImageSparseSampleDrefExplicitLod, {Sparse, Compares}},
    {OpImageSparseFetch, {Sparse, Fetches}},
    {OpImageSparseGather, {Sparse, Gathers}},
    {OpImageSparseDrefGather, {Sparse, Gathers, Compares}},
};

Op texture_op(Flags<Variant> variant, ImageOperands& operands) {
  if (variant.has(Gathers)) return Op::tg4;
  if (variant.has(Fetches)) return operands[Role::MsIndex] ? Op::txf_ms : Op::txf;
  return operands[Role::Ddx] ? Op::txd : operands[Role::Lod] ? Op::txl : operands[Role::Bias] ? Op::txb : Op::tex;
}

/// A sparse result is a struct of the code and the texel.
const Type& texel_type_of(const Frame& frame, const Instruction& instruction, bool is_sparse) {
  return is_sparse ? frame.type_of(instruction).child(1) : frame.type_of(instruction);
}

Node& residency_code(Frame& frame, Node& result) {
  return frame.resize(frame.component(result, result.components - 1), 32);
}

/// `code` is null unless it is sparse.
void define_texel(Frame& frame, const Instruction& instruction, Node& result, Node* code) {
  Node& texel = frame.slice(result, 0, texel_type_of(frame, instruction, code != nullptr).components);
  if (!code) return frame.define(instruction, texel);
  frame.define(instruction, frame.translation.make_parts({code, &texel}));
}

void translate_sampling(Frame& frame, const Instruction& instruction, Flags<Variant> variant) {
  const Image image(frame, frame.get(instruction[3]));
  const bool is_sparse = variant.has(Sparse);
  ImageOperands operands(frame, instruction, variant.has_any({Compares, Gathers}) ? 6 : 5);
  Node& coordinates = frame.node(instruction[4]);
  const unsigned count = image.axes() + image.traits().is_array;
  operands[Role::Coord] = &frame.slice(coordinates, 0, count);
  if (variant.has(Projects)) operands[Role::Projector] = &frame.slice(coordinates, count, 1);
  if (variant.has(Compares)) operands[Role::Comparator] = &frame.node(instruction[5]);
  if (variant.has(Fetches) && image.has_levels() && !operands[Role::Lod]) operands[Role::Lod] = &frame.constant(0);

  const Type& type = texel_type_of(frame, instruction, is_sparse);
  const auto sample = [&]() -> Node& {
    Node& texture =
        emit_texture(frame, texture_op(variant, operands), image, operands, type.scalar, type.components + is_sparse);
    if (variant.has(Gathers)) {
      texture.set(Index::implicit_lod, operands[Role::Bias] != nullptr);
      if (!variant.has(Compares))
        texture.set(Index::component, static_cast<uint32_t>(frame.translation.constant(instruction[5]) & 3));
    }
    return texture.set(Index::is_sparse, is_sparse);
  };
  if (operands.four_offsets.empty()) {
    Node& result = sample();
    return define_texel(frame, instruction, result, is_sparse ? &residency_code(frame, result) : nullptr);
  }
  // A gather's last component is the texel that its offset names.
  std::vector<Node*> texels;
  Node* code = nullptr;
  for (Node* offset : operands.four_offsets) {
    operands[Role::Offset] = offset;
    Node& result = sample();
    texels.push_back(&frame.slice(result, 3, 1));
    if (is_sparse)
      code = code ? &frame.compute(Op::ior, {*code, residency_code(frame, result)}) : &residency_code(frame, result);
  }
  define_texel(frame, instruction, frame.gather(texels), code);
}

void translate_query(Frame& frame, const Instruction& instruction, Op op) {
  const Image image(frame, frame.get(instruction[3]));
  const Type& type = frame.type_of(instruction);
  ImageOperands operands;
  if (op == Op::lod) {
    operands[Role::Coord] = &frame.slice(frame.node(instruction[4]), 0, image.axes());
    Node& levels = emit_texture(frame, op, image, operands, {nir::BaseType::Float, 32}, 2);
    return frame.define(instruction,
                        type.bits() == 32 ? levels : frame.compute(sized(Op::f2f16, type.bits(), 16), {levels}));
  }
  if (op == Op::txs && image.has_levels())
    operands[Role::Lod] = instruction.is(OpImageQuerySizeLod) ? &frame.node(instruction[4]) : &frame.constant(0);
  frame.define(
      instruction,
      frame.resize(emit_texture(frame, op, image, operands, {nir::BaseType::Uint, 32}, type.components), type.bits()));
}

Node* level_of(Frame& frame, ImageOperands& operands) {
  return operands[Role::Lod] ? &frame.resize(*operands[Role::Lod], 32) : &frame.constant(0);
}

void translate_read(Frame& frame, const Instruction& instruction, bool is_sparse) {
  const Image image(frame, frame.get(instruction[3]));
  ImageOperands operands(frame, instruction, 5);
  const nir::ScalarType type = texel_type_of(frame, instruction, is_sparse).scalar;
  Node& result = image.access(is_sparse ? Op::bindless_image_sparse_load : Op::bindless_image_load,
                              frame.node(instruction[4]), operands[Role::MsIndex],
                              std::array{level_of(frame, operands)}, operands.access, type.bits, 4 + is_sparse);
  result.set(Index::dest_type, type);
  define_texel(frame, instruction, result, is_sparse ? &residency_code(frame, result) : nullptr);
}

void translate_write(Frame& frame, const Instruction& instruction) {
  const Image image(frame, frame.get(instruction[1]));
  ImageOperands operands(frame, instruction, 4);
  Node& coordinates = frame.node(instruction[2]);
  Node& texel = frame.node(instruction[3]);
  image
      .access(Op::bindless_image_store, coordinates, operands[Role::MsIndex],
              std::array{&texel, level_of(frame, operands)}, operands.access)
      .set(Index::src_type, nir::ScalarType{image.texel_type().base, texel.bits});
}

void translate_combination(Frame& frame, const Instruction& instruction) {
  Value image = frame.get(instruction[3]);
  const Value sampler = frame.get(instruction[4]);
  if (image.origin.space != Space::Opaque || sampler.origin.space != Space::Opaque)
    refuse("the operands must be an image and a sampler");
  image.origin.sampler = sampler.origin.sampler;
  image.origin.add(sampler.origin.access() & Access::NonUniform);
  frame.define(instruction, frame.translation.make_parts({image.parts[0], sampler.parts[1]}), image.origin);
}

void translate_texel_pointer(Frame& frame, const Instruction& instruction) {
  const Pointer image = pointer_from(frame, instruction[3]);
  frame.define(instruction,
               frame.translation.make_parts({image.root, &frame.node(instruction[4]), &frame.node(instruction[5])}),
               image.origin);
}

}  // namespace

Node& emit_image_atomic(Frame& frame, const Value& texel, std::span<Node* const> data) {
  const Op op = data.size() == 2 ? Op::bindless_image_atomic_swap : Op::bindless_image_atomic;
  return Image(frame, texel).access(op, *texel.parts[1], texel.parts[2], data, {}, data[0]->bits, 1);
}

Node& load_texel(Frame& frame, const Value& texel) {
  const Image image(frame, texel);
  Node& result = image.access(Op::bindless_image_load, *texel.parts[1], texel.parts[2], std::array{&frame.constant(0)},
                              Access::Coherent, image.texel_type().bits, 4);
  return frame.component(result.set(Index::dest_type, image.texel_type()), 0);
}

void store_texel(Frame& frame, const Value& texel, Node& data) {
  const Image image(frame, texel);
  image
      .access(Op::bindless_image_store, *texel.parts[1], texel.parts[2], std::array{&data, &frame.constant(0)},
              Access::Coherent)
      .set(Index::src_type, image.texel_type());
}

bool translate_images(Frame& frame, const Instruction& instruction) {
  switch (instruction.opcode()) {
  case OpSampledImage: translate_combination(frame, instruction); break;
  case OpImage: {
    const Value image = frame.get(instruction[3]);
    frame.define(instruction, image.parts, image.origin);
    break;
  }
  case OpImageTexelPointer: translate_texel_pointer(frame, instruction); break;
  case OpImageRead:
  case OpImageSparseRead: translate_read(frame, instruction, instruction.is(OpImageSparseRead)); break;
  case OpImageWrite: translate_write(frame, instruction); break;
  case OpImageQuerySize:
  case OpImageQuerySizeLod: translate_query(frame, instruction, Op::txs); break;
  case OpImageQueryLevels: translate_query(frame, instruction, Op::query_levels); break;
  case OpImageQuerySamples: translate_query(frame, instruction, Op::texture_samples); break;
  case OpImageQueryLod: translate_query(frame, instruction, Op::lod); break;
  case OpImageSparseTexelsResident:
    frame.define(instruction, frame.compute(Op::ieq, {frame.node(instruction[3]), 0}));
    break;
  default: {
    const Sampling* sampling = std::ranges::find(samplings, instruction.opcode(), &Sampling::opcode);
    if (sampling == std::end(samplings)) return false;
    translate_sampling(frame, instruction, sampling->variant);
  }
  }
  return true;
}

}  // namespace aco::spirv
