// Needs the hardware form without its waits, and in wave32 leaves pairs of VALU instructions joined in VOPD
// instructions, which issue at once.
//
// Within a window of dependences, each instruction that can be a half (dual/halves.h) takes the nearest later one that
// suits it and that does not depend on it. The two then count as one node, so that later pairs make no cycle. A pair
// stands where its later half stood, and what depends on the earlier half sinks with it. No memory access sinks, and
// nothing rises, so no load starts later and no wait comes sooner.

#include "compiler/sched/vopd.h"

#include <algorithm>

#include "compiler/analysis/dependences.h"
#include "compiler/ir/builder.h"
#include "compiler/sched/dual/halves.h"

namespace aco {
namespace {

using Window = DependenceWindow;
using Mask = Window::Mask;

/// How many nodes apart the halves of a pair may be.
constexpr unsigned reach = 24;

class Pairer {
public:
  Pairer(Program& program, PassContext& context)
      : program_(program),
        context_(context),
        window_(program),
        rewriter_(program, context.scratch),
        spellings_(context.scratch) {
    spellings_.reserve(Window::capacity);
  }

  void visit(Block& block) {
    std::span<Instruction* const> rest = block.instructions;
    size_t halves = 0;
    if (std::ranges::none_of(rest, [&](const Instruction* each) { return dual::may_be_half(*each) && ++halves == 2; }))
      return;
    InstructionList& output = rewriter_.list();
    while (!rest.empty()) {
      const size_t taken = window_.build(rest);
      const size_t length = taken != 0 ? taken : Window::fence_length(rest);
      if (taken > 1 && find_pairs())
        emit();
      else
        output.insert(output.end(), rest.data(), rest.data() + length);
      rest = rest.subspan(length);
    }
    rewriter_.commit(block);
  }

private:
  bool find_pairs() {
    Mask unpaired = 0;
    accesses_ = 0;
    sunk_ = 0;
    if (spellings_.size() < window_.size()) spellings_.resize(window_.size());
    for (unsigned node = 0; node < window_.size(); ++node) {
      const Instruction& instruction = window_[node].front();
      if (!instruction.is_valu() && !instruction.is_salu())
        accesses_ |= Window::bit(node);
      else if (dual::may_be_half(instruction))
        unpaired |= Window::bit(node);
    }
    if ((unpaired & (unpaired - 1)) == 0) return false;
    spelt_ = 0;
    find_ancestors();
    while (unpaired) {
      const unsigned first = Window::lowest(unpaired);
      unpaired &= unpaired - 1;
      unpaired &= ~pair_with_one_of(first, unpaired);
    }
    return sunk_ != 0;
  }

  void find_ancestors() {
    for (unsigned node = 0; node < window_.size(); ++node) {
      Mask indirect = 0;
      for (Mask each = window_[node].predecessors; each; each &= each - 1)
        indirect |= ancestors_[Window::lowest(each)];
      ancestors_[node] = indirect | window_[node].predecessors;
      incompatible_[node] = indirect | window_[node].producers;
      pairs_[node] = nullptr;
    }
  }

  const dual::Spellings& spellings_of(unsigned node) {
    if (!(spelt_ & Window::bit(node))) spellings_[node].find(window_[node].front(), program_.target);
    spelt_ |= Window::bit(node);
    return spellings_[node];
  }

  /// Returns the partner, if it finds one.
  Mask pair_with_one_of(unsigned first, Mask candidates) {
    const Mask own = Window::bit(first);
    const Mask near = ((Window::bit(reach) - 1) << first) << 1;
    for (Mask each = ((candidates & ~ancestors_[first]) | accesses_) & near; each; each &= each - 1) {
      const unsigned second = Window::lowest(each);
      if (accesses_ & Window::bit(second)) {
        if (ancestors_[second] & own) break;
        continue;
      }
      if (incompatible_[second] & own) continue;
      if (spellings_of(first).halves().empty()) break;
      const std::optional<dual::Pair> pair = dual::find_pair(spellings_[first], spellings_of(second), program_.target);
      if (!pair) continue;
      const Instruction& origin = window_[first].front();
      if (!context_.allow_rewrite("pair", origin.location())) break;
      pairs_[second] = &dual::create_instruction(*pair, program_.arena(), origin.line());
      join(first, second);
      return Window::bit(second);
    }
    return 0;
  }

  /// From now on `second` stands for both.
  void join(unsigned first, unsigned second) {
    const Mask both = Window::bit(first) | Window::bit(second);
    const Mask joined = ancestors_[first] | ancestors_[second] | both;
    for (unsigned node = 0; node < window_.size(); ++node) {
      const Mask inherited = ancestors_[node] & both ? joined : 0;
      ancestors_[node] |= inherited;
      incompatible_[node] |= inherited;
    }
    ancestors_[second] = joined & ~both;
    sunk_ |= Window::bit(first);
  }

  /// Each node goes as early as its place and its ancestors allow.
  void emit() {
    for (Mask left = window_.all() & ~sunk_; left;) {
      Mask each = left;
      while (ancestors_[Window::lowest(each)] & left)
        each &= each - 1;
      const unsigned node = Window::lowest(each);
      left &= ~Window::bit(node);
      if (pairs_[node])
        rewriter_.append(*pairs_[node]);
      else
        for (Instruction* instruction : window_[node].instructions())
          rewriter_.append(*instruction);
    }
  }

  Program& program_;
  PassContext& context_;
  Window window_;
  BlockRewriter rewriter_;
  Mask accesses_ = 0;  ///< To memory, and exports.
  Mask sunk_ = 0;      ///< The earlier halves of pairs.
  Mask spelt_ = 0;     ///< Those whose spellings have been needed.
  std::array<Mask, Window::capacity> ancestors_;
  /// The ancestors that it cannot issue with: all but those that only read what it overwrites.
  std::array<Mask, Window::capacity> incompatible_;
  std::array<Instruction*, Window::capacity> pairs_;
  ArenaVector<dual::Spellings> spellings_;
};

}  // namespace

void pair_instructions(Program& program, PassContext& context) {
  if (!program.target.has(Feature::Vopd) || program.target.is_wave64()) return;
  Pairer pairer(program, context);
  for (Block& block : program.blocks)
    pairer.visit(block);
}

}  // namespace aco
