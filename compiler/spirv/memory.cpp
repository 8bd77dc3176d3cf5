// Variables, access chains, loads and stores.
#include <bit>

#include "compiler/spirv/families.h"
#include "compiler/spirv/pointers.h"

namespace aco::spirv {
namespace {

using enum spv::Op;
using nir::Access;

/// Applies the memory operands at `position`, if there are any, and returns the position after them.
size_t read_memory_operands(const Instruction& instruction, size_t position, Pointer& pointer) {
  if (position >= instruction.size()) return position;
  using enum spv::MemoryAccessShift;
  const auto mask = Flags<spv::MemoryAccessShift, uint32_t>::from_bits(instruction[position++]);
  Origin& origin = pointer.origin;
  if (mask.has(Volatile)) origin.add(Access::Volatile);
  if (mask.has(Nontemporal)) origin.add(Access::NonTemporal);
  if (mask.has_any({MakePointerAvailable, MakePointerVisible, NonPrivatePointer})) origin.add(Access::Coherent);
  if (mask.has(Aligned) && origin.space == Space::Global) origin.stride = instruction[position];
  return position + std::popcount((mask & decltype(mask){Aligned, MakePointerAvailable, MakePointerVisible}).bits());
}

void translate_variable(Frame& frame, const Instruction& instruction) {
  const Value variable = frame.translation.declare_variable(instruction);
  frame.define(instruction, variable.parts, variable.origin);
  if (instruction.size() > 4) store(frame, pointer_from(frame, instruction.result()), frame.parts(instruction[4]));
}

/// Between the elements that a type of pointer steps over.
uint32_t stride_of(const Type& pointer) {
  return pointer.stride != 0 || !pointer.element ? pointer.stride : static_cast<uint32_t>(pointer.element->packed_size);
}

/// An offset or an address is the last component of a pointer.
void translate_comparison(Frame& frame, const Instruction& instruction) {
  Node& left = frame.node(instruction[3]);
  Node& right = frame.node(instruction[4]);
  if (instruction.is(OpPtrDiff)) {
    Node& bytes = frame.component(frame.compute(Op::isub, {left, right}), left.components - 1);
    Node& elements = frame.compute(Op::idiv, {bytes, stride_of(*frame.get(instruction[3]).type)});
    return frame.define(instruction, frame.resize(elements, frame.type_of(instruction).bits(), true));
  }
  Node& is_equal = frame.fold(Op::iand, frame.compute(Op::ieq, {left, right}));
  frame.define(instruction, instruction.is(OpPtrEqual) ? is_equal : frame.compute(Op::inot, {is_equal}));
}

/// SPIR-V reads every index as signed, but glslang passes GLSL's narrow unsigned ones as they are. A negative index
/// would be out of bounds, so no valid module can tell that these are extended with zeros.
Node& index_from(Frame& frame, uint32_t id) {
  Node& index = frame.node(id);
  if (index.bits >= 32 || frame.get(id).type->scalar.base != nir::BaseType::Uint) return index;
  const std::optional<uint64_t> constant = nir::constant_of(index);
  return constant ? frame.constant(*constant) : frame.resize(index, 32);
}

void translate_access_chain(Frame& frame, const Instruction& instruction, bool has_element) {
  Pointer pointer = pointer_from(frame, instruction[3]);
  if (has_element) {
    const Type& type = *frame.get(instruction[3]).type;
    if (!type.is_data) refuse("{} works only in buffers and shared memory", instruction.name());
    // The step may be negative, which an offset in shared memory must not be.
    if (pointer.origin.space == Space::Shared)
      pointer = {pointer.type, {.space = Space::Shared, .stride = 1}, nullptr, &pack(frame, pointer)};
    advance(frame, pointer, frame.node(instruction[4]), stride_of(type));
  }
  for (const uint32_t index : instruction.from(4 + has_element)) {
    if (frame.module.has(index, spv::Decoration::NonUniform)) pointer.origin.add(Access::NonUniform);
    pointer = step_into(frame, pointer, index_from(frame, index));
  }
  define_pointer(frame, instruction, pointer);
}

bool is_helper_query(const Frame& frame, const Origin& origin) {
  return origin.variable && origin.variable->is_interface() && origin.access().has(Access::Volatile) &&
         frame.module.decoration(origin.variable->id(), spv::Decoration::BuiltIn) ==
             static_cast<uint32_t>(spv::BuiltIn::HelperInvocation);
}

void translate_load(Frame& frame, const Instruction& instruction) {
  Pointer pointer = pointer_from(frame, instruction[3]);
  read_memory_operands(instruction, 4, pointer);
  if (is_helper_query(frame, pointer.origin))
    return frame.define(instruction, frame.emit(Op::is_helper_invocation, {}, 1, 1));
  if (pointer.origin.space != Space::Opaque || !pointer.type->is_resource || pointer.type->is(Kind::Array))
    return frame.define(instruction, load(frame, pointer));
  pointer.origin.sampler = pointer.origin.variable;
  frame.define(instruction, frame.translation.make_parts({pointer.root, pointer.root}), pointer.origin);
}

void translate_store(Frame& frame, const Instruction& instruction) {
  Pointer pointer = pointer_from(frame, instruction[1]);
  read_memory_operands(instruction, 3, pointer);
  store(frame, pointer, frame.parts(instruction[2]));
}

void translate_copy(Frame& frame, const Instruction& instruction) {
  Pointer target = pointer_from(frame, instruction[1]);
  Pointer source = pointer_from(frame, instruction[2]);
  const size_t second = read_memory_operands(instruction, 3, target);
  read_memory_operands(instruction, second < instruction.size() ? second : 3, source);
  store(frame, target, load(frame, source));
}

void translate_array_length(Frame& frame, const Instruction& instruction) {
  const Pointer block = pointer_from(frame, instruction[3]);
  const uint32_t stride = block.type->child(instruction[4]).stride;
  if (block.origin.space != Space::Storage || !block.type->is(Kind::Struct) || stride == 0)
    refuse("only an array in a storage buffer has a length to ask for");
  Node& bytes = frame.emit(Op::get_ssbo_size, {address_of(frame, block)[0]}, 32, 1);
  const uint32_t offset = block.type->members[instruction[4]].offset;
  frame.define(instruction,
               frame.compute(Op::udiv, {offset ? frame.compute(Op::usub_sat, {bytes, offset}) : bytes, stride}));
}

}  // namespace

bool translate_memory(Frame& frame, const Instruction& instruction) {
  switch (instruction.opcode()) {
  case OpVariable: translate_variable(frame, instruction); break;
  case OpAccessChain:
  case OpInBoundsAccessChain: translate_access_chain(frame, instruction, false); break;
  case OpPtrAccessChain:
  case OpInBoundsPtrAccessChain: translate_access_chain(frame, instruction, true); break;
  case OpPtrEqual:
  case OpPtrNotEqual:
  case OpPtrDiff: translate_comparison(frame, instruction); break;
  case OpLoad: translate_load(frame, instruction); break;
  case OpStore: translate_store(frame, instruction); break;
  case OpCopyMemory: translate_copy(frame, instruction); break;
  case OpArrayLength: translate_array_length(frame, instruction); break;
  default: return false;
  }
  return true;
}

}  // namespace aco::spirv
