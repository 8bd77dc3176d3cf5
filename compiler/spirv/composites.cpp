// Building vectors, matrices, arrays and structs, and taking them apart.
#include <algorithm>

#include "compiler/spirv/families.h"

namespace aco::spirv {
namespace {

using enum spv::Op;
using nir::Source;

/// Where literal indices lead in a value.
struct Selection {
  size_t first = 0;
  size_t count = 0;
  std::optional<unsigned> component;
};

Selection select(const Type& whole, std::span<const uint32_t> indices) {
  if (!whole.is_data || whole.is(Kind::Pointer)) refuse("a composite must hold nothing but data");
  Selection selection;
  const Type* type = &whole;
  for (const uint32_t index : indices) {
    if (type->is(Kind::Vector))
      selection.component = index;
    else
      selection.first += type->first_part_of(index);
    type = &type->child(index);
  }
  selection.count = type->parts;
  return selection;
}

void append_components(std::vector<Source>& list, Node& vector) {
  for (unsigned i = 0; i < vector.components; ++i)
    list.push_back(Source(vector).component(i));
}

void define_vector(Frame& frame, const Instruction& instruction, std::span<const Source> components) {
  if (components.empty() || components.size() != frame.type_of(instruction).components)
    refuse("the operands of {} do not fit its type", instruction.name());
  frame.define(instruction, frame.vector(components));
}

void translate_construct(Frame& frame, const Instruction& instruction) {
  const Type& type = frame.type_of(instruction);
  if (type.is(Kind::Vector)) {
    std::vector<Source> components;
    for (const uint32_t id : instruction.from(3))
      append_components(components, frame.node(id));
    return define_vector(frame, instruction, components);
  }
  const std::span<Node*> parts = frame.make_parts(type);
  size_t next = 0;
  for (const uint32_t id : instruction.from(3)) {
    const std::span<Node* const> more = frame.parts(id);
    if (more.size() > parts.size() - next) refuse("the operands of {} do not fit its type", instruction.name());
    std::ranges::copy(more, parts.subspan(next).begin());
    next += more.size();
  }
  frame.define(instruction, parts);
}

void translate_extract(Frame& frame, const Instruction& instruction) {
  const Value whole = frame.get(instruction[3]);
  const Selection selection = select(*whole.type, instruction.from(4));
  if (selection.component)
    return frame.define(instruction, frame.component(*whole.parts[selection.first], *selection.component));
  frame.define(instruction, whole.parts.subspan(selection.first, selection.count));
}

void translate_insert(Frame& frame, const Instruction& instruction) {
  const std::span<Node* const> object = frame.parts(instruction[3]);
  const Value whole = frame.get(instruction[4]);
  const Selection selection = select(*whole.type, instruction.from(5));
  if (object.size() != selection.count) refuse("the operands of {} do not fit its type", instruction.name());
  const std::span<Node*> parts = frame.make_parts(*whole.type);
  std::ranges::copy(whole.parts, parts.begin());
  if (selection.component) {
    std::vector<Source> components;
    append_components(components, *parts[selection.first]);
    components[*selection.component] = *object[0];
    parts[selection.first] = &frame.vector(components);
  } else {
    std::ranges::copy(object, parts.subspan(selection.first).begin());
  }
  frame.define(instruction, parts);
}

void translate_shuffle(Frame& frame, const Instruction& instruction) {
  std::vector<Source> both;
  append_components(both, frame.node(instruction[3]));
  append_components(both, frame.node(instruction[4]));
  std::vector<Source> components;
  for (const uint32_t index : instruction.from(5))
    components.push_back(index < both.size() ? both[index] : Source(frame.undefined(both[0]->bits)));
  define_vector(frame, instruction, components);
}

void translate_dynamic_extract(Frame& frame, const Instruction& instruction) {
  Node& vector = frame.node(instruction[3]);
  Node& index = frame.node(instruction[4]);
  Node* result = &frame.component(vector, 0);
  for (unsigned i = 1; i < vector.components; ++i)
    result = &frame.compute(Op::bcsel, {frame.compute(Op::ieq, {index, i}), Source(vector).component(i), *result});
  frame.define(instruction, *result);
}

void translate_dynamic_insert(Frame& frame, const Instruction& instruction) {
  Node& vector = frame.node(instruction[3]);
  Node& scalar = frame.node(instruction[4]);
  Node& index = frame.node(instruction[5]);
  std::vector<Node*> components(vector.components);
  for (unsigned i = 0; i < vector.components; ++i)
    components[i] =
        &frame.compute(Op::bcsel, {frame.compute(Op::ieq, {index, i}), scalar, Source(vector).component(i)});
  frame.define(instruction, frame.gather(components));
}

void translate_select(Frame& frame, const Instruction& instruction) {
  Node& condition = frame.node(instruction[3]);
  const std::span<Node* const> chosen = frame.parts(instruction[4]);
  const std::span<Node* const> other = frame.parts(instruction[5]);
  const std::span<Node*> parts = frame.translation.make_parts(std::min(chosen.size(), other.size()));
  for (size_t i = 0; i < parts.size(); ++i)
    parts[i] = &frame.compute(Op::bcsel, {condition, *chosen[i], *other[i]});
  frame.define(instruction, parts);
}

void translate_undefined(Frame& frame, const Instruction& instruction) {
  const Type& type = frame.type_of(instruction);
  const std::span<Node*> parts = frame.make_parts(type);
  const Op op = instruction.is(OpUndef) ? Op::undefined : Op::load_const;
  size_t next = 0;
  for_each_part(type, [&](const Type& part) { parts[next++] = &frame.emit(op, {}, part.bits(), part.components); });
  frame.define(instruction, parts);
}

}  // namespace

bool translate_composites(Frame& frame, const Instruction& instruction) {
  switch (instruction.opcode()) {
  case OpConstantComposite:
  case OpSpecConstantComposite:
  case OpCompositeConstruct: translate_construct(frame, instruction); break;
  case OpCompositeExtract: translate_extract(frame, instruction); break;
  case OpCompositeInsert: translate_insert(frame, instruction); break;
  case OpVectorShuffle: translate_shuffle(frame, instruction); break;
  case OpVectorExtractDynamic: translate_dynamic_extract(frame, instruction); break;
  case OpVectorInsertDynamic: translate_dynamic_insert(frame, instruction); break;
  case OpSelect: translate_select(frame, instruction); break;
  case OpConstantNull:
  case OpUndef: translate_undefined(frame, instruction); break;
  case OpCopyObject:
  case OpCopyLogical:
  case OpExpectKHR: {
    const Value value = frame.get(instruction[3]);
    frame.define(instruction, value.parts, value.origin);
    break;
  }
  case OpAssumeTrueKHR: break;
  default: return false;
  }
  return true;
}

}  // namespace aco::spirv
