// nir-read-only: marks the loads of buffers and images that the shader cannot write as `readonly|reorderable`.
//
// Such a load may be merged, moved past stores and barriers, and done by the scalar unit. Any two buffers and images
// may be the same memory, so one write anywhere keeps all loads as they are, but those of `restrict` bindings that
// have no write of their own.
#include <algorithm>

#include "compiler/nir/opt/effects.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/sources.h"

namespace aco::nir {
namespace {

bool writes_outside_workgroup(const Instruction& instruction) {
  switch (instruction.op) {
  case Op::barrier:
  case Op::store_local:
  case Op::store_scratch:
  case Op::store_shared:
  case Op::store_shared2_amd:
  case Op::shared_atomic:
  case Op::shared_atomic_swap: return false;
  default:
    const Family family = instruction.family();
    return instruction.has(Property::Acts) &&
           (family == Family::Memory || family == Family::Image || family == Family::Portable);
  }
}

/// The set and the binding that an access goes through, if they are known.
std::optional<uint64_t> binding_of(const Instruction& access) {
  const size_t position = access.is(Op::store_ssbo) ? 1 : 0;
  if (!is_descriptor(access, position)) return std::nullopt;
  const Instruction& descriptor = *access.sources[position];
  if (!descriptor.is(Op::load_descriptor)) return std::nullopt;
  return uint64_t{descriptor.get(Index::desc_set)} << 32 | descriptor.get(Index::binding);
}

bool is_plain_load(const Instruction& load) {
  return (load.is(Op::load_ssbo) || load.is(Op::load_global) || load.is(Op::bindless_image_load)) &&
         !access_of(load).has_any({Access::Reorderable, Access::Coherent, Access::Volatile});
}

}  // namespace

void mark_read_only_loads(Transform& transform) {
  const std::vector<Instruction*>& body = transform.shader.body;
  ArenaVector<uint64_t> written(transform.scratch());
  for (const Instruction* instruction : body) {
    if (!writes_outside_workgroup(*instruction)) continue;
    const std::optional<uint64_t> binding = binding_of(*instruction);
    if (!binding) return;
    written.push_back(*binding);
  }
  std::ranges::sort(written);

  for (Instruction* load : body) {
    if (!is_plain_load(*load)) continue;
    const std::optional<uint64_t> binding = access_of(*load).has(Access::Restrict) ? binding_of(*load) : std::nullopt;
    const bool is_unwritten = written.empty() || (binding && !std::ranges::binary_search(written, *binding));
    if (is_unwritten && transform.may_apply("read-only/load", *load))
      load->set(Index::access, access_of(*load) | Access::ReadOnly | Access::Reorderable);
  }
}

}  // namespace aco::nir
