// How a wave ends: its early exits, its last exports, its ordered section, and the handing over to another part.
#pragma once

#include <span>

#include "compiler/ir/builder.h"

namespace aco {

/// Is shown the instructions that bear on endings, in program order. Only `finish` knows enough to complete them.
class Endings {
public:
  Endings(Builder& builder, Arena& scratch)
      : builder_(builder),
        program_(builder.program()),
        exits_(scratch),
        final_exports_(scratch),
        closing_blocks_(scratch),
        handing_blocks_(scratch) {}

  void enter_block(const Block& block);
  void leave_block(const Block& block);

  /// `rest` is what follows the p_exit_early_if_not in its block.
  void exit_early(const Instruction& exit, std::span<Instruction* const> rest);
  void note_export(Instruction& exported);
  /// Comes before the s_endpgm is appended.
  void end_program();
  /// Comes before the jump to the next part is appended.
  void jump_to_next_part();
  void fall_into_next_part();

  void begin_ordered_section() { is_in_ordered_section_ = true; }
  void end_ordered_section();

  /// Appends the blocks that exits lead to, and completes the exports.
  void finish();

private:
  struct Exit {
    Instruction* branch;
    BlockId block;
    bool is_in_ordered_section;
  };

  bool is_pixel_shader() const { return program_.info.hardware_stage == HardwareStage::Pixel; }
  void leave_ordered_section();
  void complete_exports();
  void emit_null_export(Builder& builder) const;
  void mark_done(Instruction& exported) const;
  void add_exit_block(bool ends_ordered_section);
  void lead_to_end_of_code();
  void link(BlockId from, Block& to);

  Builder& builder_;
  Program& program_;
  const Block* block_ = nullptr;
  ArenaVector<Exit> exits_;

  /// The last pixel or position export of the block so far, and of the program.
  Instruction* block_export_ = nullptr;
  Instruction* last_export_ = nullptr;
  ArenaVector<Instruction*> final_exports_;
  bool exports_colour_ = false;
  bool exports_depth_ = false;

  BlockList closing_blocks_;  ///< Those of a pixel shader that end with s_endpgm.
  BlockList handing_blocks_;  ///< Those with a p_end_with_regs.
  bool has_next_part_ = false;

  bool is_in_ordered_section_ = false;
  bool is_section_done_ = false;  ///< It ended inside control flow, and the message is still to be sent.
};

}  // namespace aco
