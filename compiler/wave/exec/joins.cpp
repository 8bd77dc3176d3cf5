#include "compiler/wave/exec/joins.h"

#include <algorithm>

namespace aco {

MaskJoins::MaskJoins(const Program& program, MaskBuilder& builder, bool has_discards, bool has_divergent_loops,
                     Arena& scratch)
    : program_(program),
      builder_(builder),
      scratch_(scratch),
      has_discards_(has_discards),
      is_needed_(has_discards || has_divergent_loops),
      at_end_(scratch, is_needed_ ? program.blocks.size() : 0),
      headers_(scratch, at_end_.size()) {}

/// Undefined if an edge lacks the mask, or if it would take a phi that is not wanted.
Operand MaskJoins::join(const Block& block, Operand CurrentMasks::* member, bool makes_phi) {
  Operand common;
  bool differs = false;
  for (const BlockId pred : block.linear_preds) {
    if (pred >= block.id) continue;
    const Operand mask = at_end_[pred].*member;
    if (mask.is_undefined()) return {};
    differs = differs || (!common.is_undefined() && !builder_.is_same(mask, common));
    common = mask;
  }
  if (!differs) return common;
  if (!makes_phi) return {};
  // A block with back edges gets its phis from `expect_back_edges`.
  if (std::ranges::max(block.linear_preds) >= block.id) return common;
  Instruction& phi = builder_.emit_phi(block.linear_preds.size());
  std::ranges::transform(block.linear_preds, phi.operands().begin(),
                         [&](BlockId pred) { return at_end_[pred].*member; });
  return Operand(phi.definition());
}

void MaskJoins::join_forward_edges(const Block& block, LaneMasks& masks) {
  CurrentMasks& current = masks.current;
  if (!is_needed_) return;
  if (block.linear_preds.size() == 1 && block.linear_preds.front().index() + 1 == block.id.index()) return;
  bool has_forward_edge = false;
  bool is_running_looping = true;
  current.has_continued = false;
  for (const BlockId pred : block.linear_preds) {
    if (pred >= block.id) continue;
    has_forward_edge = true;
    current.has_continued |= at_end_[pred].has_continued;
    is_running_looping = is_running_looping && builder_.is_same(at_end_[pred].running, at_end_[pred].looping);
  }
  for (const auto member : members) {
    if (!may_change(member)) continue;
    const bool is_optional = member == &CurrentMasks::alive && masks.is_outermost();
    Operand& mask = current.*member;
    if (has_forward_edge && is_running_looping && member == &CurrentMasks::running)
      mask = current.looping;
    else if (has_forward_edge)
      mask = join(block, member, !is_optional);
    else if (!mask.is_undefined())
      mask = is_optional ? Operand() : builder_.no_lanes();  // Only back edges, or none at all, lead here.
  }
}

void MaskJoins::expect_back_edges(const Block& block, LaneMasks& masks) {
  if (!is_needed_) return;
  Header& header = scratch_.make_array<Header>(1).front();
  headers_[block.id] = &header;
  header.last_pred = std::ranges::max(block.linear_preds);
  header.has_continued = masks.current.has_continued;
  if (has_discards_ && masks.is_outermost()) masks.current.alive = {};
  const bool starts_loop = masks.loop() && masks.loop()->start == block.id;

  for (size_t index = 0; index < members.size(); ++index) {
    Operand& mask = masks.current.*members[index];
    if (mask.is_undefined() || !may_change(members[index])) continue;
    Instruction& phi = builder_.emit_phi(block.linear_preds.size());
    // A divergent loop has one way in, on which it makes its own masks.
    std::ranges::transform(block.linear_preds, phi.operands().begin(), [&](BlockId pred) {
      return starts_loop || pred >= block.id ? mask : at_end_[pred].*members[index];
    });
    header.phis[index] = &phi;
    mask = Operand(phi.definition());
  }
}

void MaskJoins::complete(const Block& block, const Header& header) {
  const bool has_forward_edge = std::ranges::min(block.linear_preds) < block.id;
  for (size_t index = 0; index < members.size(); ++index) {
    Instruction* phi = header.phis[index];
    if (!phi) continue;
    for (size_t edge = 0; edge < block.linear_preds.size(); ++edge) {
      const BlockId pred = block.linear_preds[edge];
      if (pred >= block.id) phi->operand(edge) = at_end_[pred].*members[index];
    }
    // In a cycle that nothing enters, a phi's only operand may derive from the phi.
    if (has_forward_edge) builder_.complete_phi(*phi);
  }
}

bool MaskJoins::leave(const Block& block, const CurrentMasks& masks, bool starts_next_iteration) {
  if (!is_needed_) return true;
  at_end_[block.id] = masks;
  for (const BlockId successor : block.linear_succs) {
    if (successor > block.id) break;
    const Header& header = *headers_[successor];
    if (masks.has_continued && !header.has_continued && !starts_next_iteration) return false;
    if (header.last_pred == block.id) complete(program_.blocks[successor], header);
  }
  return true;
}

}  // namespace aco
