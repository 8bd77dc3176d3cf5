#pragma once

#include "compiler/analysis/dominators.h"
#include "compiler/ra/spill/storage.h"

namespace aco::spill {

/// Slots for SGPRs, in the lanes of linear VGPRs. Each VGPR lives between the top-level blocks around its accesses.
class LaneStorage final : public SlotStorage {
public:
  LaneStorage(Program& program, const Dominators& dominators, Arena& arena);

  uint32_t row_dwords() const override { return program_.target.wave_size(); }
  unsigned widest_access_bytes() const override { return 4 * row_dwords(); }
  void enter(const Block& block) override;
  void store(Builder& builder, uint32_t slot, Operand value) override;
  void load(Builder& builder, uint32_t slot, Definition result) override;
  void finish(uint32_t slot_dwords) override;

  /// The most VGPRs that it takes at once.
  int32_t vgprs() const { return vgprs_; }
  /// How many of them start before the shader has set up exec. The arguments cannot move out of their way there.
  int32_t early_vgprs() const { return early_vgprs_; }

private:
  struct Row {
    TempId vgpr;
    BlockId dominator;  // Of the accesses.
    BlockId last;
  };

  Operand access(uint32_t slot);
  bool is_top_level(BlockId block) const;
  BlockId start(const Row& row);
  void end(const Row& row, BlockId first);
  void insert(Block& block, size_t position, Opcode opcode, TempId vgpr);

  Program& program_;
  const Dominators& dominators_;
  IdTable<BlockId, uint32_t> depths_;
  ArenaVector<Row> rows_;
  size_t first_row_ = 0;  // Each entry of the program has rows of its own.
  BlockId block_;
  int32_t vgprs_ = 0;
  int32_t early_vgprs_ = 0;
};

}  // namespace aco::spill
