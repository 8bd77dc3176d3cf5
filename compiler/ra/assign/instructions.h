#pragma once

#include "compiler/ra/assign/mover.h"
#include "compiler/ra/assign/placer.h"

namespace aco::ra {

/// Gives registers to one instruction after another, phis apart.
class InstructionAssigner {
public:
  InstructionAssigner(State& state, Placer& placer, Mover& mover, Arena& scratch)
      : state_(state),
        target_(state.program().target),
        placer_(placer),
        mover_(mover),
        dying_(scratch),
        chosen_(scratch),
        private_copies_(scratch) {}

  void enter_block(bool is_in_loop);
  /// Emits the copies that the instruction needs, and rewrites it. It fails with an error, or not at all.
  bool assign(const Block& block, Instruction& instruction);

private:
  struct Dying {
    TempId value;
    bool is_late;
  };
  /// An operand that reads a copy which is made for it alone, so that the value can stay where it is.
  struct PrivateCopy {
    size_t operand;
    Operand source;
  };
  /// A private copy in m0 or scc, which serves again until the register is written.
  struct KeptCopy {
    TempId value;
    TempId name;
  };

  bool is_plain(const Instruction& instruction) const;
  bool assign_plainly(Instruction& instruction);

  bool dies_early(TempId value) const;
  bool is_readable(size_t index, PhysReg reg) const;
  bool is_overwritten(Operand operand) const;
  bool needs_private_copy(size_t index) const;
  bool shares_private_copy(size_t index) const;
  bool scan_operands();
  void reuse_kept_copies();
  bool settle_operands();
  void make_private_copies(std::span<const Piece> pieces);
  void read_from_copy(size_t index, TempId copy);

  void release_dying(bool late);
  PhysReg natural_place(size_t index, unsigned offset) const;
  void take_result(size_t index, PhysReg reg);
  bool place_results();
  void unplace_results();
  bool make_room();
  void read_members_in_place(std::span<const Piece> pieces, PhysReg base);
  bool place_linear_results();

  void read_from_home(Operand& operand) const;
  void commit();
  void finish(Instruction& instruction);
  KeptCopy* kept_in(PhysReg reg) { return reg == reg::m0 ? &kept_in_m0_ : reg == reg::scc ? &kept_in_scc_ : nullptr; }

  State& state_;
  const Target& target_;
  Placer& placer_;
  Mover& mover_;
  bool is_in_loop_ = false;
  KeptCopy kept_in_m0_;
  KeptCopy kept_in_scc_;

  // About the current instruction.
  Instruction* instruction_ = nullptr;
  std::optional<size_t> tied_;
  bool has_subdword_ = false;
  PhysReg vector_place_;  // Worth clearing for a p_create_vector.
  ArenaVector<Dying> dying_;
  ArenaVector<PhysReg> chosen_;
  ArenaVector<PrivateCopy> private_copies_;
};

}  // namespace aco::ra
