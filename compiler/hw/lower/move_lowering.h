// Pseudo-instructions that move values, or parts of them, between registers.
#pragma once

#include "compiler/hw/lower/parallel_copy.h"

namespace aco {

class MoveLowering {
public:
  MoveLowering(Builder& builder, FreeRegisters& free, PassContext& context)
      : builder_(builder), free_(free), diagnostics_(context.diagnostics), copy_(builder, free, context) {}

  void parallel_copy(const Instruction& instruction);
  /// Also p_start_linear_vgpr, whose operands fill only the active lanes.
  void create_vector(const Instruction& instruction);
  void split_vector(const Instruction& instruction);
  void extract_vector(const Instruction& instruction);
  void as_uniform(const Instruction& instruction);
  void extract(const Instruction& instruction);
  void insert(const Instruction& instruction);
  void spill(const Instruction& instruction);
  void reload(const Instruction& instruction);
  /// An image instruction whose first address is a linear VGPR. That holds all the addresses, as computed in
  /// whole-quad mode, but for the first few: those are the operands that follow it.
  void image_with_linear_address(const Instruction& instruction);

private:
  template <typename Reader>
  void write_from_vector_alu(Definition result, Reader read);
  void extract_scalar(const Instruction& instruction, unsigned offset, unsigned bits, bool is_signed);
  void copy_field(Definition to, unsigned to_offset, Operand from, unsigned from_offset, unsigned bytes);

  Builder& builder_;
  FreeRegisters& free_;
  Diagnostics& diagnostics_;
  ParallelCopy copy_;
};

}  // namespace aco
