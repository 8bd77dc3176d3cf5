// Which machine instructions must keep their order, for passes that move them after register allocation.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "compiler/analysis/constant_memory.h"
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
    Instruction* const* first;
    uint32_t length;
    Mask predecessors;  ///< The nodes that it directly follows.
    Mask producers;     ///< Those of them whose results it reads.

    std::span<Instruction* const> instructions() const { return {first, length}; }
    Instruction& front() const { return **first; }
  };

  explicit DependenceWindow(const Program& program)
      : constant_memory_(program), exec_{reg::exec, program.target.lane_mask_bytes()} {}

  /// How many instructions stay where they are, with nothing moving across them, if `rest` starts with a fence.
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
    Mask readers;  ///< Since the last write.
    Mask writer;
  };
  /// What is gathered for the last node.
  struct Links {
    Mask own;
    Mask predecessors = 0;
    Mask producers = 0;
  };

  bool continues_clause(const Instruction& instruction) const;
  void add_registers(std::span<Instruction* const> rest, Links& links);
  Mask add_memory_order(const Instruction& instruction, Mask node);
  Mask writer_of(unsigned index) const { return windows_[index] == window_ ? accesses_[index].writer : 0; }
  Mask read(unsigned index, Mask node);
  Mask write(unsigned index, Mask node);

  ConstantMemory constant_memory_;
  RegRange exec_;
  uint32_t window_ = 0;
  unsigned size_ = 0;
  // Most nodes read exec without naming it, so those reads are kept apart.
  Mask per_lane_ = 0;
  Mask exec_writers_ = 0;
  std::array<Node, capacity> nodes_;
  /// An entry of `accesses_` is set only if its number here is that of the current window.
  std::array<uint32_t, PhysReg::count> windows_{};
  std::array<Accesses, PhysReg::count> accesses_;
};

}  // namespace aco
