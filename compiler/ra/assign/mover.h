#pragma once

#include "compiler/ir/builder.h"
#include "compiler/ra/assign/packing.h"
#include "compiler/support/pass_context.h"

namespace aco::ra {

/// Rearranges live values, with the parallel copies that this takes.
class Mover {
public:
  /// The bounds may grow up to `hard_limit`.
  Mover(State& state, Builder& builder, RegisterDemand hard_limit, PassContext& context)
      : state_(state),
        builder_(builder),
        hard_limit_(hard_limit),
        context_(context),
        pieces_(context.scratch),
        copies_(context.scratch) {}

  /// Names the instruction that the copies are for. They go before it, at the builder's end.
  void move_to(const Block& block, const Instruction& instruction) {
    may_move_linear_ = block.is(BlockKind::TopLevel);
    line_ = instruction.line();
    cause_ = &instruction;
    position_ = builder_.list().size();
  }
  /// Names the start of a block, where nothing can be emitted.
  void move_to_start(const Block& block) {
    may_move_linear_ = false;
    line_ = block.line;
    cause_ = nullptr;
  }

  /// Starts a problem with a piece for each live value that may move, and returns the pieces, for the caller to change
  /// and add to.
  ArenaVector<Piece>& gather();
  Piece& piece_of(TempId value);
  /// Whether the pieces can be placed as things are.
  bool try_to_solve();
  /// Places the pieces, with more registers if it must. On failure it reports an error at `location`.
  bool solve(Location location);
  /// Moves the live values among the first `count` pieces to their places. The caller may add copies before `emit`.
  void move_values(size_t count);
  void add_copy(Definition to, Operand from) { copies_.push_back({to, from}); }
  void emit();
  /// Makes a remark on a move, if they are wanted. `emit` does so for its own.
  void explain(Operand from, PhysReg to) const;

  /// Makes a gap for a linear VGPR, and returns it. Only where all lanes are active may the area change.
  PhysReg make_linear_room(RegClass reg_class, Location location);
  /// Gives back the unused end of the area.
  void shrink_linear_area();
  /// The area stays as it is until the next top-level block, so its gaps go now if `demand` VGPRs would need them.
  void close_linear_gaps(int32_t demand);
  unsigned largest_linear_area() const { return largest_linear_area_; }
  void set_linear_area(unsigned vgprs);

private:
  struct Copy {
    Definition to;
    Operand from;
  };

  bool compact_linear_area();
  bool grow(Shortage shortage);
  Instruction& make_parallel_copy(std::span<const Copy> copies);

  State& state_;
  Builder& builder_;
  RegisterDemand hard_limit_;
  PassContext& context_;
  ArenaVector<Piece> pieces_;
  ArenaVector<Copy> copies_;
  Arena solver_memory_;
  /// Null at the start of a block.
  const Instruction* cause_ = nullptr;
  uint32_t line_ = 0;
  bool may_move_linear_ = false;
  size_t position_ = 0;  // In the builder's list, just after the instruction that precedes the cause.
  unsigned largest_linear_area_ = 0;
};

}  // namespace aco::ra
