#pragma once

#include <array>
#include <cstdint>

#include "compiler/hw/lower/free_registers.h"
#include "compiler/ir/builder.h"

namespace aco {

/// Orders simultaneous copies of whole registers whose destinations are all in one bank.
///
/// A copy is emitted once nothing waits to read its destination, and neighbours go as pairs. What remains are cycles.
/// Constants come last, so that their destinations can serve as temporaries until then.
class DwordCopies {
public:
  DwordCopies(Builder& builder, FreeRegisters& free) : builder_(builder), free_(free) {}

  void add(PhysReg to, PhysReg from) {
    if (to == from) return;
    moves_.set(to.index());
    constants_.reset(to.index());
    sources_[to.index()] = from.index();
  }
  void add_constant(PhysReg to, uint32_t value) {
    constants_.set(to.index());
    moves_.reset(to.index());
    sources_[to.index()] = value;
  }
  /// Emits and forgets all that was added. No temporary is taken from `results` once it has its value.
  void emit(const ScalarSet& results);

private:
  /// The registers that pass their values round, each from `sources_` of itself.
  struct Cycle {
    unsigned start;
    unsigned dwords;  ///< 2 if it consists of SGPR pairs.
  };

  void emit_chains();
  bool is_pair(unsigned to) const;
  bool try_pair(unsigned to);
  void retire(unsigned to);

  bool is_cycle_of_pairs(unsigned start) const;
  bool try_rotate_through_duplicate(Cycle cycle);
  void break_vector_cycle(Cycle cycle);
  bool try_break_scalar_cycle(Cycle cycle, const ScalarSet& busy);
  void break_scalar_cycle(unsigned start, const ScalarSet& results);
  void rotate_through(Cycle cycle, PhysReg temporary);
  PhysReg shift(Cycle cycle);
  void rotate_by_swaps(Cycle cycle);
  void move(PhysReg to, PhysReg from, unsigned dwords);

  void emit_constants();

  Builder& builder_;
  FreeRegisters& free_;
  RegSet moves_;
  RegSet constants_;
  RegSet duplicated_;  ///< Sources whose value a finished copy also holds.
  // By register. An entry is set when its register joins a set above, and is meaningless otherwise.
  std::array<uint32_t, PhysReg::count> sources_;
  std::array<uint16_t, PhysReg::count> readers_;
  std::array<uint16_t, PhysReg::count> duplicates_;
  /// Destinations that nothing waits to read.
  std::array<uint16_t, PhysReg::count> ready_;
  unsigned ready_count_ = 0;
};

}  // namespace aco
