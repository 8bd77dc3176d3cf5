// A walk along the branches. While it is inside a construct, the blocks at which that may be left have labels, and a
// branch to one of them ends the walk with an exit.
#include "compiler/spirv/control_tree.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace aco::spirv {
namespace {

using enum spv::Op;
using enum Item::Kind;

/// SPIR-V's own limit.
constexpr unsigned max_nesting = 1023;
/// No id is 0.
constexpr uint32_t nowhere = 0;

class TreeBuilder {
public:
  TreeBuilder(const Module& module, const Function& function) : module_(module), function_(function) {}

  Sequence build() {
    Sequence body;
    body.items.push_back({Open, return_label});
    walk(body, function_.entry);
    place(body, return_label);
    return body;
  }

private:
  static constexpr uint32_t return_label = 0;

  struct LabelState {
    uint32_t block = nowhere;
    /// The label that the block had before this one.
    std::optional<uint32_t> hidden;
    bool is_case = false;
    /// A branch goes there.
    bool is_reached = false;
    unsigned exits = 0;
  };

  struct Case {
    uint32_t block;
    /// None if the switch goes straight out of itself.
    std::optional<uint32_t> label;
    Sequence body;
    /// The case that it falls into.
    Case* next = nullptr;
    bool is_fallen_into = false;
  };

  // ---- Labels ----

  uint32_t add_label(uint32_t block) {
    const auto label = static_cast<uint32_t>(labels_.size());
    labels_.push_back({block, std::exchange(label_at_[block], label)});
    return label;
  }
  uint32_t open(Sequence& sequence, uint32_t block) {
    return sequence.items.emplace_back(Item{Open, add_label(block)}).number;
  }
  void retire(uint32_t label) { label_at_[labels_[label].block] = labels_[label].hidden; }

  void exit(Sequence& sequence, uint32_t label) {
    sequence.items.push_back({Exit, label});
    sequence.falls = false;
    ++labels_[label].exits;
  }
  /// For a sequence whose end leads to the label anyway.
  void drop_last_exit(Sequence& sequence, uint32_t label) {
    if (sequence.items.empty() || sequence.items.back().kind != Exit || sequence.items.back().number != label) return;
    sequence.items.pop_back();
    sequence.falls = true;
    --labels_[label].exits;
  }
  void place(Sequence& sequence, uint32_t label) {
    drop_last_exit(sequence, label);
    sequence.items.push_back({Label, label});
    sequence.falls |= labels_[label].exits != 0;
  }
  /// The block at which the walk goes on, if any.
  uint32_t leave(uint32_t label) {
    retire(label);
    return labels_[label].is_reached ? labels_[label].block : nowhere;
  }

  // ---- The walk ----

  void walk(Sequence& sequence, uint32_t block) {
    if (++depth_ > max_nesting) refuse("control flow nests more than {} deep", max_nesting);
    while (block != nowhere) {
      if (const std::optional<uint32_t> label = label_at_[block]) {
        labels_[*label].is_reached = true;
        if (labels_[*label].is_case) entered_cases_.push_back(block);
        exit(sequence, *label);
        break;
      }
      if (!visited_.insert(block).second) refuse("the branches to block %{} are not structured", block);
      const std::optional<Instruction>& merge = function_.block(block).merge;
      block = merge && merge->is(OpLoopMerge) ? add_loop(sequence, block, *merge) : add_block(sequence, block);
    }
    --depth_;
  }

  bool does_something(const BasicBlock& block) const {
    const Instruction& last = block.terminator;
    if (!block.phis.empty() || !block.body.empty()) return true;
    if (last.is(OpReturnValue) || last.is(OpKill) || last.is(OpTerminateInvocation)) return true;
    return std::ranges::any_of(successors_of(module_, last),
                               [&](uint32_t next) { return !function_.block(next).phis.empty(); });
  }

  /// This and the next three return the block that follows what they add.
  uint32_t add_block(Sequence& sequence, uint32_t id) {
    const BasicBlock& block = function_.block(id);
    const Instruction& last = block.terminator;
    if (does_something(block)) sequence.items.push_back({Block, id});
    const uint32_t merge = block.merge && block.merge->is(OpSelectionMerge) ? (*block.merge)[1] : nowhere;
    switch (last.opcode()) {
    case OpBranch: return last[1];
    case OpBranchConditional: return add_if(sequence, last, merge, merge == nowhere ? 0 : (*block.merge)[2]);
    case OpSwitch: return add_switch(sequence, last, merge);
    case OpReturn:
    case OpReturnValue: exit(sequence, return_label); return nowhere;
    default: return nowhere;
    }
  }

  uint32_t add_if(Sequence& sequence, const Instruction& branch, uint32_t merge, uint32_t hints) {
    const uint32_t targets[] = {branch[2], branch[3]};
    const uint32_t label = open(sequence, merge);
    uint32_t next = nowhere;
    if (targets[0] == targets[1] && merge == nowhere) {
      next = targets[0];
    } else if (targets[0] == targets[1]) {
      walk(sequence, targets[0]);
    } else {
      // Without a merge, one side leaves a construct and the other goes on.
      if (merge == nowhere && label_at_[targets[0]].has_value() != label_at_[targets[1]].has_value())
        next = targets[label_at_[targets[0]].has_value()];
      Item choice{If, 0, {&branch}};
      if (hints == static_cast<uint32_t>(spv::SelectionControlMask::Flatten))
        choice.test.control = nir::IfControl::Flatten;
      if (hints == static_cast<uint32_t>(spv::SelectionControlMask::DontFlatten))
        choice.test.control = nir::IfControl::DontFlatten;
      for (const size_t side : {0, 1}) {
        if (targets[side] != next) walk(choice.arms[side], targets[side]);
        drop_last_exit(choice.arms[side], label);
      }
      append_if(sequence, std::move(choice));
    }
    place(sequence, label);
    return std::max(leave(label), next);
  }

