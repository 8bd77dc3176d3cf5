// SPIR-V's types. A value of any of them is a flat list of parts, each a scalar or a vector of NIR.
#pragma once

#include "compiler/nir/indices.h"
#include "compiler/spirv/reader.h"

namespace aco::spirv {

enum class Kind : uint8_t { Other, Scalar, Vector, Matrix, Array, Struct, Pointer, Image, Sampler, SampledImage };

/// How a block lays out the matrices of one of its members.
struct MatrixLayout {
  uint32_t stride = 0;
  bool is_row_major = false;

  auto operator<=>(const MatrixLayout&) const = default;
};

struct Type;

struct Member {
  const Type* type;
  uint64_t first_part;
  uint64_t packed_offset;
  /// These three are from its decorations.
  uint32_t offset;
  MatrixLayout matrix;
  nir::AccessFlags access;
};

struct ImageTraits {
  nir::SamplerDim dim = nir::SamplerDim::Unknown;
  bool is_array = false;
  bool is_storage = false;
  /// A row of nir/formats.h.
  unsigned format = 0;
};

struct Type {
  uint32_t id = 0;
  Kind kind = Kind::Other;
  /// Of a type that is one part, and otherwise `components` is 0. A pointer that can be stored is one: a buffer
  /// address,
  /// an address in shared memory, or a storage buffer's descriptor and an offset.
  nir::ScalarType scalar;
  uint8_t components = 0;
  /// A vector's component, a matrix's column, an array's element, what a pointer points to, or a texel's component.
  const Type* element = nullptr;
  /// Of elements or members. 0 for a runtime array.
  uint32_t length = 0;
  std::vector<Member> members;
  spv::StorageClass storage = {};
  ImageTraits image;

  /// It can be stored: it has no image, sampler, other pointer or runtime array in it.
  bool is_data = false;
  /// A block, an image or a sampler, or arrays of them.
  bool is_resource = false;
  /// These three stop growing at 2^32.
  uint64_t parts = 0;
  /// The steps that a walk over it takes.
  uint64_t weight = 1;
  /// Where no decorations give a layout, each component is aligned to its size, and a boolean takes four bytes.
  uint64_t packed_size = 0;
  uint32_t packed_alignment = 1;
  /// From `ArrayStride`.
  uint32_t stride = 0;
  uint32_t depth = 0;

  bool is(Kind wanted) const { return kind == wanted; }
  bool is_part() const { return components != 0; }
  unsigned bits() const { return scalar.bits; }
  unsigned component_bytes() const { return scalar.bits == 1 ? 4 : scalar.bits / 8; }
  /// An element or a member, which must exist.
  const Type& child(uint64_t index) const;
  uint64_t first_part_of(uint32_t index) const;
  /// What it is arrays of, or itself.
  const Type& innermost() const;
};

class Types {
public:
  explicit Types(const Module& module) : module_(module) {}

  /// False if the instruction declares no type. `array_length` is the value of an `OpTypeArray`'s constant.
  bool declare(const Instruction& instruction, uint64_t array_length);
  const Type& operator[](uint32_t id) const;

private:
  void declare_sequence(Type& type, Kind kind, const Type& element, uint64_t length) const;
  void declare_struct(Type& type, const Instruction& instruction) const;

  const Module& module_;
  std::unordered_map<uint32_t, Type> types_;
};

/// What the decorations of a variable or a member say about accesses to it.
nir::AccessFlags access_of(const Module& module, Subject subject);

/// Calls `visit` with the type of each part of a type that has few enough to be a value.
template <typename Visitor>
void for_each_part(const Type& type, Visitor&& visit) {
  if (type.is_part()) return visit(type);
  for (uint32_t index = 0; type.parts != 0 && index < type.length; ++index)
    for_each_part(type.child(index), visit);
}

}  // namespace aco::spirv
