#pragma once

#include <array>

#include "compiler/nir/builder.h"
#include "compiler/nir/dominance.h"

namespace aco::nir {

/// Whether two instructions have the same operation, size, indices and sources. Those that commute may be swapped.
bool is_same_computation(const Instruction& a, const Instruction& b);

/// What recent loads and stores tell of memory, during a sweep of the body.
class KnownMemory {
public:
  KnownMemory(const Shader& shader, const Structure& structure, const DominatorTree& dominators, Arena& scratch);

  /// The components that a load will get, if an earlier access has them and nothing can have changed them since.
  std::optional<Source> find(const Instruction& load) const;
  /// Every instruction that stays must come here, in order.
  void note(Instruction& instruction);

  /// No two of these overlap.
  enum class Space : uint8_t { Variables, Scratch, Shared, Device };
  using Spaces = Flags<Space>;

private:
  static constexpr size_t space_count = 4;

  void forget(Spaces spaces);
  bool is_available(const Instruction& access, const Instruction& load) const;

  const Structure& structure_;
  const DominatorTree& dominators_;
  /// For the first block of each loop.
  IdTable<BlockId, Spaces> written_in_;
  /// The accesses since anything may have changed, oldest first.
  std::array<ArenaVector<Instruction*>, space_count> accesses_;
};

}  // namespace aco::nir
