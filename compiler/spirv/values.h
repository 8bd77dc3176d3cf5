// What the ids of SPIR-V stand for while it is translated.
#pragma once

#include "compiler/nir/instruction.h"
#include "compiler/spirv/types.h"

namespace aco::spirv {

/// An instruction of NIR, and so its result.
using Node = nir::Instruction;

enum class Space : uint8_t { Local, Shared, Uniform, Storage, PushConstant, Global, Opaque };

/// An `OpVariable`, or a local one that the translation adds. Inputs and outputs are local copies.
struct Variable {
  /// Null if it was added.
  const Instruction* declaration = nullptr;
  /// Null if it was added for one scalar or vector.
  const Type* type = nullptr;
  spv::StorageClass storage = spv::StorageClass::Function;
  Space space = Space::Local;
  uint32_t bytes = 0;
  std::string name;
  /// From its first use on: the number of a local variable, or the address of a shared one.
  std::optional<uint32_t> place;
  /// Of an input or output: the bytes that may be read, or written.
  std::vector<bool> touched;

  uint32_t id() const { return declaration->result(); }
  bool is_interface() const { return storage == spv::StorageClass::Input || storage == spv::StorageClass::Output; }
};

/// What is known of a pointer, an image or a sampler before the shader runs.
struct Origin {
  Space space = Space::Global;
  /// Null where `Pointer::root` or the offset says all: for an address, a handle or a descriptor.
  Variable* variable = nullptr;
  /// Of a sampled image.
  Variable* sampler = nullptr;
  /// The constant part of the offset. The rest is a multiple of `stride`, and at most `reach`.
  uint64_t offset = 0;
  uint32_t stride = 0;
  uint64_t reach = 0;
  MatrixLayout matrix;
  /// Between the components of a row-major matrix's column. Otherwise 0.
  uint32_t component_stride = 0;
  /// The bits of `nir::AccessFlags`.
  uint32_t access_bits = 0;

  nir::AccessFlags access() const { return nir::AccessFlags::from_bits(access_bits); }
  void add(nir::AccessFlags flags) { access_bits |= flags.bits(); }
  auto operator<=>(const Origin&) const = default;
};

struct Value {
  const Type* type = nullptr;
  /// Of data: its scalars and vectors. Otherwise these, each of which is null where it would be 0:
  ///
  /// | A logical pointer | `Pointer::root`, `Pointer::offset` |
  /// | An image, a sampler or both | The image's element in its binding, the sampler's |
  /// | A pointer to a texel | The image's element, the coordinates, the sample |
  std::span<Node* const> parts;
  Origin origin;

  /// A pointer that could be stored is still none until `Frame::parts` has made it so.
  bool is_data() const { return type->is_data && origin.space == Space::Global; }
};

}  // namespace aco::spirv
