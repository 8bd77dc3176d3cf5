// Which values would best share registers, so that no copy is needed between them.
#pragma once

#include <cstdint>
#include <span>

#include "compiler/ir/program.h"

namespace aco::ra {

/// A value points to the one that it ends in: the vector or the phi that reads it last, or the result that takes over
/// its registers. Those may point on, and around a loop the chain may close. These are only wishes, so no interference
/// is checked. Times count the instructions in the order of the blocks.
class Affinities {
public:
  static constexpr uint32_t forever = UINT32_MAX;
  using NodeId = Id<struct NodeTag>;

  struct Node {
    /// The vector, phi or image instruction whose operands may point here.
    const Instruction* gatherer = nullptr;
    NodeId parent;
    /// The child for whose sake the plan was made, if any.
    NodeId planner;
    uint32_t born = 0;
    /// `forever` if a loop takes it round again.
    uint32_t last_use = 0;
    /// Bytes from the parent's start. It is negative for a vector of which the parent is a part.
    int16_t offset = 0;
    /// Where it is or is meant to be. The allocator fills this in.
    PhysReg plan;
    RegClass reg_class;
    bool has_children = false;
    /// A lane mask that is short-lived enough for vcc, and gets shorter encodings there.
    bool wants_vcc = false;
    /// It is the next value that an instruction needs in m0.
    bool wants_m0 = false;
  };

  /// The program has the marks of `Liveness`.
  Affinities(const Program& program, Arena& scratch);

  Node& operator[](NodeId id) { return nodes_[id.index()]; }
  const Node& operator[](NodeId id) const { return nodes_[id.index()]; }
  /// A temporary that the allocator added has the node of no value, which wishes nothing.
  NodeId node_of(TempId value) const { return NodeId(value.index() < value_count_ ? value.index() : 0); }
  uint32_t start_of(BlockId block) const { return starts_[block.index()]; }

  /// Calls `visit` with each operand that a gatherer brings together, and its offset in bytes.
  template <typename Visitor>
  static void for_each_member(const Instruction& gatherer, Visitor visit) {
    const bool is_image = gatherer.format() == Format::Mimg;
    unsigned offset = 0;
    for (const Operand& operand : gatherer.operands().subspan(is_image ? first_image_address : 0)) {
      visit(operand, offset);
      if (!gatherer.is_phi()) offset += is_image ? 4 * operand.dwords() : operand.bytes();
    }
  }

private:
  static constexpr size_t first_image_address = 3;

  void link(Operand operand, NodeId parent, int offset);
  void link_loop_phis(const Program& program);
  void link_phi(const Instruction& phi, const Block& block, BlockId first_pred);
  void note_phis(const Block& block);
  void note_links(const Instruction& instruction, uint32_t now);
  void note_split(const Instruction& split);
  void note_addresses(const Instruction& image, uint32_t now);
  void note_masks(const Instruction& instruction, uint32_t now);

  const Target& target_;
  size_t value_count_;
  ArenaVector<Node> nodes_;  // The values, and then one for the addresses of each image instruction.
  std::span<uint32_t> starts_;
  uint32_t vcc_taken_from_ = forever;
  TempId next_in_m0_;
};

}  // namespace aco::ra
