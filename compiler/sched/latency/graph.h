#pragma once

#include <span>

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
  struct Edge {
    uint32_t from : 31;
    /// The later one reads a result of the earlier, and does not merely follow it.
    uint32_t carries_value : 1;
  };
  struct Node {
    Instruction* instruction;
    uint32_t first_edge;
    uint16_t issue;
    uint16_t latency;
    Queue queue;
  };

  Graph(const Program& program, Arena& scratch);

  void build(std::span<Instruction* const> instructions);
  size_t size() const { return nodes_.size() - 1; }
  const Node& operator[](size_t index) const { return nodes_[index]; }
  std::span<const Edge> edges_to(size_t index) const {
    return {edges_.data() + nodes_[index].first_edge, edges_.data() + nodes_[index + 1].first_edge};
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
  void use(Resources resources);
  void change(Resources resources);
  void order_effects(const Instruction& instruction);
  void order_scc(const Instruction& instruction);
  uint32_t current() const { return static_cast<uint32_t>(nodes_.size() - 1); }

  const Target& target_;
  bool has_unclassed_store_;
  ArenaVector<Node> nodes_;  // With one more, to end the edges.
  ArenaVector<Edge> edges_;
  ArenaVector<Resource> resources_;
  IdTable<TempId, uint32_t> definers_;  // Counted through all graphs, from 1.
  uint32_t first_number_ = 1;
};

}  // namespace aco::sched
