#pragma once

#include "compiler/ir/constraints.h"
#include "compiler/ra/spill/storage.h"

namespace aco::spill {

/// Slots for VGPRs, in scratch memory after the shader's own. The SGPRs that address them are ordinary values, defined
/// at the entry, which the round for SGPRs may spill or rematerialise in turn.
class ScratchStorage final : public SlotStorage {
public:
  ScratchStorage(Program& program, Arena& arena);

  uint32_t row_dwords() const override { return UINT32_MAX; }
  /// A buffer interleaves the lanes dword by dword, which a wider access does not follow.
  unsigned widest_access_bytes() const override { return uses_buffer_ ? 4 : 16; }
  void enter(const Block& block) override;
  void store(Builder& builder, uint32_t slot, Operand value) override;
  void load(Builder& builder, uint32_t slot, Definition result) override;
  void finish(uint32_t slot_dwords) override;

private:
  /// What the code after one entry of the program needs.
  struct Setup {
    BlockId entry;
    /// For each stretch that an instruction's offset can span, the SGPR that points there, if one is needed.
    ArenaVector<TempId> bases;
    TempId descriptor;
    bool is_used = false;
  };
  /// Where the scratch ring is, and this wave's part of it.
  struct Arguments {
    Operand ring;
    Operand wave_offset;
  };

  Instruction& access(Builder& builder, Opcode opcode, uint32_t slot, bool is_store);
  void set_up(const Setup& setup);
  Arguments find_arguments(Block& entry);
  Definition make_value(RegClass reg_class, PhysReg reg = {}) { return {program_.add_temp(reg_class), reg_class, reg}; }

  Program& program_;
  Arena& arena_;
  bool uses_buffer_;
  uint32_t first_byte_;
  int64_t lowest_offset_;
  int64_t stretch_bytes_;
  ArenaVector<Setup> setups_;
};

}  // namespace aco::spill
