// nir-dead-stores: removes a store whose bytes a later one of its block overwrites before anything can read them.
//
// A sweep from the end keeps the stores that are still to come. Another invocation could only tell the difference
// through a barrier, an atomic or a coherent access, and nothing is removed across those.
#include <algorithm>
#include <ranges>

#include "compiler/nir/opt/accesses.h"
#include "compiler/nir/opt/effects.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/sources.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

/// How many later stores are remembered.
constexpr size_t window = 16;

struct LaterStore {
  const Instruction* store;
  AddressSpace space;
  OffsetSum offset;
};

/// A bit for each byte that it writes, of the first 64.
uint64_t written_bytes(const Instruction& store) {
  const unsigned size = data_of(store).bits / 8U;
  uint64_t bytes = 0;
  for (unsigned i = 0; i < data_of(store).components && i * size < 64; ++i)
    if (store.get(Index::wrmask) >> i & 1) bytes |= low_bits(size) << i * size;
  return bytes;
}

bool is_overwritten(const Instruction& store, const OffsetSum& offset, std::span<const LaterStore> later_stores) {
  uint64_t visible = written_bytes(store);
  for (const LaterStore& later : later_stores) {
    if (!have_same_buffer(store, *later.store) || !offset.has_terms_of(later.offset)) continue;
    const uint64_t ahead = static_cast<uint64_t>(later.offset.constant) - static_cast<uint64_t>(offset.constant);
    if (ahead < 64)
      visible &= ~(written_bytes(*later.store) << ahead);
    else if (-ahead < 64)
      visible &= ~(written_bytes(*later.store) >> -ahead);
  }
  return visible == 0 && data_of(store).bytes() <= 64;
}

/// Any buffer may be at any address, and be the memory of any image.
bool is_device_memory(AddressSpace space) { return space != AddressSpace::Shared && space != AddressSpace::Scratch; }

}  // namespace

void remove_dead_stores(Transform& transform) {
  ArenaVector<LaterStore> later(transform.scratch());
  for (Instruction*& instruction : transform.shader.body | std::views::reverse) {
    const AccessKind* kind = access_kind_of(*instruction);
    if (!kind || access_of(*instruction).has_any({Access::Coherent, Access::Volatile})) {
      if (instruction->is_marker() || has_effect(*instruction) || reads_changing_state(*instruction)) later.clear();
    } else if (instruction->has_result()) {
      if (!reads_changing_state(*instruction)) continue;
      erase_if(later, [&](const LaterStore& each) {
        return each.space == kind->space || (is_device_memory(each.space) && is_device_memory(kind->space));
      });
    } else if (const OffsetSum offset(*instruction); is_overwritten(*instruction, offset, later) &&
                                                     transform.may_apply("dead-stores/overwritten", *instruction)) {
      instruction = nullptr;
    } else {
      if (later.size() == window) later.erase(later.begin());
      later.push_back({instruction, kind->space, offset});
    }
  }
  std::erase(transform.shader.body, nullptr);
}

}  // namespace aco::nir
