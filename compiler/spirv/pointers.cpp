#include "compiler/spirv/pointers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "compiler/support/arithmetic.h"

namespace aco::spirv {
namespace {

using nir::Access;
using nir::AccessFlags;

/// No access needs more.
constexpr uint32_t max_alignment = 16;

/// Whether decorations give the layout.
bool is_laid_out(const Origin& origin) {
  return origin.space == Space::Shared ? origin.variable && origin.variable->type->is_resource
                                       : origin.space != Space::Local;
}

bool is_descriptor_array(const Pointer& pointer) {
  const Space space = pointer.origin.space;
  return pointer.origin.variable && pointer.type->is(Kind::Array) && pointer.type->is_resource &&
         (space == Space::Uniform || space == Space::Storage || space == Space::Opaque);
}

/// Makes it point to the first element, and returns the distance to the next.
uint32_t enter_sequence(Pointer& pointer) {
  const Type& type = *pointer.type;
  Origin& origin = pointer.origin;
  if (!type.is(Kind::Vector) && !type.is(Kind::Matrix) && !type.is(Kind::Array))
    refuse("an index goes into what is no composite");
  pointer.type = type.element;
  if (!is_laid_out(origin)) return static_cast<uint32_t>(type.element->packed_size);
  if (type.is(Kind::Array)) return type.stride;
  if (type.is(Kind::Vector)) return origin.component_stride ? origin.component_stride : type.component_bytes();
  if (!origin.matrix.is_row_major) return origin.matrix.stride;
  origin.component_stride = origin.matrix.stride;
  return type.element->component_bytes();
}

Pointer child_of(Pointer pointer, int64_t index) {
  const Type& type = *pointer.type;
  Origin& origin = pointer.origin;
  if (type.is(Kind::Struct)) {
    pointer.type = &type.child(index);
    const Member& member = type.members[index];
    origin.offset += is_laid_out(origin) ? member.offset : member.packed_offset;
    origin.matrix = member.matrix;
    origin.add(member.access);
    return pointer;
  }
  // An index out of bounds is undefined, but must not reach another variable.
  if (!is_laid_out(origin) && static_cast<uint64_t>(index) >= type.length) index = 0;
  const uint64_t stride = enter_sequence(pointer);
  origin.offset += stride * static_cast<uint64_t>(index);
  return pointer;
}

template <typename Visitor>
void for_each_leaf(Frame& frame, const Pointer& pointer, Visitor&& visit) {
  frame.translation.spend(1);
  if (pointer.type->is_part()) return visit(pointer);
  for (uint32_t index = 0; index < pointer.type->length; ++index)
    for_each_leaf(frame, child_of(pointer, index), visit);
}

Node& sum(Frame& frame, Node* value, uint64_t constant) {
  if (!value) return frame.constant(constant);
  return constant == 0 ? *value : frame.compute(Op::iadd, {*value, constant});
}

/// Sets the indices that all loads and stores have in common.
Node& describe(Frame& frame, Node& access, const Pointer& pointer) {
  const Origin& origin = pointer.origin;
  auto offset = static_cast<uint32_t>(origin.offset);
  if (access.has(Index::wrmask)) access.set(Index::wrmask, static_cast<uint32_t>(low_bits(pointer.type->components)));
  if (origin.space == Space::Local) {
    const uint64_t range = pointer.offset ? origin.reach + origin.stride : 0;
    return access.set(Index::base, offset)
        .set(Index::stride, origin.stride)
        .set(Index::range, static_cast<uint32_t>(range));
  }
  if (origin.space == Space::Shared) {
    offset = shared_base(frame, pointer);
    access.set(Index::base, offset);
  }
  if (access.has(Index::range))
    access.set(Index::range, origin.space == Space::PushConstant ? origin.variable->bytes : UINT32_MAX);
  if (access.has(Index::access)) access.set(Index::access, access_for(origin.access(), access.has_result()));
  const uint32_t known = origin.space == Space::Global && origin.stride == 0 ? 1 : origin.stride;
  const uint32_t alignment = std::max(1U << std::countr_zero(known | max_alignment), pointer.type->component_bytes());
  return access.set(Index::align_mul, alignment).set(Index::align_offset, offset % alignment);
}

/// Notes which bytes of an input are read, or of an output written.
void touch(const Pointer& pointer, spv::StorageClass storage) {
  Variable* variable = pointer.origin.variable;
  if (!variable || variable->storage != storage) return;
  const uint64_t end =
      std::min<uint64_t>(pointer.origin.offset + pointer.origin.reach + pointer.type->packed_size, variable->bytes);
  for (uint64_t byte = pointer.origin.offset; byte < end; ++byte)
    variable->touched[byte] = true;
}

bool is_scattered(const Pointer& pointer) {
  return pointer.type->is(Kind::Vector) && pointer.origin.component_stride != 0;
}

Node& load_part(Frame& frame, const Pointer& pointer) {
  const Type& type = *pointer.type;
  if (is_scattered(pointer)) {
    std::vector<Node*> components;
    components.reserve(type.components);
    for (unsigned i = 0; i < type.components; ++i)
      components.push_back(&load_part(frame, child_of(pointer, i)));
    return frame.gather(components);
  }
  constexpr Op loads[] = {Op::load_local, Op::load_shared,        Op::load_ubo,
                          Op::load_ssbo,  Op::load_push_constant, Op::load_global};
  const Space space = pointer.origin.space;
  const std::vector<nir::Source> address = address_of(frame, pointer);
  const bool is_widened = type.bits() == 1 && space != Space::Local;
  Node& value = describe(
      frame, frame.emit(loads[static_cast<size_t>(space)], address, is_widened ? 32 : type.bits(), type.components),
      pointer);
  touch(pointer, spv::StorageClass::Input);
  return is_widened ? frame.compute(Op::ine, {value, 0}) : value;
}

void require_one_buffer(const Origin& origin) {
  if (origin.access().has(Access::NonUniform)) refuse("a pointer that is chosen or stored cannot be NonUniform");
}

Op store_for(Space space) {
  switch (space) {
  case Space::Local: return Op::store_local;
  case Space::Shared: return Op::store_shared;
  case Space::Storage: return Op::store_ssbo;
  case Space::Global: return Op::store_global;
  default: refuse("uniforms and push constants cannot be written");
  }
}

void store_part(Frame& frame, const Pointer& pointer, Node& value) {
  if (value.components != pointer.type->components || value.bits != pointer.type->bits())
    refuse("a value does not fit where it is stored");
  if (is_scattered(pointer)) {
    for (unsigned i = 0; i < value.components; ++i)
      store_part(frame, child_of(pointer, i), frame.component(value, i));
    return;
  }
  const Space space = pointer.origin.space;
  std::vector<nir::Source> sources = address_of(frame, pointer);
  sources.insert(sources.begin(), value.bits == 1 && space != Space::Local ? frame.compute(Op::b2i32, {value}) : value);
  describe(frame, frame.emit(store_for(space), sources), pointer);
  touch(pointer, spv::StorageClass::Output);
}

}  // namespace

Pointer pointer_from(Frame& frame, uint32_t id) {
  const Value value = frame.get(id);
  if (!value.type->is(Kind::Pointer) || !value.type->element) refuse("%{} must be a pointer", id);
  const Type* type = value.type->element;
  if (!value.is_data()) return {type, value.origin, value.parts[0], value.parts[1]};
  Node& packed = *value.parts[0];
  if (packed.bits == 64) return {type, value.origin, &packed};
  if (packed.components == 1) return {type, {.space = Space::Shared, .stride = 1}, nullptr, &packed};
  require_one_buffer(value.origin);
  // Its buffer is not known, and may be a coherent one.
  const Origin origin{.space = Space::Storage, .stride = 1, .access_bits = AccessFlags(Access::Coherent).bits()};
  return {type, origin, &frame.slice(packed, 0, 4), &frame.component(packed, 4)};
}

Node& pack(Frame& frame, const Pointer& pointer) {
  if (pointer.origin.space == Space::Shared && !is_laid_out(pointer.origin))
    return sum(frame, pointer.offset, shared_base(frame, pointer));
  if (pointer.origin.space != Space::Storage || is_descriptor_array(pointer))
    refuse("a pointer to an array of buffers or into a shared block cannot be chosen or stored");
  require_one_buffer(pointer.origin);
  const std::vector<nir::Source> address = address_of(frame, pointer);
  const nir::Source buffer = address[0];
  return frame.vector(
      std::array{buffer.component(0), buffer.component(1), buffer.component(2), buffer.component(3), address[1]});
}

Pointer pointer_to(Variable& variable, const Type& type) { return {&type, {Space::Local, &variable}}; }

void define_pointer(Frame& frame, const Instruction& instruction, const Pointer& pointer) {
  Origin origin = pointer.origin;
  if (origin.space != Space::Global)
    return frame.define(instruction, frame.translation.make_parts({pointer.root, pointer.offset}), origin);
  Node& address = sum(frame, pointer.root, std::exchange(origin.offset, 0));
  frame.define(instruction, frame.translation.make_parts({&address}), origin);
}

Pointer step_into(Frame& frame, Pointer pointer, Node& index) {
  const Type& type = *pointer.type;
  if (is_descriptor_array(pointer)) {
    Node& element = frame.resize(index, 32);
    pointer.root = pointer.root
                       ? &frame.compute(Op::iadd, {frame.compute(Op::imul, {*pointer.root, type.length}), element})
                       : &element;
    pointer.type = type.element;
    return pointer;
  }
  if (const std::optional<uint64_t> constant = nir::constant_of(index))
    return child_of(pointer, static_cast<int64_t>(index.bits == 64 || pointer.origin.space == Space::Global
                                                      ? sign_extend(*constant, index.bits)
                                                      : *constant));
  const uint32_t stride = enter_sequence(pointer);
  pointer.origin.reach += uint64_t{stride} * (std::max(type.length, 1U) - 1);
  advance(frame, pointer, index, stride);
  return pointer;
}

void advance(Frame& frame, Pointer& pointer, Node& index, uint32_t stride) {
  const bool is_address = pointer.origin.space == Space::Global;
  Node& distance = frame.compute(Op::imul, {frame.resize(index, is_address ? 64 : 32, true), stride});
  Node*& base = is_address ? pointer.root : pointer.offset;
  base = base ? &frame.compute(Op::iadd, {*base, distance}) : &distance;
  if (!is_address) pointer.origin.stride = std::gcd(pointer.origin.stride, stride);
}

std::span<Node* const> load(Frame& frame, const Pointer& pointer) {
  const std::span<Node*> parts = frame.make_parts(*pointer.type);
  size_t next = 0;
  for_each_leaf(frame, pointer, [&](const Pointer& leaf) { parts[next++] = &load_part(frame, leaf); });
  return parts;
}

void store(Frame& frame, const Pointer& pointer, std::span<Node* const> parts) {
  if (!pointer.type->is_data || parts.size() != pointer.type->parts) refuse("a value does not fit where it is stored");
  size_t next = 0;
  for_each_leaf(frame, pointer, [&](const Pointer& leaf) { store_part(frame, leaf, *parts[next++]); });
}

Node& load_local(Frame& frame, Variable& variable, unsigned bits, unsigned components, uint32_t offset) {
  return frame.emit(Op::load_local, {frame.handle_of(variable), frame.constant(0)}, bits, components)
      .set(Index::base, offset);
}

void store_local(Frame& frame, Variable& variable, Node& value, uint32_t offset) {
  frame.emit(Op::store_local, {value, frame.handle_of(variable), frame.constant(0)})
      .set(Index::base, offset)
      .set(Index::wrmask, static_cast<uint32_t>(low_bits(value.components)));
}

std::vector<nir::Source> address_of(Frame& frame, const Pointer& pointer) {
  const Origin& origin = pointer.origin;
  switch (origin.space) {
  case Space::Local:
    return {origin.variable ? frame.handle_of(*origin.variable) : *pointer.root, sum(frame, pointer.offset, 0)};
  case Space::Shared: return {sum(frame, pointer.offset, 0)};
  case Space::PushConstant: return {sum(frame, pointer.offset, origin.offset)};
  case Space::Global: return {sum(frame, pointer.root, origin.offset)};
  case Space::Opaque: refuse("a uniform that is no image or sampler must be in a block");
  default: break;
  }
  if (!origin.variable) return {*pointer.root, sum(frame, pointer.offset, origin.offset)};
  const auto type = origin.space == Space::Uniform ? nir::DescriptorType::Ubo : nir::DescriptorType::Ssbo;
  return {load_descriptor(frame, origin.variable, pointer.root, type, origin.access()),
          sum(frame, pointer.offset, origin.offset)};
}

uint32_t shared_base(Frame& frame, const Pointer& pointer) {
  Variable* variable = pointer.origin.variable;
  return (variable ? frame.translation.place_of(*variable) : 0) + static_cast<uint32_t>(pointer.origin.offset);
}

Node& load_descriptor(Frame& frame, const Variable* variable, Node* element, nir::DescriptorType type,
                      AccessFlags access) {
  if (!variable) refuse("an image or a sampler is missing");
  uint64_t length = variable->type->is(Kind::Array);
  for (const Type* array = variable->type; array->is(Kind::Array); array = array->element)
    length = array->length == 0 ? UINT32_MAX : std::min<uint64_t>(length * array->length, UINT32_MAX);
  const bool is_image = type == nir::DescriptorType::Texture || type == nir::DescriptorType::Image;
  const bool may_differ = element && !nir::constant_of(*element);
  return frame.emit(Op::load_descriptor, {sum(frame, element, 0)}, 32, is_image ? 8 : 4)
      .set(Index::desc_set, frame.module.decoration(variable->id(), spv::Decoration::DescriptorSet).value_or(0))
      .set(Index::binding, frame.module.decoration(variable->id(), spv::Decoration::Binding).value_or(0))
      .set(Index::desc_type, type)
      .set(Index::range, static_cast<uint32_t>(length))
      .set(Index::access, may_differ ? access & Access::NonUniform : AccessFlags());
}

AccessFlags access_for(AccessFlags flags, bool is_load) {
  if (flags.has(Access::Volatile)) flags.set(Access::Coherent);
  flags.set(Access::Reorderable, is_load && flags.has(Access::ReadOnly) && !flags.has(Access::Coherent));
  return flags.without(Access::NonUniform);
}

}  // namespace aco::spirv
