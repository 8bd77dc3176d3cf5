#pragma once

#include "compiler/ra/assign/affinities.h"
#include "compiler/ra/assign/state.h"

namespace aco::ra {

/// Picks free registers for results, with an eye on the copies that later instructions would need. It moves nothing.
///
/// The first member of a vector or a phi to get a register makes a plan for the whole, which reserves the places of the
/// others. Other values keep out of reserved registers while there is a choice.
class Placer {
public:
  Placer(const State& state, Affinities& affinities, bool may_use_vcc)
      : state_(state), affinities_(affinities), may_use_vcc_(may_use_vcc) {}

  /// Names the instruction that the questions are about. Its operands are still values.
  void move_to(BlockId block, size_t index) { now_ = affinities_.start_of(block) + static_cast<uint32_t>(index); }

  /// Whether the registers are free, and suit the result.
  bool fits(const Instruction& instruction, Definition result, PhysReg reg) const;
  /// Whether the class may be in that place, taken or not.
  bool admits(RegClass reg_class, PhysReg reg) const;

  /// Where the value's affinities want it, or nothing.
  PhysReg planned_for(TempId value) const;
  /// The nearest plan further up that was not made for this value's sake. To miss it costs a copy.
  PhysReg binding_plan_for(TempId value) const;
  /// The best free registers for a result, or none.
  PhysReg choose(const Instruction& instruction, Definition result) const;
  /// Where a p_create_vector saves the most copies, even after those that clear the place. None if it saves none.
  PhysReg choose_in_place(const Instruction& vector) const;
  /// Where a value that is in that vector's way would best go, or none.
  PhysReg refuge_for(const Instruction& vector, TempId value) const;
  /// Any free registers, if possible not reserved.
  PhysReg find_free(TempId value, RegClass reg_class) const;

  /// Lets the plans follow from where a value was defined, or has moved.
  void note_definition(TempId value, PhysReg reg);
  /// Reserves the registers that a finished instruction may still access, since writing them would need a wait.
  void note_slow_accesses(const Instruction& instruction);
  /// Steers later results away from the SGPRs that a finished VALU instruction has exposed to gfx12's hazard.
  void note_valu_reads(const Instruction& instruction);

private:
  using Node = Affinities::Node;
  using NodeId = Affinities::NodeId;

  /// A register is meant for a value that is born in this span of time.
  struct Reservation {
    uint32_t from = 0;
    uint32_t until = 0;
  };

  const Node& node_of(TempId value) const { return affinities_[affinities_.node_of(value)]; }
  bool suits_m0(TempId value) const;
  bool is_misplaced(TempId value) const;
  PhysReg choose_for_vector(const Instruction& instruction, Definition result) const;
  PhysReg find_quiet(const Instruction& instruction, Definition result) const;
  bool is_reserved(RegRange range, uint32_t last_use) const;
  bool will_be_free(NodeId vector, PhysReg base) const;
  void reserve(NodeId id);
  void reserve(RegRange range, Reservation span);
  bool ends_in(TempId value, TempId heir) const;
  int moves_saved(const Instruction& vector, PhysReg base) const;

  const State& state_;
  Affinities& affinities_;
  bool may_use_vcc_;
  uint32_t now_ = 0;
  std::array<Reservation, PhysReg::count> reservations_;
  /// When the latest value in each register is read for the last time.
  std::array<uint32_t, PhysReg::count> last_reads_{};
  /// The SGPR pairs in which an ALU's result would need a wait before it is read.
  RegSet exposed_;
};

}  // namespace aco::ra
