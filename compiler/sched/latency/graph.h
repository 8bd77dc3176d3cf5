#pragma once

#include <span>

#include "compiler/analysis/constant_memory.h"
#include "compiler/analysis/timing.h"
#include "compiler/ir/program.h"

namespace aco::sched {

/// How the result of a load is awaited.
enum class Queue : uint8_t { None, Scalar, Lds, Vector };

/// Whether nothing may move across the instruction.
bool is_fence(const Instruction& instruction);

/// What must come before what, among instructions of an SSA form with no fence between them. They are numbered from 0.
class Graph {
public:
  static constexpr uint32_t no_edge = UINT32_MAX;

  struct Edge {
    uint32_t from;
    uint32_t to;
    /// Another edge from the same node, or `no_edge`.
    uint32_t sibling;
    /// The later one reads a result of the earlier, and does not merely follow it.
    bool carries_value;
  };
  struct Node {
    Instruction* instruction;
    uint32_t first_edge_in;
    uint32_t edges_in;
    uint32_t last_edge_out;
    uint16_t issue;
    uint16_t latency;
    Queue queue;
  };

  Graph(const Program& program, size_t most_nodes, Arena& scratch);

  void build(std::span<Instruction* const> instructions);
  const Node& operator[](size_t index) const { return nodes_[index]; }
  std::span<const Edge> edges_to(size_t index) const {
    return {edges_.data() + nodes_[index].first_edge_in, nodes_[index].edges_in};
  }
  template <typename Visitor>
  void for_each_edge_from(size_t index, Visitor visit) const {
    for (uint32_t edge = nodes_[index].last_edge_out; edge != no_edge; edge = edges_[edge].sibling)
      visit(edges_[edge]);
  }

private:
  /// Instructions that use something, which may trade places with each other but not with those that change it.
  struct Resource {
    explicit Resource(Arena& scratch) : users(scratch) {}
    ArenaVector<uint32_t> users;
    uint32_t changer = 0;  // Its index plus one.
  };
  enum ResourceId : uint8_t {
    Unclassed,
    Global,
    Outputs,
    Lds,
    Scratch,
    SpillSlots,
    SpillLanes,
    Effects,
    Scc,
    resource_count
  };
  using Resources = Flags<ResourceId, uint16_t>;

  Resources memory_of(const Instruction& instruction) const;
  template <typename Visitor>
  void for_each(Resources resources, Visitor visit);
  void use(Resources resources);
  void change(Resources resources);
  void order_effects(const Instruction& instruction);
  void order_scc(const Instruction& instruction);
  void add_edge(uint32_t from, bool carries_value);

  TimingModel timings_;
  ConstantMemory constant_memory_;
  ArenaVector<Node> nodes_;
  ArenaVector<Edge> edges_;
  uint32_t edge_count_ = 0;
  uint32_t current_ = 0;
  ArenaVector<Resource> resources_;
  Resources touched_;
  IdTable<TempId, uint32_t> definers_;  // Counted through all graphs, from 1.
  uint32_t first_number_ = 1;
};

}  // namespace aco::sched
