// Definitions meet at their iterated dominance frontier (Cytron et al., "Efficiently computing static single assignment
// form and the control dependence graph", 1991). Instead of renaming the whole program, a query climbs the dominator
// tree to the nearest definition or join, and a join gets its phi only when a query arrives there.

#include "compiler/analysis/ssa_builder.h"

#include <algorithm>

namespace aco {

SsaBuilder::SsaBuilder(Program& program, Cfg cfg, const Dominators& dominators, Arena& arena)
    : program_(program),
      cfg_(cfg),
      dominators_(dominators),
      states_(arena, program.blocks.size()),
      first_frontier_(arena, program.blocks.size()),
      frontiers_(arena),
      pending_(arena),
      phis_(arena) {}

void SsaBuilder::begin(RegClass reg_class, BlockId scope, uint32_t line) {
  if (frontiers_.empty()) find_frontiers();
  ++variable_;
  class_ = reg_class;
  scope_ = scope;
  line_ = line;
  pending_.clear();
  phis_.clear();
}

void SsaBuilder::define(BlockId block, Operand value) {
  State& state = state_of(block);
  if (!state.is_defined) pending_.push_back(block);
  state.is_defined = true;
  state.value = value;
}

Operand SsaBuilder::value_at_start(BlockId block) { return value_at_start(block, {}); }

Operand SsaBuilder::value_at_start(BlockId block, Definition result) {
  find_joins();
  if (state_of(block).is_join) return phi_in(block, result);
  const BlockId above = dominators_.immediate_dominator(block);
  return above && block != scope_ ? value_at_end(above) : Operand::undefined(class_);
}

Operand SsaBuilder::value_at_end(BlockId block) {
  find_joins();
  const BlockId provider = provider_of(block);
  const State& state = state_of(provider);
  if (state.is_defined) return state.value;
  return state.is_join ? phi_in(provider) : Operand::undefined(class_);
}

std::span<const SsaBuilder::NewPhi> SsaBuilder::finish() {
  // The list grows as operands ask for further phis.
  for (size_t done = 0; done < phis_.size();) {
    const auto [block, phi] = phis_[done++];
    const BlockList& preds = predecessors(program_.blocks[block], cfg_);
    for (size_t i = 0; i < phi->operands().size(); ++i)
      phi->operand(i) = value_at_end(preds[i]);
  }
  return phis_;
}

SsaBuilder::State& SsaBuilder::state_of(BlockId block) {
  State& state = states_[block];
  if (state.variable != variable_) {
    state = {};
    state.variable = variable_;
  }
  return state;
}

/// A join is in the frontier of every block from a predecessor up to, but without, its own immediate dominator.
void SsaBuilder::find_frontiers() {
  frontiers_.reserve(2 * program_.blocks.size());
  frontiers_.emplace_back();
  for (const Block& join : program_.blocks) {
    const BlockId top = dominators_.immediate_dominator(join.id);
    for (BlockId block : predecessors(join, cfg_)) {
      if (!dominators_.is_reachable(block)) continue;
      while (block != top && frontiers_[first_frontier_[block]].join != join.id) {
        frontiers_.push_back({join.id, first_frontier_[block]});
        first_frontier_[block] = static_cast<uint32_t>(frontiers_.size() - 1);
        block = dominators_.immediate_dominator(block);
      }
    }
  }
}

void SsaBuilder::find_joins() {
  while (!pending_.empty()) {
    const BlockId block = pending_.back();
    pending_.pop_back();
    for (uint32_t entry = first_frontier_[block]; entry != 0; entry = frontiers_[entry].next) {
      const BlockId join = frontiers_[entry].join;
      if (scope_ && (join == scope_ || !dominators_.dominates(scope_, join))) continue;
      State& state = state_of(join);
      if (!state.is_join && !state.is_defined) pending_.push_back(join);
      state.is_join = true;
    }
  }
}

/// The block whose definition or phi reaches the end of `block`, or else the topmost one of the scope.
BlockId SsaBuilder::provider_of(BlockId block) {
  BlockId top = block;
  for (;; top = dominators_.immediate_dominator(top)) {
    State& state = state_of(top);
    if (state.is_defined || state.is_join || top == scope_ || !dominators_.immediate_dominator(top))
      state.provider = top;
    if (state.provider) break;
  }
  for (; block != top; block = dominators_.immediate_dominator(block))
    states_[block].provider = states_[top].provider;
  return states_[top].provider;
}

Operand SsaBuilder::phi_in(BlockId block, Definition result) {
  State& state = states_[block];
  if (!state.phi) {
    const Opcode opcode = cfg_ == Cfg::Linear ? Opcode::p_linear_phi : Opcode::p_phi;
    const size_t count = std::min(predecessors(program_.blocks[block], cfg_).size(), Instruction::max_slots);
    state.phi = &Instruction::create(program_.arena(), opcode, 1, count, line_);
    state.phi->definition() = result.is_temp() ? result : Definition(program_.add_temp(class_), class_);
    phis_.push_back({block, state.phi});
  }
  return {state.phi->definition().temp(), class_};
}

}  // namespace aco
