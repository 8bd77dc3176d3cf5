// Which machine instructions must keep their order, for passes that move them after register allocation.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include "compiler/ir/program.h"

namespace aco {

/// The dependences within a stretch of a block of the hardware form, short enough for a set of nodes to be one word.
///
/// A node is an instruction, or a clause or a run of exports, which stays whole. Registers order nodes, those that an
/// instruction uses without naming them too. Memory accesses of one kind keep their order; so does every store,
/// atomic or export with any other access that is not to constant memory.
class DependenceWindow {
public:
  using Mask = uint64_t;
  static constexpr unsigned capacity = 64;
  static constexpr Mask bit(unsigned node) { return Mask{1} << node; }
  static constexpr unsigned lowest(Mask nodes) { return static_cast<unsigned>(std::countr_zero(nodes)); }

  struct Node {
    std::span<Instruction* const> instructions;
    Mask predecessors;  ///< The nodes that it directly follows.
    Mask producers;     ///< Those of them whose results it reads.

    Instruction& front() const { return *instructions.front(); }
  };

  explicit DependenceWindow(const Program& program) : program_(program) {}

  /// How many instructions at the start of `rest` stay where they are, with nothing moving across them.
  static size_t fence_length(std::span<Instruction* const> rest);

  /// Takes instructions from the start of `rest`, up to a fence or until it is full, and returns how many.
  size_t build(std::span<Instruction* const> rest);

  unsigned size() const { return size_; }
  Mask all() const { return size_ == capacity ? ~Mask{0} : bit(size_) - 1; }
  const Node& operator[](unsigned node) const { return nodes_[node]; }

private:
  /// What orders memory accesses is tracked like registers, under numbers that no register has.
  enum Resource : uint8_t { Memory = 128, ScalarQueue, VectorQueue, LdsQueue };

  struct Accesses {
    Mask readers = 0;     ///< Since the last write.
    uint32_t window = 0;  ///< The entry is empty unless this is the current one.
    uint32_t writer = 0;  ///< The node plus 1, or 0.
  };

  bool continues_clause(const Instruction& instruction) const;
  void add_registers(std::span<Instruction* const> rest);
  void add_memory_order(const Instruction& instruction);
  bool reads_only_constants(const Instruction& load);
  Accesses& accesses_to(unsigned index);
  Mask read(unsigned index);
  void write(unsigned index);

  const Program& program_;
  std::optional<bool> has_unclassed_store_;
  uint32_t window_ = 0;
  unsigned size_ = 0;
  std::array<Node, capacity> nodes_;
  std::array<Accesses, PhysReg::count> accesses_;
};

}  // namespace aco
