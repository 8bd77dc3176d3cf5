// The parts of private variables that can be kept apart, because no access spans two of them.
#pragma once

#include "compiler/nir/module.h"

namespace aco::nir {

/// What a component takes of its variable.
constexpr unsigned bytes_in_variable(unsigned bits) { return bits == 1 ? 4 : bits / 8; }

/// A `load_local` or a `store_local`, and the places in its variable where it may start.
struct LocalAccess {
  Instruction* instruction = nullptr;
  uint32_t variable = 0;
  uint32_t start = 0;
  /// There are `count` places, `stride` bytes apart. An access that is surely outside its variable has none.
  uint32_t count = 0;
  uint32_t stride = 0;
  uint32_t region = 0;

  bool is_store() const { return instruction->is(Op::store_local); }
  bool is_direct() const { return count == 1; }
  /// What is loaded or stored.
  Instruction& data() const { return is_store() ? *instruction->sources[0] : *instruction; }
  Instruction& offset() const { return *instruction->sources.back(); }
  unsigned component_bytes() const { return bytes_in_variable(data().bits); }
  bool moves(unsigned component) const { return !is_store() || instruction->get(Index::wrmask) >> component & 1; }
  uint32_t end() const { return start + (count - 1) * stride + data().components * component_bytes(); }
};

/// The bytes of a variable that overlapping accesses tie together.
struct Region {
  uint32_t start = 0;
  uint32_t end = 0;
  /// By their starts.
  std::span<LocalAccess* const> accesses;

  uint32_t bytes() const { return end - start; }
};

class Regions {
public:
  /// Every handle must be a `variable`, as it is outside functions.
  Regions(const Shader& shader, Arena& scratch);

  /// By variable, then by offset.
  std::span<const Region> all() const { return regions_; }
  /// In the order of the body.
  std::span<const LocalAccess> accesses() const { return accesses_; }

private:
  ArenaVector<LocalAccess> accesses_;
  ArenaVector<LocalAccess*> sorted_;
  ArenaVector<Region> regions_;
};

/// Whether the body has a `variable`.
bool has_variables(const Shader& shader);

}  // namespace aco::nir
