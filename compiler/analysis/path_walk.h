// Forward dataflow over machine code, for passes that insert instructions according to what may have run before.
#pragma once

#include <algorithm>
#include <cstdint>
#include <new>
#include <utility>

#include "compiler/ir/edges.h"
#include "compiler/ir/program.h"

namespace aco {

/// Where execution can go in a program of the hardware form. It is read off the branches, wherever in their blocks
/// they stand, and so does not depend on the lists of predecessors.
class CodeMap {
public:
  CodeMap(const Program& program, Arena& scratch);

  /// Whether execution can reach the block other than by falling into it.
  bool is_target(BlockId block) const { return targets_[block] != 0; }
  bool contains(Format format) const { return formats_.has(format); }
  bool contains_dpp() const { return contains_dpp_; }
  bool branches_on_vcc() const { return branches_on_vcc_; }
  /// Whether execution can go on in separately compiled code.
  bool leaves_part() const { return leaves_part_; }

private:
  void note_control(const Instruction& instruction);

  IdTable<BlockId, uint8_t> targets_;
  Flags<Format, uint32_t> formats_;
  bool contains_dpp_ = false;
  bool branches_on_vcc_ = false;
  bool leaves_part_ = false;
};

/// Whether the instruction hands over to separately compiled code.
inline bool leaves_part(const Instruction& instruction) {
  return instruction.is(Opcode::s_setpc_b64) || instruction.is(Opcode::s_swappc_b64) ||
         instruction.is(Opcode::s_rfe_b64);
}

/// Whether execution runs off the block's end into separately compiled code.
inline bool falls_out_of_part(const Program& program, const Block& block) {
  return (block.is(BlockKind::EndWithRegs) || &block == &program.blocks.back()) && falls_through(block);
}

/// Insertions and removals that are planned while a block may yet be visited again, and applied at the end.
class EditPlan {
public:
  EditPlan(Program& program, Arena& scratch)
      : program_(program), scratch_(scratch), edits_(scratch), ranges_(scratch, program.blocks.size()) {}

  /// Drops what was planned for the block. The edits that follow belong to it.
  void begin(BlockId block) {
    current_ = &ranges_[block];
    current_->begin = current_->end = static_cast<uint32_t>(edits_.size());
  }

  // Positions are those of the unedited block. Insertions at one position keep their order, and precede a
  // replacement there.
  void insert_before(uint32_t position, Instruction& instruction) { add({position, false, &instruction}); }
  void remove(uint32_t position) { add({position, true, nullptr}); }
  void replace(uint32_t position, Instruction& instruction) { add({position, true, &instruction}); }

  void apply();

private:
  struct Edit {
    uint32_t position;
    bool removes;
    Instruction* inserted;  ///< Null for a plain removal.
  };
  struct Range {
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  void add(Edit edit);

  Program& program_;
  Arena& scratch_;
  ArenaVector<Edit> edits_;
  IdTable<BlockId, Range> ranges_;
  Range* current_ = nullptr;
};

/// Shows a visitor every instruction, with a state that covers all paths to it.
///
/// The visitor's state simply runs on from one block into the next. Copies exist only for branch targets, and a
/// stretch of code from one target to the next is visited again only if a backward branch adds to its copy. Copies
/// only grow, so the walk ends even though the visitor's insertions make its transfer function non-monotonic. The
/// last visit to a block is the one that counts.
///
/// The visitor has:
///
///     State& state()         with `bool State::join(const State&)`, which says whether it changed anything
///     void enter(block)      sets the state of an entry point, or of code that nothing has reached so far
///     void begin(block), void visit(instruction, position), void end(block)
template <typename Visitor>
class PathWalk {
public:
  PathWalk(Program& program, const CodeMap& map, Arena& scratch, Visitor& visitor)
      : program_(program),
        map_(map),
        scratch_(scratch),
        visitor_(visitor),
        targets_(scratch, program.blocks.size()),
        stale_(scratch),
        sweep_(scratch) {}

  void run() {
    for (size_t next = 0; next < program_.blocks.size();) {
      const Block& block = program_.blocks[BlockId(next)];
      if (next == 0 || block.is(BlockKind::Resume) || !targets_[block.id].state) {
        visitor_.enter(block);
        if (map_.is_target(block.id)) flow_into(block.id);
      }
      next = walk_from(block.id);
      // Settling each loop at once spares the code after it a second visit, but in a tangle of loops it is wasted.
      if (revisits_ <= 2 * next || next == program_.blocks.size()) settle();
    }
  }

private:
  using State = std::remove_reference_t<decltype(std::declval<Visitor>().state())>;

  struct Target {
    State* state = nullptr;
    /// The code from here has been visited with `state` as it is now.
    bool is_current = false;
  };

  /// Revisits stale targets in sweeps of alternating direction, so that a change travels far in one sweep either way.
  void settle() {
    for (bool forward = true; !stale_.empty(); forward = !forward) {
      const auto follows = [forward](BlockId a, BlockId b) { return forward ? a > b : a < b; };
      std::swap(sweep_, stale_);
      std::ranges::make_heap(sweep_, follows);
      while (!sweep_.empty()) {
        std::ranges::pop_heap(sweep_, follows);
        const BlockId block = sweep_.back();
        sweep_.pop_back();
        const size_t waiting = stale_.size();
        walk_from(block);
        ++revisits_;
        for (size_t i = stale_.size(); i-- > waiting;) {
          if (!follows(stale_[i], block)) continue;
          sweep_.push_back(std::exchange(stale_[i], stale_.back()));
          stale_.pop_back();
          std::ranges::push_heap(sweep_, follows);
        }
      }
    }
  }

  /// Visits blocks up to the next branch target or break in the flow, and returns the index of the block there.
  size_t walk_from(BlockId first) {
    if (Target& target = targets_[first]; target.state) {
      visitor_.state() = *target.state;
      target.is_current = true;
    }
    for (size_t index = first.index();;) {
      Block& block = program_.blocks[BlockId(index)];
      walk(block);
      if (++index == program_.blocks.size() || !falls_through(block)) return index;
      if (map_.is_target(BlockId(index))) {
        flow_into(BlockId(index));
        return index;
      }
    }
  }

  /// The visitor marks its rare paths `noinline`, and the rest of it becomes one loop.
  [[gnu::flatten]] void walk(Block& block) {
    visitor_.begin(block);
    uint32_t position = 0;
    for (Instruction* instruction : block.instructions) {
      visitor_.visit(*instruction, position++);
      if (!instruction->is_branch()) continue;
      for (BlockId destination : instruction->branch().targets)
        if (destination) flow_into(destination);
    }
    visitor_.end(block);
  }

  [[gnu::noinline]] void flow_into(BlockId block) {
    Target& target = targets_[block];
    if (!target.state) {
      target.state = new (scratch_.allocate(sizeof(State), alignof(State))) State(visitor_.state());
    } else if (target.state->join(visitor_.state()) && target.is_current) {
      target.is_current = false;
      stale_.push_back(block);
    }
  }

  Program& program_;
  const CodeMap& map_;
  Arena& scratch_;
  Visitor& visitor_;
  IdTable<BlockId, Target> targets_;
  /// The targets whose state has grown since their last visit, and a heap of those that this sweep will reach.
  ArenaVector<BlockId> stale_;
  ArenaVector<BlockId> sweep_;
  size_t revisits_ = 0;
};

}  // namespace aco
