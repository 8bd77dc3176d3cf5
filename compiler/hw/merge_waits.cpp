// Joins waits that only a little arithmetic keeps apart.
//
// Needs and leaves: machine code. Nothing is waited for later than before.
//
// A wait may always be met early. If no operation is issued in between, it then costs at most the time of the
// instructions that it passes, which could have run in the shadow of the later result. Where that time is short, the
// wait joins the one before it, provided that the two together take fewer instructions.
#include "compiler/hw/merge_waits.h"

#include "compiler/analysis/timing.h"
#include "compiler/ir/counters.h"
#include "compiler/ir/wait_sequence.h"

namespace aco {
namespace {

/// The most that a wait passes, in issue slots of simple instructions.
constexpr unsigned reach = 8;

bool is_wait(const Instruction& instruction) { return instruction.info().cost == CostClass::Wait; }

/// Neighbouring wait instructions.
struct WaitGroup {
  size_t first = 0;
  size_t end = 0;
  WaitCounts counts;

  size_t size() const { return end - first; }
};

class WaitMerger {
public:
  WaitMerger(Program& program, PassContext& context) : program_(program), context_(context) {}

  void merge_in(InstructionList& list) {
    bool has_gaps = false;
    WaitGroup open;
    unsigned distance = 0;
    for (size_t index = 0; index < list.size();) {
      const WaitGroup group = is_wait(*list[index]) ? group_at(list, index) : WaitGroup();
      if (group.size() == 0) {
        distance += slots_of(*list[index]);
        ++index;
      } else {
        index = group.end;
        if (open.size() != 0 && join(list, open, group)) {
          has_gaps = true;
        } else {
          open = group;
          distance = 0;
        }
      }
      if (distance <= reach) continue;
      open = {};
      while (index < list.size() && !is_wait(*list[index]))
        ++index;
    }
    if (has_gaps) erase(list, nullptr);
  }

private:
  WaitGroup group_at(const InstructionList& list, size_t index) const {
    const Target& target = program_.target;
    WaitGroup group{index, index, {}};
    for (; group.end < list.size() && is_wait(*list[group.end]); ++group.end) {
      const Instruction& wait = *list[group.end];
      const std::optional<WaitCounts> counts = known_wait(wait, target.level());
      // gfx12's `s_waitcnt` waits for more than it says.
      if (!counts || (wait.is(Opcode::s_waitcnt) && target.has(Feature::SplitCounters))) break;
      group.counts.require(*counts);
    }
    return group;
  }

  /// More than `reach` for an instruction that no wait may pass.
  static unsigned slots_of(const Instruction& instruction) {
    const ClassTiming& timing = timing_of(instruction.info().cost);
    const bool is_scalar_arithmetic = instruction.is_salu() && timing.unit == Unit::Scalar &&
                                      instruction.format() != Format::Sopp && !instruction.is(Opcode::s_getreg_b32);
    return is_scalar_arithmetic || timing.unit == Unit::Valu ? timing.issue : reach + 1;
  }

  /// Has `open` wait for `later` too, if it needs no more instructions for that than it has.
  bool join(InstructionList& list, WaitGroup& open, const WaitGroup& later) {
    WaitCounts counts = open.counts;
    counts.require(later.counts);
    const WaitSequence sequence(counts, program_.target);
    const auto opcodes = sequence.opcodes();
    if (opcodes.size() > open.size() || opcodes.empty()) return false;
    if (!context_.allow_rewrite("merge-waits", list[later.first]->location())) return false;
    const uint32_t line = list[open.first]->line();
    std::fill(list.data() + open.first, list.data() + open.end, nullptr);
    std::fill(list.data() + later.first, list.data() + later.end, nullptr);
    for (size_t i = 0; i < opcodes.size(); ++i)
      list[open.first + i] = &sequence.make(opcodes[i], program_, line);
    open.counts = counts;
    return true;
  }

  Program& program_;
  PassContext& context_;
};

}  // namespace

void merge_waits(Program& program, PassContext& context) {
  WaitMerger merger(program, context);
  for (Block& block : program.blocks)
    merger.merge_in(block.instructions);
}

}  // namespace aco
