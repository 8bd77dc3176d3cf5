// What the sources of intrinsics and texture operations hold.
#pragma once

#include "compiler/nir/instruction.h"

namespace aco::nir {

/// What is loaded or stored.
inline const Instruction& data_of(const Instruction& instruction) {
  if (instruction.has_result() || instruction.sources.empty()) return instruction;
  return *instruction.sources[instruction.is(Op::bindless_image_store) ? 3 : 0];
}
const Instruction& data_of(const Instruction&&) = delete;

/// The source of whose components `wrmask` selects some.
inline const Instruction& masked_source(const Instruction& instruction) {
  return *instruction.sources[instruction.has_result() ? instruction.sources.size() - 1 : 0];
}

/// Whether an atomic operation takes a value to compare with.
inline bool is_swap(const Instruction& atomic) {
  return atomic.is(Op::global_atomic_cas) || atomic.name().find("_swap") != std::string_view::npos;
}

/// Whether a source is the descriptor through which a buffer, an image or a texture is reached.
inline bool is_descriptor(const Instruction& reader, size_t source) {
  if (reader.family() == Family::Texture)
    return reader.role_of(source) == TextureRole::TextureHandle || reader.role_of(source) == TextureRole::SamplerHandle;
  if (reader.family() == Family::Image) return source == 0;
  if (reader.is(Op::store_ssbo)) return source == 1;
  return source == 0 && (reader.is(Op::load_ubo) || reader.is(Op::load_ssbo) || reader.is(Op::ssbo_atomic) ||
                         reader.is(Op::ssbo_atomic_swap));
}

/// Of a descriptor of the given type.
constexpr unsigned dwords_of(DescriptorType type) {
  return type == DescriptorType::Texture || type == DescriptorType::Image ? 8 : 4;
}

/// Whether a texture operation filters, and so takes a sampler and float coordinates. The others address texels.
constexpr bool takes_sampler(Op op) {
  return op == Op::tex || op == Op::txb || op == Op::txl || op == Op::txd || op == Op::tg4 || op == Op::lod;
}

constexpr BaseType type_of_source(Op op, TextureRole role) {
  using enum TextureRole;
  switch (role) {
  case Coord:
  case Lod: return takes_sampler(op) ? BaseType::Float : BaseType::Int;
  case Offset:
  case MsIndex: return BaseType::Int;
  case TextureHandle:
  case SamplerHandle:
  case Backend1:
  case Backend2: return BaseType::Uint;
  default: return BaseType::Float;
  }
}

}  // namespace aco::nir