  static void append_if(Sequence& sequence, Item choice) {
    sequence.falls = choice.arms[0].falls || choice.arms[1].falls;
    sequence.items.push_back(std::move(choice));
  }

  uint32_t add_loop(Sequence& sequence, uint32_t header, const Instruction& merge) {
    const uint32_t end = open(sequence, merge[1]);
    Item loop{Loop, end};
    if (merge[3] & static_cast<uint32_t>(spv::LoopControlMask::Unroll)) loop.loop_control = nir::LoopControl::Unroll;
    if (merge[3] & static_cast<uint32_t>(spv::LoopControlMask::DontUnroll))
      loop.loop_control = nir::LoopControl::DontUnroll;
    Sequence& body = loop.arms[0];
    const uint32_t repeat = open(body, header);
    const uint32_t step = open(body, merge[2] == header ? nowhere : merge[2]);
    walk(body, add_block(body, header));
    place(body, step);
    walk(body, leave(step));
    place(body, repeat);
    // Nothing but killed lanes gets here if the loop never repeats.
    if (leave(repeat) == nowhere && body.falls) exit(body, end);
    sequence.items.push_back(std::move(loop));
    sequence.falls = labels_[end].exits != 0;
    return leave(end);
  }

  // ---- Switches ----

  /// Cases that fall into each other make a chain. Each chain gets an `if`, but for the default's, which comes last.
  uint32_t add_switch(Sequence& sequence, const Instruction& branch, uint32_t merge) {
    const uint32_t end = open(sequence, merge);
    std::vector<Case> cases;
    for (const uint32_t target : successors_of(module_, branch))
      cases.push_back({target, label_at_[target] ? std::nullopt : std::optional(open(sequence, target))});
    walk_cases(cases);

    std::vector<Case*> last_chain;
    size_t placed = 0;
    for (Case& first : cases) {
      if (first.is_fallen_into) continue;
      std::vector<Case*> chain;
      Item choice{If, 0, {&branch}};
      for (Case* link = &first; link; link = link->next) {
        chain.push_back(link);
        choice.test.targets.push_back(link->block);
      }
      placed += chain.size();
      if (std::ranges::count(choice.test.targets, branch[2]) != 0) {
        last_chain = chain;
        continue;
      }
      append_chain(choice.arms[0], branch, chain);
      if (choice.arms[0].falls) exit(choice.arms[0], end);
      append_if(sequence, std::move(choice));
    }
    if (placed != cases.size()) refuse("the cases of a switch fall into each other in a circle");
    append_chain(sequence, branch, last_chain);
    place(sequence, end);
    return leave(end);
  }

  void walk_cases(std::vector<Case>& cases) {
    std::unordered_map<uint32_t, Case*> case_at;
    for (Case& one : cases) {
      case_at[one.block] = &one;
      if (one.label) labels_[*one.label].is_case = true;
    }
    for (Case& one : cases) {
      const size_t earlier = entered_cases_.size();
      if (one.label) retire(*one.label);
      walk(one.body, one.block);
      if (one.label) label_at_[one.block] = one.label;
      for (; entered_cases_.size() > earlier; entered_cases_.pop_back()) {
        Case* next = case_at[entered_cases_.back()];
        if (!next || (next != one.next && (one.next || next->is_fallen_into)))
          refuse("the case at block %{} falls through in a way that is not structured", one.block);
        one.next = next;
        next->is_fallen_into = true;
      }
    }
    for (const Case& one : cases)
      if (one.label) retire(*one.label);
  }

  /// For lanes that all enter the chain somewhere.
  void append_chain(Sequence& sequence, const Instruction& branch, std::span<Case* const> chain) {
    for (Case* link : chain.first(chain.size() - 1)) {
      drop_last_exit(link->body, *link->next->label);
      append_if(sequence, {If, 0, {&branch, {link->block}, link != chain.front()}, {std::move(link->body), {}}});
      place(sequence, *link->next->label);
    }
    Sequence& last = chain.back()->body;
    std::ranges::move(last.items, std::back_inserter(sequence.items));
    sequence.falls = last.falls;
  }

  const Module& module_;
  const Function& function_;
  std::vector<LabelState> labels_{1};
  std::unordered_map<uint32_t, std::optional<uint32_t>> label_at_;
  std::unordered_set<uint32_t> visited_;
  /// The cases that the ones being walked fall into.
  std::vector<uint32_t> entered_cases_;
  unsigned depth_ = 0;
};

}  // namespace

Sequence build_control_tree(const Module& module, const Function& function) {
  return TreeBuilder(module, function).build();
}

std::vector<SwitchCase> cases_of(const Module& module, const Instruction& branch) {
  const unsigned words = module.literal_words(branch);
  std::vector<SwitchCase> cases;
  for (size_t position = 3; position < branch.size(); position += words + 1)
    cases.push_back(
        {branch[position] | (words == 2 ? uint64_t{branch[position + 1]} << 32 : 0), branch[position + words]});
  return cases;
}

std::vector<uint32_t> successors_of(const Module& module, const Instruction& terminator) {
  std::vector<uint32_t> targets;
  if (terminator.is(OpBranch)) targets = {terminator[1]};
  if (terminator.is(OpBranchConditional)) targets = {terminator[2], terminator[3]};
  if (terminator.is(OpSwitch)) {
    targets = {terminator[2]};
    for (const SwitchCase& one : cases_of(module, terminator))
      targets.push_back(one.target);
  }
  std::unordered_set<uint32_t> seen;
  std::erase_if(targets, [&](uint32_t target) { return !seen.insert(target).second; });
  return targets;
}

}  // namespace aco::spirv
