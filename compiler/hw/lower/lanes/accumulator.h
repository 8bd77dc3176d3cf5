#pragma once

#include <optional>

#include "compiler/hw/lower/lanes/lane_builder.h"
#include "compiler/hw/lower/lanes/provisions.h"
#include "compiler/ir/lane_operation.h"

namespace aco {

/// The running value of a reduction or scan, in linear VGPRs, with the arithmetic on it. It knows the sizes of values
/// and nothing of which lanes meet. The instruction's slots are:
///
///     result, saved exec, [scalar temporary], scc, [vcc] = source, accumulator, spare or undef
///
/// The optional ones are claimed only when an instruction needs them.
class Accumulator {
public:
  Accumulator(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction, LaneOperation operation);

  const LaneOperation& operation() const { return operation_; }
  unsigned dwords() const { return dwords_; }
  PhysReg value() const { return value_; }
  PhysReg saved_exec() const { return saved_exec_; }
  /// Linear VGPRs for a second value.
  PhysReg spare();
  PhysReg scalar_temporary();
  /// Makes what is in the spare registers the running value.
  void take_spare();

  /// Enables all lanes, and gives the source to those that were active and the identity to the others.
  void load();
  /// Whether `combine` accepts DPP.
  bool combines_through_dpp() const;
  /// Writes `other op value` to `to`. `other` is in SGPRs, the spare registers, or with DPP the running value's own.
  /// Returns the last instruction.
  Instruction& combine(PhysReg to, PhysReg other, std::optional<Dpp16Fields> dpp = {});

  // With exec restored, these write a result in VGPRs. A sub-dword result leaves the other bytes of its register alone.
  void store();
  void combine_and_store(PhysReg other);

private:
  Instruction& emit(Opcode opcode, PhysReg to, Operand first, Operand second);
  Instruction& add_wide(PhysReg to, PhysReg other, std::optional<Dpp16Fields> dpp);
  Instruction& select_wide(PhysReg to, PhysReg other);
  Instruction& multiply_wide(PhysReg to, PhysReg other);
  Operand beside_vcc(PhysReg other, unsigned dword);
  void store_part(Definition result);

  LaneBuilder& lanes_;
  Provisions& provisions_;
  const Instruction& instruction_;
  LaneOperation operation_;
  unsigned bytes_;
  unsigned dwords_;
  PhysReg saved_exec_;
  PhysReg value_;
  PhysReg spare_;
};

}  // namespace aco
