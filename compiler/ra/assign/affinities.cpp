// One backward sweep, in which a value's last use is met first and so decides.
#include "compiler/ra/assign/affinities.h"

#include "compiler/analysis/demand.h"
#include "compiler/analysis/dominators.h"
#include "compiler/codec/size.h"
#include "compiler/ir/constraints.h"
#include "compiler/ir/edges.h"
#include "compiler/ra/assign/short_forms.h"
#include "compiler/ra/assign/state.h"

namespace aco::ra {

Affinities::Affinities(const Program& program, Arena& scratch)
    : target_(program.target),
      value_count_(program.temp_count()),
      nodes_(scratch),
      starts_(scratch.make_array<uint32_t>(program.blocks.size() + 1)) {
  nodes_.reserve(value_count_ + value_count_ / 16);
  nodes_.resize(value_count_);
  for (const Block& block : program.blocks)
    starts_[block.id.index() + 1] = start_of(block.id) + static_cast<uint32_t>(block.instructions.size());
  link_loop_phis(program);

  for (size_t index = program.blocks.size(); index-- > 0;) {
    const Block& block = program.blocks[BlockId(index)];
    for (size_t i = block.instructions.size(); i-- > 0;) {
      const Instruction& instruction = *block.instructions[i];
      if (names_nothing(&instruction)) continue;
      const auto now = static_cast<uint32_t>(starts_[index] + i);
      for (const Definition result : instruction.definitions()) {
        if (!result.is_temp()) continue;
        Node& node = (*this)[node_of(result.temp())];
        node.born = now;
        node.last_use = std::max(node.last_use, now);
        node.reg_class = result.reg_class();
        node.wants_m0 = result.temp() == next_in_m0_ && node.last_use != forever;
        if (result.reg() == reg::m0) next_in_m0_ = {};
      }
      if (instruction.is_phi()) continue;
      note_masks(instruction, now);
      note_links(instruction, now);
    }
    note_phis(block);
  }
}

void Affinities::link(Operand operand, NodeId parent, int offset) {
  if (!operand.is_temp() || !operand.has(OperandFlag::Kill) || operand.has(OperandFlag::LateKill)) return;
  Node& node = (*this)[node_of(operand.temp())];
  const RegClass parent_class = (*this)[parent].reg_class;
  if (node.parent || operand.is_vgpr() != parent_class.is_vgpr() || parent_class.is_linear_vgpr()) return;
  node.parent = parent;
  node.offset = static_cast<int16_t>(offset);
  (*this)[parent].has_children = true;
}

/// Links the operands that come from `first_pred` or a later block.
void Affinities::link_phi(const Instruction& phi, const Block& block, BlockId first_pred) {
  const Definition result = phi.definition();
  if (result.has(DefinitionFlag::Kill)) return;
  const NodeId id = node_of(result.temp());
  (*this)[id].reg_class = result.reg_class();
  (*this)[id].gatherer = &phi;
  const BlockList& preds = predecessors(block, cfg_of(phi));
  for (size_t i = 0; i < preds.size(); ++i)
    if (preds[i] >= first_pred) link(phi.operand(i), id, 0);
}

/// A copy on the way round a loop runs more often than any other that the value could save, so these links come first.
void Affinities::link_loop_phis(const Program& program) {
  for (const Block& block : program.blocks)
    for (const Instruction* phi : phis_of(block))
      link_phi(*phi, block, block.id);
  for (size_t index = program.blocks.size(); index-- > 0;) {
    const Block& block = program.blocks[BlockId(index)];
    for (const Instruction* phi : phis_of(block))
      if ((*this)[node_of(phi->definition().temp())].parent) link_phi(*phi, block, BlockId(0));
  }
}

void Affinities::note_phis(const Block& block) {
  for (const Instruction* phi : phis_of(block)) {
    link_phi(*phi, block, BlockId(0));
    const BlockList& preds = predecessors(block, cfg_of(*phi));
    for (size_t i = 0; i < preds.size(); ++i) {
      if (!phi->operand(i).is_temp()) continue;
      uint32_t& last_use = (*this)[node_of(phi->operand(i).temp())].last_use;
      last_use = std::max(last_use, starts_[preds[i].index() + 1]);
    }
  }
}

void Affinities::note_links(const Instruction& instruction, uint32_t now) {
  const auto operands = instruction.operands();
  for (const Operand operand : operands) {
    if (!operand.is_temp()) continue;
    Node& node = (*this)[node_of(operand.temp())];
    if (node.last_use == 0) node.last_use = operand.has(OperandFlag::Kill) ? now : forever;
    if (operand.has_reg() && is_numbered(operand.reg())) node.plan = operand.reg();
    if (operand.reg() == reg::m0) next_in_m0_ = operand.temp();
  }
  if (instruction.format() == Format::Mimg) note_addresses(instruction, now);
  const auto results = instruction.definitions();
  if (results.empty() || !results[0].is_temp()) return;

  const NodeId first = node_of(results[0].temp());
  switch (instruction.opcode()) {
  case Opcode::p_create_vector:
    (*this)[first].gatherer = &instruction;
    return for_each_member(instruction, [&](Operand member, int offset) { link(member, first, offset); });
  case Opcode::p_split_vector: return note_split(instruction);
  case Opcode::p_extract_vector:
    if ((*this)[first].parent) link(operands[0], first, -static_cast<int>(operands[1].bits() * results[0].bytes()));
    return;
  case Opcode::p_as_uniform:
  case Opcode::p_parallelcopy:
    for (size_t i = 0; i < results.size(); ++i)
      if (results[i].is_temp()) link(operands[i], node_of(results[i].temp()), 0);
    return;
  default: break;
  }
  if (!(*this)[first].parent && !(*this)[first].plan) return;
  if (const std::optional<size_t> tied = tied_operand(instruction))
    link(operands[*tied], first, 0);
  else if (const Operand* accumulator = accumulator_of(instruction, target_))
    link(*accumulator, first, 0);
}

/// The parts stay where the vector is, so the vector goes where the first part with a wish wants to be.
void Affinities::note_split(const Instruction& split) {
  int offset = 0;
  for (const Definition part : split.definitions()) {
    if (part.is_temp() && (*this)[node_of(part.temp())].parent)
      return link(split.operand(0), node_of(part.temp()), -offset);
    offset += static_cast<int>(part.bytes());
  }
}

/// Scattered addresses make the instruction longer, except on gfx12.
void Affinities::note_addresses(const Instruction& image, uint32_t now) {
  if (image.operands().size() <= first_image_address + 1 || target_.level() >= Level::Gfx12) return;
  unsigned dwords = 0;
  bool can_gather = true;
  for_each_member(image, [&](Operand address, unsigned /*offset*/) {
    dwords += address.dwords();
    can_gather &= address.has(OperandFlag::Kill) && !address.reg_class().is_linear_vgpr();
  });
  if (!can_gather || dwords > RegClass::max_size) return;
  const NodeId id(nodes_.size());
  nodes_.push_back({.gatherer = &image, .born = now, .last_use = now, .reg_class = RegClass::vgpr(dwords)});
  for_each_member(image, [&](Operand address, int offset) { link(address, id, offset); });
}

/// Of the masks that gain from vcc, this keeps as many as do not overlap: going backwards, each that fits.
void Affinities::note_masks(const Instruction& instruction, uint32_t now) {
  const Format format = instruction.format();
  const bool may_be_short = format == Format::Vop2 || format == Format::Vopc;
  for (const Definition result : instruction.definitions()) {
    if (result.reg() == reg::vcc) vcc_taken_from_ = now;
    if (!result.is_temp() || !result.is_sgpr() || result.has_reg()) continue;
    Node& node = (*this)[node_of(result.temp())];
    const bool is_mask = may_be_short && instruction.info().definitions().back().type == ValueType::LaneMask;
    node.wants_vcc =
        (node.wants_vcc || (is_mask && !uses_vop3(instruction, target_))) && node.last_use <= vcc_taken_from_;
    if (node.wants_vcc) vcc_taken_from_ = now;
  }
  const auto operands = instruction.operands();
  if (format == Format::Vop2 && operands.size() == 3 && operands[2].is_temp() && operands[2].is_sgpr() &&
      !uses_vop3(instruction, target_))
    (*this)[node_of(operands[2].temp())].wants_vcc = true;
}

}  // namespace aco::ra
