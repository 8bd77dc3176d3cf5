#pragma once

#include "compiler/analysis/path_walk.h"
#include "compiler/hw/hazards/cure.h"

namespace aco::hazards {

/// Turns cures into edits, and reuses the instructions that are there where it can.
class CureWriter {
public:
  CureWriter(Program& program, Arena& scratch) : program_(program), plan_(program, scratch) {}

  void begin(const Block& block) {
    block_ = &block;
    delay_ = nullptr;
    plan_.begin(block.id);
  }
  /// The cures that follow are for the instruction at this position, or for the block's end.
  void move_to(uint32_t position);
  uint32_t line() const { return line_; }
  void apply() { plan_.apply(); }

  Instruction& make(Opcode opcode, unsigned immediate) const;
  Instruction& make_filler(const Cure& cure) const;
  Instruction& insert(Instruction& instruction);
  void put_nop_directly_before();

  // These fail unless such an instruction directly precedes, and has room.
  bool strengthen_depctr(uint16_t immediate);
  bool lengthen_nop(unsigned states);
  /// Replaces an LDSDIR instruction with one whose own fields do some of the cure's waiting, if there is such a one.
  const Instruction* wait_in_place(const Instruction& instruction, const Cure& cure);

private:
  Instruction& create(Opcode opcode, std::initializer_list<Definition> definitions,
                      std::initializer_list<Operand> operands) const;
  const Instruction* preceding(Opcode opcode) const;
  Instruction& edit(uint32_t position);
  void keep_delay_on_target();

  Program& program_;
  EditPlan plan_;
  const Block* block_ = nullptr;
  uint32_t line_ = 0;
  /// The endangered instruction, and where its cures go.
  uint32_t position_ = 0;
  uint32_t gap_ = 0;
  bool is_gap_untouched_ = true;
  /// The edited copy of the last `s_delay_alu` that had a cure inserted into its span.
  Instruction* delay_ = nullptr;
  uint32_t delay_position_ = 0;
};

}  // namespace aco::hazards
