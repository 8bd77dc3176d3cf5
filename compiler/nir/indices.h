// The constant parameters of intrinsics and texture operations, and the types of their values.
#pragma once

#include <bit>
#include <cstdint>

#include "compiler/support/flags.h"

namespace aco::nir {

/// A number, unless a type is named.
enum class Index : uint8_t {
  access,  ///< AccessFlags
  align_mul,
  align_offset,
  arg_upper_bound_u32_amd,  ///< 0 if there is no bound.
  atomic_op,                ///< AtomicOp
  backend_flags,
  base,  ///< Signed.
  binding,
  bit_size,
  cluster_size,
  cmat_signed_mask,
  component,
  control,  ///< IfControl or LoopControl
  desc_set,
  desc_type,        ///< DescriptorType
  dest_type,        ///< ScalarType
  execution_scope,  ///< MemoryScope
  fetch_inactive,
  flags,
  format,  ///< A row of formats.h.
  image_array,
  image_dim,     ///< SamplerDim
  implicit_lod,  ///< A gather takes its level from derivatives, where it would else read level 0.
  interp_mode,   ///< Interpolation
  io_semantics,  ///< IoSemantics
  is_shadow,
  is_sparse,
  mem_modes,      ///< Modes
  mem_semantics,  ///< Orderings
  memory_scope,   ///< MemoryScope
  num_components,
  offset0,
  offset1,
  range,
  range_base,
  reduction_op,  ///< Op
  sampler_index,
  saturate,
  src_type,  ///< ScalarType
  st64,
  stream_id,
  stride,
  swizzle_mask,  ///< As in the offset of ds_swizzle_b32.
  texture_index,
  ucp_id,
  wrmask,
  xfb,
  xfb2,
};

enum class BaseType : uint8_t { Untyped, Int, Uint, Float, Bool };

struct ScalarType {
  BaseType base = BaseType::Untyped;
  uint8_t bits = 0;
};

enum class Access : uint8_t {
  Coherent,
  Restrict,
  Volatile,
  ReadOnly,
  WriteOnly,
  NonUniform,
  Reorderable,
  NonTemporal,
  IncludeHelpers,
  Speculatable,
  CpGeCoherent,  ///< The command processor or the geometry engine reads it.
  Swizzled,
  UsesFormat,
  FmaskLowered,
  Smem,  ///< The load may be scalar.
  KeepScalar,
  InBounds,
};
using AccessFlags = Flags<Access, uint32_t>;

/// A kind of variable or memory.
enum class Mode : uint8_t {
  ShaderIn,
  ShaderOut,
  Uniform,
  Image,
  Ubo,
  Ssbo,
  Shared,
  Global,
  PushConstant,
  Constant,
  TaskPayload,
  ShaderTemp,
  FunctionTemp,
  CallData,
  HitAttribute,
  System,
};
using Modes = Flags<Mode, uint32_t>;

enum class Ordering : uint8_t { Acquire, Release, MakeAvailable, MakeVisible };
using Orderings = Flags<Ordering>;

enum class MemoryScope : uint8_t { None, Invocation, Subgroup, ShaderCall, Workgroup, QueueFamily, Device };

enum class AtomicOp : uint8_t {
  IAdd,
  IMin,
  UMin,
  IMax,
  UMax,
  IAnd,
  IOr,
  IXor,
  Exchange,
  CompareExchange,
  FAdd,
  FMin,
  FMax,
  FCompareExchange,
  IncrementWrap,
  DecrementWrap,
  OrderedAdd,
};

/// Mesa's text does not give a texture operation's dimension, so it is `Unknown` where nothing else tells.
enum class SamplerDim : uint8_t { Unknown, D1, D2, D3, Cube, Rect, Buffer, Multisample, Subpass, SubpassMultisample };

/// A combined image and sampler is read as one of each, from one binding.
enum class DescriptorType : uint8_t { Ubo, Ssbo, Texture, Sampler, Image, TexelBuffer };

enum class Interpolation : uint8_t { None, Smooth, Flat, NoPerspective, Explicit };

enum class IfControl : uint8_t { None, Flatten, DontFlatten, DivergentAlwaysTaken };
enum class LoopControl : uint8_t { None, Unroll, DontUnroll };

/// What an input or output is. The location counts vertex attributes, varying slots or fragment results.
struct IoSemantics {
  uint32_t location : 8 = 0;
  uint32_t slots : 6 = 1;
  uint32_t gs_streams : 8 = 0;  ///< Two bits for each component.
  uint32_t dual_source : 1 = 0;
  uint32_t high_16_bits : 1 = 0;
  uint32_t high_dvec2 : 1 = 0;
  uint32_t medium_precision : 1 = 0;
  uint32_t per_view : 1 = 0;
  uint32_t invariant : 1 = 0;
  uint32_t no_varying : 1 = 0;
  uint32_t no_sysval_output : 1 = 0;
  uint32_t framebuffer_fetch : 1 = 0;
  uint32_t explicit_strict : 1 = 0;
};

/// What a source of a texture operation is for.
enum class TextureRole : uint8_t {
  Coord,
  Projector,
  Comparator,
  Offset,
  Bias,
  Lod,
  MinLod,
  MsIndex,
  Ddx,
  Ddy,
  TextureHandle,
  SamplerHandle,
  Backend1,
  Backend2,
};

/// The word that holds a value of one of the types above.
template <typename T>
constexpr uint32_t to_word(T value) {
  if constexpr (sizeof(T) == 1)
    return std::bit_cast<uint8_t>(value);
  else if constexpr (sizeof(T) == 2)
    return std::bit_cast<uint16_t>(value);
  else
    return std::bit_cast<uint32_t>(value);
}

template <typename T>
constexpr T from_word(uint32_t word) {
  if constexpr (sizeof(T) == 1)
    return std::bit_cast<T>(static_cast<uint8_t>(word));
  else if constexpr (sizeof(T) == 2)
    return std::bit_cast<T>(static_cast<uint16_t>(word));
  else
    return std::bit_cast<T>(word);
}

}  // namespace aco::nir
