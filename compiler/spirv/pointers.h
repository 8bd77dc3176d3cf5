// Pointers of all storage classes: where they lead, and what loads and stores through them become.
#pragma once

#include "compiler/spirv/frame.h"

namespace aco::spirv {

struct Pointer {
  /// Of what it points to.
  const Type* type = nullptr;
  Origin origin;
  /// With a variable, the element of its array of descriptors, or null. Without: a buffer address, a local variable's
  /// handle or a storage buffer's descriptor.
  Node* root = nullptr;
  /// The part of the offset that is not constant, or null.
  Node* offset = nullptr;
};

Pointer pointer_from(Frame& frame, uint32_t id);
/// To a local variable, as if it had the type.
Pointer pointer_to(Variable& variable, const Type& type);
void define_pointer(Frame& frame, const Instruction& instruction, const Pointer& pointer);

/// One that points into a storage buffer or shared memory, as a value that can be chosen and stored.
Node& pack(Frame& frame, const Pointer& pointer);

/// To a member, an element, a column or a component.
Pointer step_into(Frame& frame, Pointer pointer, Node& index);
/// `index` times `stride` bytes further.
void advance(Frame& frame, Pointer& pointer, Node& index, uint32_t stride);

std::span<Node* const> load(Frame& frame, const Pointer& pointer);
void store(Frame& frame, const Pointer& pointer, std::span<Node* const> parts);
/// Of one scalar or vector in a local variable.
Node& load_local(Frame& frame, Variable& variable, unsigned bits, unsigned components, uint32_t offset = 0);
void store_local(Frame& frame, Variable& variable, Node& value, uint32_t offset = 0);

/// The sources that say where an access goes. In shared memory, `shared_base` is to be added.
std::vector<nir::Source> address_of(Frame& frame, const Pointer& pointer);
uint32_t shared_base(Frame& frame, const Pointer& pointer);
/// `element` may be null.
Node& load_descriptor(Frame& frame, const Variable* variable, Node* element, nir::DescriptorType type,
                      nir::AccessFlags access);
/// What an access with these flags carries in NIR.
nir::AccessFlags access_for(nir::AccessFlags flags, bool is_load);

}  // namespace aco::spirv
