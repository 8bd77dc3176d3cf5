#pragma once

#include <array>
#include <cstdint>

#include "compiler/wave/exec/mask_builder.h"
#include "compiler/wave/exec/structure.h"
#include "compiler/wave/exec/survey.h"

namespace aco {

/// The masks that discards and jumps change. A mask is undefined where exec serves in its place, or nothing needs it.
struct CurrentMasks {
  /// The lanes that are not helpers, while helpers run.
  Operand live;
  /// The lanes that no discard has stopped. Outside all constructs that is exec, and only a constant is kept.
  Operand alive;
  /// The lanes that have not left the innermost loop, if it has a divergent continue.
  Operand looping;
  /// The lanes that have not left that loop's current iteration. Outside the loop's ifs that is exec.
  Operand running;
  /// Whether lanes may be waiting for the next iteration.
  bool has_continued = false;
};

/// Knows where every lane is at one point of the program, and emits the instructions that take them to the next.
///
/// Each open construct has saved the lanes that entered it. A jump or a discard does not update all those masks, which
/// would take time and phis in proportion to the depth. It updates `CurrentMasks`, and a construct in which lanes were
/// lost intersects its own mask with one of those when it ends.
class LaneMasks {
public:
  LaneMasks(MaskBuilder& builder, const LaneSurvey& survey, Arena& scratch)
      : builder_(builder), survey_(survey), frames_(scratch) {}

  CurrentMasks current;

  bool is_outermost() const { return frames_.empty(); }
  /// The block at which the innermost construct ends, if there is one.
  BlockId innermost_end() const { return frames_.empty() ? BlockId() : frames_.back().end; }
  /// The innermost construct, if that is a loop.
  const DivergentLoop* loop() const { return frames_.empty() ? nullptr : frames_.back().loop; }
  /// Whether the innermost construct is an if that holds all the lanes of the loop around it.
  bool if_spans_loop() const;
  /// A constant, or a mask that is kept anyway, which equals exec. Undefined if there is none.
  Operand known_exec() const;

  // ---- Constructs ----

  /// `copy_of_exec` is a value that equals exec, or undefined. `is_within_exec` says that the condition has no bit for
  /// an inactive lane.
  void begin_if(Operand condition, BlockId invert, Operand copy_of_exec, bool is_within_exec);
  void begin_else(BlockId merge, bool sets_exec);
  /// `lanes` are those that enter.
  void begin_loop(const DivergentLoop& loop, Operand lanes);
  /// Ends an if or a loop, and brings back the lanes that entered it and have not been lost.
  /// Returns the mask that it copied to exec, if it did.
  Operand end_construct(bool sets_exec);

  /// These take the active lanes out of the iteration, and return in scc whether the wave has others to wait for.
  /// They leave exec as it is, unless no if is open.
  Operand break_out();
  Operand continue_loop();
  /// Where `if_spans_loop`: breaks, ends the if, and activates the lanes that stay.
  Operand break_and_end_if();

  // ---- Helpers and discards ----

  bool runs_helpers() const { return runs_helpers_; }
  void start_helpers(bool saves_live_lanes);
  void stop_helpers(bool sets_exec);
  /// Turns helpers off for one instruction. `resume_helpers` takes the result.
  Operand suspend_helpers();
  void resume_helpers(Operand suspended);
  /// `is_within_exec` promises that the condition has no other live lane than active ones.
  void discard(Operand condition, bool is_within_exec, bool leaves_helpers);
  /// A discard outside all constructs, at which helpers stop for good.
  void discard_and_stop_helpers(Operand condition);

private:
  struct Frame {
    /// Null for an if.
    const DivergentLoop* loop = nullptr;
    BlockId end;
    Operand saved;
    /// The counts when `saved` was last up to date.
    uint32_t jumps = 0;
    uint32_t discards = 0;
    /// For a loop, the masks of the loop around it.
    CurrentMasks outer;
  };

  void push(Frame frame);
  bool is_first_if_of_loop() const;
  /// The innermost construct's lanes are in both masks. The second may be undefined.
  std::array<Operand, 2> lanes_of_construct() const;
  /// Whether exec follows from `live` alone.
  bool is_exec_whole_quads() const { return frames_.empty() && !survey_.terminates; }
  Operand remove_active_from_iteration();
  void drop_dead_lanes(Operand& mask);
  void exit_unless(Operand condition) { builder_.emit_needed(Opcode::p_exit_early_if_not, {}, {condition}); }

  MaskBuilder& builder_;
  const LaneSurvey& survey_;
  ArenaVector<Frame> frames_;
  /// How many divergent jumps the innermost loop has had so far, and how many discards the program.
  uint32_t jumps_ = 0;
  uint32_t discards_ = 0;
  bool runs_helpers_ = false;
};

}  // namespace aco
