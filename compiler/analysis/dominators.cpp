// Structured control flow in program order needs one sweep (Cooper, Harvey and Kennedy, "A Simple, Fast Dominance
// Algorithm"). Any other graph gets Lengauer and Tarjan's algorithm with path compression ("A fast algorithm for
// finding dominators in a flowgraph", 1979), which takes O(edges * log blocks). Nothing recurses. A made-up root
// precedes all entries.

#include "compiler/analysis/dominators.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace aco {
namespace {

/// A reachable block. Vertices refer to each other by their depth-first numbers; the root's is 0.
struct Vertex {
  BlockId block;
  uint32_t parent = 0;    // In the depth-first tree.
  uint32_t ancestor = 0;  // Like `parent`, but compression moves it up.
  uint32_t semi = 0;
  uint32_t lowest = 0;  // The vertex with the lowest `semi` on the compressed path to `ancestor`.
  uint32_t dominator = 0;
  uint32_t bucket = 0;  // The first of the vertices whose semidominator this is.
  uint32_t next_in_bucket = 0;
  uint32_t successors_seen = 0;
};

class Solver {
public:
  Solver(const Program& program, Cfg cfg, Arena& arena)
      : program_(program), cfg_(cfg), numbers_(arena, program.blocks.size()), vertices_(arena), path_(arena) {
    vertices_.reserve(program.blocks.size() + 1);
    vertices_.emplace_back();
  }

  /// The root and then the reachable blocks, each after its dominator.
  std::span<const Vertex> solve() {
    for (const Block& block : program_.blocks)
      if (is_entry(block) && !numbers_[block.id]) number_from(block.id);
    for (auto number = static_cast<uint32_t>(vertices_.size() - 1); number > 0; --number)
      find_semidominator(number);
    for (Vertex& vertex : vertices_)
      if (vertex.dominator != vertex.semi) vertex.dominator = vertices_[vertex.dominator].dominator;
    return vertices_;
  }

private:
  uint32_t add_vertex(BlockId block, uint32_t parent) {
    const auto number = static_cast<uint32_t>(vertices_.size());
    vertices_.push_back({.block = block, .parent = parent, .ancestor = parent, .semi = number, .lowest = number});
    return numbers_[block] = number;
  }

  void number_from(BlockId entry) {
    for (uint32_t current = add_vertex(entry, 0); current != 0;) {
      Vertex& vertex = vertices_[current];
      const BlockList& next = successors(program_.blocks[vertex.block], cfg_);
      if (vertex.successors_seen == next.size())
        current = vertex.parent;
      else if (const BlockId successor = next[vertex.successors_seen++]; !numbers_[successor])
        current = add_vertex(successor, current);
    }
  }

  void find_semidominator(uint32_t number) {
    Vertex& vertex = vertices_[number];
    const Block& block = program_.blocks[vertex.block];
    if (is_entry(block)) vertex.semi = 0;
    for (BlockId pred : predecessors(block, cfg_))
      if (numbers_[pred]) vertex.semi = std::min(vertex.semi, vertices_[lowest_above(numbers_[pred], number + 1)].semi);
    vertex.next_in_bucket = std::exchange(vertices_[vertex.semi].bucket, number);

    uint32_t member = std::exchange(vertices_[vertex.parent].bucket, 0);
    for (; member != 0; member = vertices_[member].next_in_bucket) {
      const uint32_t lowest = lowest_above(member, number);
      vertices_[member].dominator = vertices_[lowest].semi < vertex.parent ? lowest : vertex.parent;
    }
  }

  /// Of `start` and its ancestors that are numbered `first_linked` or higher, the one with the lowest semidominator.
  uint32_t lowest_above(uint32_t start, uint32_t first_linked) {
    for (uint32_t number = start; vertices_[number].ancestor >= first_linked; number = vertices_[number].ancestor)
      path_.push_back(number);
    for (; !path_.empty(); path_.pop_back()) {
      Vertex& vertex = vertices_[path_.back()];
      const Vertex& above = vertices_[vertex.ancestor];
      if (vertices_[above.lowest].semi < vertices_[vertex.lowest].semi) vertex.lowest = above.lowest;
      vertex.ancestor = above.ancestor;
    }
    return vertices_[start].lowest;
  }

  const Program& program_;
  Cfg cfg_;
  IdTable<BlockId, uint32_t> numbers_;
  ArenaVector<Vertex> vertices_;
  ArenaVector<uint32_t> path_;
};

}  // namespace

Dominators::Dominators(const Program& program, Cfg cfg, Arena& arena) : nodes_(arena, program.blocks.size()) {
  if (!find_in_one_sweep(program, cfg)) find_for_any_graph(program, cfg, arena);
}

/// Leaves out the edges that lead backwards. That is right if each of them ends at a block that dominates its start.
bool Dominators::find_in_one_sweep(const Program& program, Cfg cfg) {
  size_t steps_left = 16 * program.blocks.size();  // Climbing could take quadratic time.
  bool has_back_edges = false;
  for (const Block& block : program.blocks) {
    if (block.is(BlockKind::Resume)) return false;
    BlockId common;
    for (BlockId pred : std::views::reverse(predecessors(block, cfg))) {
      has_back_edges |= pred >= block.id;
      if (pred >= block.id || !is_reachable(pred)) continue;
      for (common = common ? common : pred; common != pred; --steps_left) {
        if (steps_left == 0) return false;
        BlockId& later = common > pred ? common : pred;
        later = nodes_[later].parent;
      }
    }
    if (common || is_entry(block)) nodes_[block.id] = {common, 1, 1};
  }

  // As below, with blocks in place of depth-first numbers.
  for (size_t index = program.blocks.size(); index-- > 1;) {
    Node& node = nodes_[BlockId(index)];
    if (!node.parent) continue;
    node.preorder = nodes_[node.parent].subtree_size;
    nodes_[node.parent].subtree_size += node.subtree_size;
  }
  for (Node& node : nodes_)
    if (node.parent) node.preorder += nodes_[node.parent].preorder;

  return !has_back_edges || std::ranges::all_of(program.blocks, [&](const Block& block) {
    return std::ranges::all_of(predecessors(block, cfg), [&](BlockId pred) {
      return pred < block.id || !is_reachable(pred) || dominates(block.id, pred);
    });
  });
}

void Dominators::find_for_any_graph(const Program& program, Cfg cfg, Arena& arena) {
  std::ranges::fill(nodes_, Node());
  Solver solver(program, cfg, arena);
  const std::span<const Vertex> vertices = solver.solve();

  // Children before parents: each subtree takes the next free range within its parent's.
  const std::span<uint32_t> descendants = arena.make_array<uint32_t>(vertices.size());
  for (size_t number = vertices.size() - 1; number > 0; --number) {
    const Vertex& vertex = vertices[number];
    const uint32_t size = descendants[number] + 1;
    nodes_[vertex.block] = {vertices[vertex.dominator].block, descendants[vertex.dominator] + 1, size};
    descendants[vertex.dominator] += size;
  }
  for (const Vertex& vertex : vertices.subspan(1)) {
    Node& node = nodes_[vertex.block];
    if (node.parent) node.preorder += nodes_[node.parent].preorder;
  }
}

}  // namespace aco
