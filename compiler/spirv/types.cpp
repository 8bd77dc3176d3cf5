#include "compiler/spirv/types.h"

#include <algorithm>
#include <bit>

#include "compiler/nir/formats.h"

namespace aco::spirv {
namespace {

using enum spv::Op;
using nir::BaseType;
using spv::Decoration;

constexpr uint64_t ceiling = uint64_t{1} << 32;
/// It bounds every recursion over a type.
constexpr uint32_t max_depth = 255;

/// In the order of `spv::ImageFormat`.
constexpr std::string_view image_formats[] = {"none",
                                              "r32g32b32a32_float",
                                              "r16g16b16a16_float",
                                              "r32_float",
                                              "r8g8b8a8_unorm",
                                              "r8g8b8a8_snorm",
                                              "r32g32_float",
                                              "r16g16_float",
                                              "r11g11b10_float",
                                              "r16_float",
                                              "r16g16b16a16_unorm",
                                              "r10g10b10a2_unorm",
                                              "r16g16_unorm",
                                              "r8g8_unorm",
                                              "r16_unorm",
                                              "r8_unorm",
                                              "r16g16b16a16_snorm",
                                              "r16g16_snorm",
                                              "r8g8_snorm",
                                              "r16_snorm",
                                              "r8_snorm",
                                              "r32g32b32a32_sint",
                                              "r16g16b16a16_sint",
                                              "r8g8b8a8_sint",
                                              "r32_sint",
                                              "r32g32_sint",
                                              "r16g16_sint",
                                              "r8g8_sint",
                                              "r16_sint",
                                              "r8_sint",
                                              "r32g32b32a32_uint",
                                              "r16g16b16a16_uint",
                                              "r8g8b8a8_uint",
                                              "r32_uint",
                                              "r10g10b10a2_uint",
                                              "r32g32_uint",
                                              "r16g16_uint",
                                              "r8g8_uint",
                                              "r16_uint",
                                              "r8_uint",
                                              "r64_uint",
                                              "r64_sint"};

uint64_t aligned(uint64_t offset, uint32_t alignment) { return (offset + alignment - 1) / alignment * alignment; }

void declare_part(Type& type, Kind kind, BaseType base, uint32_t bits, uint32_t components = 1) {
  if (base != BaseType::Bool && (!std::has_single_bit(bits) || bits < (base == BaseType::Float ? 16 : 8) || bits > 64))
    refuse("numbers of {} bits are not supported", bits);

  type.kind = kind;
  type.scalar = {base, static_cast<uint8_t>(bits)};
  type.components = static_cast<uint8_t>(components);
  type.is_data = true;
  type.parts = 1;
  type.packed_alignment = type.component_bytes();
  type.packed_size = uint64_t{components} * type.component_bytes();
}

void declare_pointer(Type& type, spv::StorageClass storage) {
  type.kind = Kind::Pointer;
  type.storage = storage;
  if (storage == spv::StorageClass::PhysicalStorageBuffer) declare_part(type, Kind::Pointer, BaseType::Uint, 64);
  if (storage == spv::StorageClass::StorageBuffer) declare_part(type, Kind::Pointer, BaseType::Uint, 32, 5);
  if (storage == spv::StorageClass::Workgroup) declare_part(type, Kind::Pointer, BaseType::Uint, 32);
}

ImageTraits traits_of(const Instruction& image) {
  using enum nir::SamplerDim;
  constexpr nir::SamplerDim dims[] = {D1, D2, D3, Cube, Rect, Buffer, Subpass};
  if (image[3] >= std::size(dims) || image[8] >= std::size(image_formats))
    refuse("this kind of image is not supported");
  ImageTraits traits{dims[image[3]], image[5] != 0, image[7] == 2,
                     nir::find_format(image_formats[image[8]]).value_or(0)};
  if (image[6] != 0) traits.dim = traits.dim == Subpass ? SubpassMultisample : Multisample;
  return traits;
}

}  // namespace

const Type& Type::child(uint64_t index) const {
  if (index >= length) refuse("the type %{} has no element {}", id, index);
  return is(Kind::Struct) ? *members[index].type : *element;
}

uint64_t Type::first_part_of(uint32_t index) const {
  const Type& part = child(index);
  return is(Kind::Struct) ? members[index].first_part : index * part.parts;
}

const Type& Type::innermost() const { return is(Kind::Array) ? element->innermost() : *this; }

const Type& Types::operator[](uint32_t id) const {
  const auto found = types_.find(id);
  if (found == types_.end()) refuse("%{} is not a type", id);
  return found->second;
}

bool Types::declare(const Instruction& instruction, uint64_t array_length) {
  Type type;
  const auto operand = [&]() -> const Type& { return (*this)[instruction[2]]; };
  switch (instruction.opcode()) {
  case OpTypeVoid:
  case OpTypeFunction: break;
  case OpTypeBool: declare_part(type, Kind::Scalar, BaseType::Bool, 1); break;
  case OpTypeInt:
    declare_part(type, Kind::Scalar, instruction[3] ? BaseType::Int : BaseType::Uint, instruction[2]);
    break;
  case OpTypeFloat: declare_part(type, Kind::Scalar, BaseType::Float, instruction[2]); break;
  case OpTypeVector:
    if (!operand().is(Kind::Scalar) || instruction[3] < 2 || instruction[3] > 4) refuse("a vector has 2 to 4 scalars");
    declare_part(type, Kind::Vector, operand().scalar.base, operand().bits(), instruction[3]);
    type.element = &operand();
    type.length = type.components;
    break;
  case OpTypeMatrix: declare_sequence(type, Kind::Matrix, operand(), instruction[3]); break;
  case OpTypeArray:
    if (array_length > INT32_MAX) refuse("an array cannot have {} elements", static_cast<int64_t>(array_length));
    // Specialisation may empty an array that the shader then leaves alone.
    declare_sequence(type, Kind::Array, operand(), std::max<uint64_t>(array_length, 1));
    break;
  case OpTypeRuntimeArray: declare_sequence(type, Kind::Array, operand(), 0); break;
  case OpTypeStruct: declare_struct(type, instruction); break;
  case OpTypePointer: type.element = &(*this)[instruction[3]]; [[fallthrough]];
  case OpTypeForwardPointer: declare_pointer(type, instruction.as<spv::StorageClass>(2)); break;
  case OpTypeImage:
    type = {.kind = Kind::Image, .element = &operand(), .image = traits_of(instruction), .is_resource = true};
    break;
  case OpTypeSampler: type = {.kind = Kind::Sampler, .is_resource = true}; break;
  case OpTypeSampledImage:
    type = operand();
    type.kind = Kind::SampledImage;
    break;
  default: return false;
  }
  if (type.depth > max_depth) refuse("types nest more than {} deep", max_depth);
  type.id = instruction[1];
  type.stride = module_.decoration(type.id, Decoration::ArrayStride).value_or(0);
  types_[type.id] = std::move(type);
  return true;
}

void Types::declare_sequence(Type& type, Kind kind, const Type& element, uint64_t length) const {
  type.kind = kind;
  type.element = &element;
  type.length = static_cast<uint32_t>(length);
  type.is_data = element.is_data && length != 0;
  type.is_resource = element.is_resource;
  type.parts = std::min(length * element.parts, ceiling);
  type.packed_size = std::min(length * element.packed_size, ceiling);
  type.packed_alignment = element.packed_alignment;
  type.depth = element.depth + 1;
  type.weight = std::min(1 + length * element.weight, ceiling);
}

void Types::declare_struct(Type& type, const Instruction& instruction) const {
  const uint32_t id = instruction[1];
  type.kind = Kind::Struct;
  type.is_data = true;
  type.is_resource = module_.has(id, Decoration::Block) || module_.has(id, Decoration::BufferBlock);
  for (const uint32_t member_type : instruction.from(2)) {
    const Type& member = (*this)[member_type];
    const Subject subject(id, type.length++);
    const uint64_t offset = aligned(type.packed_size, member.packed_alignment);
    const MatrixLayout matrix{module_.decoration(subject, Decoration::MatrixStride).value_or(0),
                              module_.has(subject, Decoration::RowMajor)};
    type.members.push_back({&member, type.parts, offset, module_.decoration(subject, Decoration::Offset).value_or(0),
                            matrix, access_of(module_, subject)});
    type.is_data &= member.is_data;
    type.parts = std::min(type.parts + member.parts, ceiling);
    type.packed_size = std::min(offset + member.packed_size, ceiling);
    type.packed_alignment = std::max(type.packed_alignment, member.packed_alignment);
    type.depth = std::max(type.depth, member.depth + 1);
    type.weight = std::min(type.weight + member.weight, ceiling);
  }
  type.packed_size = aligned(type.packed_size, type.packed_alignment);
}

nir::AccessFlags access_of(const Module& module, Subject subject) {
  using nir::Access;
  constexpr std::pair<Decoration, Access> meanings[] = {
      {Decoration::Coherent, Access::Coherent},     {Decoration::Volatile, Access::Volatile},
      {Decoration::Restrict, Access::Restrict},     {Decoration::NonWritable, Access::ReadOnly},
      {Decoration::NonReadable, Access::WriteOnly},
  };
  nir::AccessFlags access;
  for (const auto& [decoration, flag] : meanings)
    access.set(flag, module.has(subject, decoration));
  return access;
}

}  // namespace aco::spirv
