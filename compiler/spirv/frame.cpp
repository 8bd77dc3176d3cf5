#include "compiler/spirv/frame.h"

#include <algorithm>
#include <bit>
#include <cctype>

#include "compiler/spirv/pointers.h"
#include "compiler/support/arithmetic.h"

namespace aco::spirv {
namespace {

using spv::StorageClass;

/// In instructions and parts of values. Real shaders stay far below it.
constexpr uint64_t max_work = 1 << 22;
constexpr uint64_t max_parts = 1 << 16;
constexpr uint64_t max_variable_bytes = 1 << 20;
constexpr uint64_t max_interface_bytes = 1024;

Space space_of(const Module& module, StorageClass storage, const Type& type) {
  switch (storage) {
  case StorageClass::Function:
  case StorageClass::Private:
  case StorageClass::Input:
  case StorageClass::Output: return Space::Local;
  case StorageClass::Workgroup: return Space::Shared;
  case StorageClass::Uniform:
    return module.has(type.innermost().id, spv::Decoration::BufferBlock) ? Space::Storage : Space::Uniform;
  case StorageClass::StorageBuffer: return Space::Storage;
  case StorageClass::PushConstant: return Space::PushConstant;
  case StorageClass::UniformConstant: return Space::Opaque;
  default: refuse("variables of the storage class {} are not supported", static_cast<unsigned>(storage));
  }
}

/// Up to the end of the last component, in a block's layout.
uint64_t laid_out_size(Translation& translation, const Type& type, MatrixLayout matrix = {}) {
  translation.spend(1);
  if (type.is_part()) return type.packed_size;
  if (type.length == 0) return 0;
  if (type.is(Kind::Matrix))
    return uint64_t{matrix.stride} * (matrix.is_row_major ? type.element->length : type.length);
  uint64_t size = 0;
  if (type.is(Kind::Array))
    size = uint64_t{type.stride} * (type.length - 1) + laid_out_size(translation, *type.element, matrix);
  for (const Member& member : type.members)
    size = std::max(size, member.offset + laid_out_size(translation, *member.type, member.matrix));
  return std::min<uint64_t>(size, UINT32_MAX);
}

}  // namespace

void Translation::spend(uint64_t work) {
  work_ += work;
  if (work_ > max_work) refuse("the shader is too large: it takes more than {} steps to translate", max_work);
}

std::span<Node*> Translation::make_parts(uint64_t count) {
  if (count > max_parts) refuse("a value may have at most {} scalars and vectors", max_parts);
  spend(count);
  return arena_.make_array<Node*>(count);
}

std::span<Node* const> Translation::make_parts(std::initializer_list<Node*> parts) {
  const std::span<Node*> room = make_parts(parts.size());
  std::ranges::copy(parts, room.begin());
  return room;
}

uint64_t Translation::constant(uint32_t id) const {
  const auto found = globals.find(id);
  if (found == globals.end() || !found->second.is_data() || !found->second.type->is_part())
    refuse("%{} must be a constant", id);
  return nir::constant_of(*found->second.parts[0]).value_or(0);
}

Value Translation::declare_variable(const Instruction& declaration) {
  const Type& pointer = types[declaration.type()];
  if (!pointer.is(Kind::Pointer) || !pointer.element) refuse("a variable's type must be a pointer");
  const Type& type = *pointer.element;
  const Space space = space_of(module, pointer.storage, type);
  const bool is_block = space == Space::PushConstant || (space == Space::Shared && type.is_resource);
  const uint64_t bytes = is_block ? laid_out_size(*this, type) : type.packed_size;
  Variable& variable = variables.emplace_back(Variable{&declaration, &type, pointer.storage, space,
                                                       static_cast<uint32_t>(std::min<uint64_t>(bytes, UINT32_MAX)),
                                                       identifier_from(module.name_of(declaration.result()))});
  Origin origin{space, &variable};
  origin.add(access_of(module, declaration.result()));
  return {&pointer, make_parts({nullptr, nullptr}), origin};
}

Variable& Translation::add_local(uint64_t bytes, std::string name) {
  return variables.emplace_back(
      Variable{.bytes = static_cast<uint32_t>(std::min<uint64_t>(bytes, UINT32_MAX)), .name = std::move(name)});
}

uint32_t Translation::place_of(Variable& variable) {
  if (variable.place) return *variable.place;
  const uint64_t limit = variable.is_interface() ? max_interface_bytes : max_variable_bytes;
  if (variable.bytes > limit) refuse("the variable '{}' has more than {} bytes", variable.name, limit);
  if (variable.space == Space::Local) {
    if (variable.is_interface()) variable.touched.resize(variable.bytes);
    return variable.place.emplace(local_count_++);
  }
  if (variable.type->is_resource && variable.type->is(Kind::Array) && variable.type->stride == 0)
    refuse("the array of shared blocks '{}' has no stride; put the array inside one block", variable.name);
  // Shared blocks all alias. Other variables are aligned for the widest access that can cover them evenly.
  uint32_t& used = program.info.lds_bytes;
  variable.place = variable.type->is_resource ? 0 : round_up(used, 1U << std::countr_zero(variable.bytes | 16));
  used = std::max(used, *variable.place + variable.bytes);
  if (used > max_variable_bytes) refuse("the shared variables have more than {} bytes", max_variable_bytes);
  return *variable.place;
}

void Frame::start(const Instruction& instruction) {
  translation.current = &instruction;
  translation.spend(1 + shader().id_count() - paid_for_);
  paid_for_ = shader().id_count();
  set_line(instruction.line);
  set_exact(false);
}

Value Frame::get(uint32_t id) {
  if (const auto found = values_.find(id); found != values_.end()) return found->second;
  const auto found = translation.globals.find(id);
  if (found == translation.globals.end()) refuse("%{} has no value here", id);
  Value value = found->second;
  if (!value.is_data()) return value;
  const std::span<Node*> copies = translation.make_parts(value.parts.size());
  for (size_t i = 0; i < copies.size(); ++i) {
    const Node& original = *value.parts[i];
    copies[i] = &emit(original.op, {}, original.bits, original.components);
    std::ranges::copy(original.data, copies[i]->data.begin());
  }
  value.parts = copies;
  return value;
}

std::span<Node* const> Frame::parts(uint32_t id) {
  const Value value = get(id);
  if (!value.type->is_data) refuse("%{} is an image, a sampler or a logical pointer, which cannot be used here", id);
  return value.is_data() ? value.parts : translation.make_parts({&pack(*this, pointer_from(*this, id))});
}

Node& Frame::node(uint32_t id) {
  const std::span<Node* const> all = parts(id);
  if (all.size() != 1) refuse("%{} must be a scalar or a vector", id);
  return *all[0];
}

void Frame::define(const Instruction& instruction, std::span<Node* const> parts, const Origin& origin) {
  const Type& type = type_of(instruction);
  Value value{&type, parts, origin};
  if (value.is_data()) {
    translation.spend(type.weight);
    bool fits = parts.size() == type.parts;
    size_t next = 0;
    if (fits)
      for_each_part(type, [&](const Type& part) {
        const Node* node = parts[next++];
        fits &= node && node->bits == part.bits() && node->components == part.components;
      });
    if (!fits) refuse("the operands of {} do not fit its type", instruction.name());

  } else if (origin.space == Space::Global) {
    refuse("{} cannot give an image, a sampler or a logical pointer", instruction.name());
  }

  if (module.has(instruction.result(), spv::Decoration::NonUniform)) value.origin.add(nir::Access::NonUniform);
  values_[instruction.result()] = value;
  if (value.is_data() && type.is_part()) name(*parts[0], identifier_from(module.name_of(instruction.result())));
}

std::span<Node*> Frame::make_parts(const Type& type) {
  if (!type.is_data)
    refuse("images, samplers, logical pointers and runtime arrays cannot be kept in variables or composites");
  const std::span<Node*> parts = translation.make_parts(type.parts);
  translation.spend(type.weight);
  return parts;
}

void Frame::name(const Node& node, std::string_view name) {
  if (name.empty() || !shader().name_of(node).empty()) return;
  std::string unique(name);
  for (unsigned& count = name_counts_[unique]; name_counts_[unique] != 0;)
    unique = fmt::format("{}_{}", name, ++count);
  name_counts_[unique] = 1;
  shader().set_name(node, unique);
}

Node& Frame::handle_of(Variable& variable) {
  Node*& handle = handles_[&variable];
  if (handle) return *handle;
  handle = &Builder(shader(), top_).emit(Op::variable, {}, 32, 1);
  handle->set(Index::base, translation.place_of(variable)).set(Index::range, variable.bytes);
  name(*handle, variable.name);
  return *handle;
}

void Frame::finish() {
  std::vector<Node*>& body = shader().body;
  body.insert(body.begin(), top_.begin(), top_.end());
  uint32_t number = 0;
  for (Node* node : body)
    if (node->has_result()) node->number = number++;
}

Node& Frame::slice(Node& vector, unsigned first, unsigned count) {
  if (count == 0 || first + count > vector.components) refuse("an operand has too few components");
  return count == vector.components ? vector : alu(Op::mov, {{vector, nir::Swizzle::from(first)}}, count);
}

Node& Frame::gather(std::span<Node* const> scalars) {
  if (scalars.empty() || scalars.size() > 4) refuse("a vector cannot have {} components", scalars.size());
  if (scalars.size() == 1) return *scalars[0];
  std::vector<nir::Source> sources;
  for (Node* scalar : scalars)
    sources.emplace_back(*scalar);
  return vector(sources);
}

Node& Frame::fold(Op op, Node& vector) {
  Node* result = &component(vector, 0);
  for (unsigned i = 1; i < vector.components; ++i)
    result = &compute(op, {*result, nir::Source(vector).component(i)});
  return *result;
}

Node& Frame::resize(Node& integer, unsigned bits, bool is_signed) {
  return integer.bits == bits ? integer : compute(sized(is_signed ? Op::i2i8 : Op::u2u8, bits), {integer});
}

Node& Frame::bitcast(Node& vector, unsigned bits) {
  if (vector.bits == bits) return vector;
  if (std::min<unsigned>(bits, vector.bits) < 8 || vector.bytes() * 8 % bits != 0)
    refuse("the sizes of a bitcast differ");
  std::vector<Node*> pieces;
  pieces.reserve(vector.components);
  for (unsigned i = 0; i < vector.components; ++i)
    pieces.push_back(&component(vector, i));
  while (pieces[0]->bits > bits) {
    std::vector<Node*> halves;
    for (Node* piece : pieces) {
      const bool is_wide = piece->bits == 64;
      if (piece->bits == 16)
        halves.insert(halves.end(), {&resize(*piece, 8), &resize(compute(Op::ushr, {*piece, 8}), 8)});
      else
        halves.insert(halves.end(),
                      {&compute(is_wide ? Op::unpack_64_2x32_split_x : Op::unpack_32_2x16_split_x, {*piece}),
                       &compute(is_wide ? Op::unpack_64_2x32_split_y : Op::unpack_32_2x16_split_y, {*piece})});
    }
    pieces = std::move(halves);
  }
  while (pieces[0]->bits < bits) {
    std::vector<Node*> pairs;
    for (size_t i = 0; i < pieces.size(); i += 2) {
      Node& low = *pieces[i];
      Node& high = *pieces[i + 1];
      pairs.push_back(low.bits == 8
                          ? &compute(Op::ior, {resize(low, 16), compute(Op::ishl, {resize(high, 16), 8})})
                          : &compute(low.bits == 32 ? Op::pack_64_2x32_split : Op::pack_32_2x16_split, {low, high}));
    }
    pieces = std::move(pairs);
  }
  return gather(pieces);
}

std::string identifier_from(std::string_view name) {
  constexpr size_t max_length = 64;
  std::string text(name.substr(0, std::min(name.find('('), max_length)));
  std::ranges::replace_if(text, [](unsigned char c) { return c > 127 || !std::isalnum(c); }, '_');
  return text.erase(0, text.find_first_not_of("_0123456789"));
}

Op sized(Op first, unsigned bits, unsigned first_bits) {
  if (bits < first_bits) refuse("a conversion cannot give {} bits", bits);
  return static_cast<Op>(static_cast<int>(first) + std::countr_zero(bits / first_bits));
}

}  // namespace aco::spirv
