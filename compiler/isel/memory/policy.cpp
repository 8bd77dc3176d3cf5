#include "compiler/isel/memory/policy.h"

namespace aco::isel {
namespace {

using nir::Access;
using nir::AccessFlags;
using nir::Mode;

struct StorageOfModes {
  nir::Modes modes;
  Storage storage;
};

constexpr StorageOfModes storages[] = {
    {{Mode::Ssbo, Mode::Global}, Storage::Buffer},
    {Mode::Image, Storage::Image},
    {Mode::Shared, Storage::Shared},
    {Mode::TaskPayload, Storage::TaskPayload},
    {Mode::ShaderOut, Storage::VmemOutput},
};

/// gfx12's temporal hints.
namespace hint {
constexpr unsigned atomic_return = 1;
constexpr unsigned atomic_non_temporal = 2;
constexpr unsigned non_temporal_in_near_caches = 4;
}  // namespace hint

bool is_coherent(AccessFlags access) { return access.has_any({Access::Coherent, Access::Volatile}); }

/// The scalar cache has no way to stream.
bool is_streamed(const Instruction& instruction, AccessFlags access) {
  return access.has(Access::NonTemporal) && instruction.format() != Format::Smem;
}

void set_scope_and_hint(Instruction& instruction, AccessFlags access) {
  MemoryFields& fields = instruction.memory();
  const bool is_atomic = instruction.has(Trait::Atomic);
  // The command processor and the geometry engine do not read through the device's cache.
  if (access.has(Access::CpGeCoherent))
    fields.cache_scope = CacheScope::System;
  else if (is_coherent(access) && !is_atomic)
    fields.cache_scope = CacheScope::Device;
  if (is_streamed(instruction, access))
    fields.temporal_hint = is_atomic ? hint::atomic_non_temporal : hint::non_temporal_in_near_caches;
  if (is_atomic && !instruction.definitions().empty()) fields.temporal_hint |= hint::atomic_return;
}

/// gfx6's first cache corrupts stores of less than a dword, unless they write through it.
bool must_write_through(const Instruction& store, const Target& target) {
  if (target.level() != Level::Gfx6) return false;
  return store.format() != Format::Mubuf || store.is(Opcode::buffer_store_byte) ||
         store.is(Opcode::buffer_store_short) || store.name().starts_with("buffer_store_format");
}

void set_cache_bits(Instruction& instruction, AccessFlags access, const Target& target) {
  Flags<MemoryFlag, uint32_t>& flags = instruction.memory().flags;
  const bool stores_always_write_through = target.level() >= Level::Gfx11;
  flags.set(MemoryFlag::Slc, is_streamed(instruction, access));
  if (instruction.has(Trait::Atomic)) {
    flags.set(MemoryFlag::Glc, !instruction.definitions().empty());
  } else if (instruction.has(Trait::Store)) {
    flags.set(MemoryFlag::Glc,
              (is_coherent(access) && !stores_always_write_through) || must_write_through(instruction, target));
  } else if (is_coherent(access)) {
    flags.set(MemoryFlag::Glc);
    // On gfx10, each of the two near caches has a bit of its own.
    flags.set(MemoryFlag::Dlc, target.has(Feature::CacheBitDlc) && target.level() < Level::Gfx11);
  }
}

Flags<Semantic> semantics_of(const Instruction& instruction, Flags<Storage> storage, AccessFlags access) {
  if (storage.empty()) return access.has(Access::Volatile) ? Semantic::Volatile : Flags<Semantic>();
  if (instruction.has(Trait::Atomic)) return {Semantic::Volatile, Semantic::Atomic, Semantic::Rmw};
  if (access.has(Access::Volatile)) return Semantic::Volatile;
  if (access.has(Access::Reorderable) && instruction.has(Trait::Load)) return {Semantic::Private, Semantic::Reorder};
  return storage.has(Storage::Scratch) ? Semantic::Private : Flags<Semantic>();
}

}  // namespace

Flags<Storage> storage_of(nir::Modes modes) {
  Flags<Storage> storage;
  for (const StorageOfModes& row : storages)
    storage.set(row.storage, modes.has_any(row.modes));
  return storage;
}

void apply_policy(Instruction& instruction, Flags<Storage> storage, AccessFlags access, const Target& target) {
  MemoryFields& fields = instruction.memory();
  fields.sync = {storage, semantics_of(instruction, storage, access)};
  if (instruction.format() == Format::Ds) return;
  if (access.has(Access::Swizzled)) fields.flags.set(MemoryFlag::Swizzled);
  if (!instruction.has(Trait::Load) && storage.has_any({Storage::Buffer, Storage::Image}))
    fields.flags.set(MemoryFlag::DisableWqm);
  if (target.has(Feature::CacheScopes))
    set_scope_and_hint(instruction, access);
  else
    set_cache_bits(instruction, access, target);
}

}  // namespace aco::isel
