#pragma once

#include <cassert>
#include <cstdint>
#include <span>

#include "compiler/ir/fields.h"
#include "compiler/ir/opcode.h"
#include "compiler/ir/operand.h"
#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"

namespace aco {

/// A small record in its program's arena, directly followed by its operands and then its results.
class Instruction {
public:
  /// The most operands, or results, that one instruction can have.
  static constexpr size_t max_slots = UINT16_MAX;

  /// A new instruction with undefined operands and its format's default fields.
  static Instruction& create(Arena& arena, Opcode opcode, size_t definitions, size_t operands, uint32_t line);
  Instruction& clone(Arena& arena) const;

  Instruction& operator=(const Instruction&) = delete;

  Opcode opcode() const { return opcode_; }
  const OpcodeInfo& info() const { return info_of(opcode_); }
  std::string_view name() const { return name_of(opcode_); }
  Format format() const { return format_; }
  bool is(Opcode opcode) const { return opcode_ == opcode; }
  bool has(Trait trait) const { return info().has(trait); }
  /// The new opcode must use the same kind of fields.
  void set_opcode(Opcode opcode) {
    opcode_ = opcode;
    format_ = info().format;
  }

  /// The input line that it comes from, or that caused it.
  uint32_t line() const { return line_; }
  Location location() const { return {line_}; }

  std::span<Operand> operands() { return {reinterpret_cast<Operand*>(this + 1), operand_count_}; }
  std::span<const Operand> operands() const { return {reinterpret_cast<const Operand*>(this + 1), operand_count_}; }
  std::span<Definition> definitions() {
    return {reinterpret_cast<Definition*>(operands().data() + operand_count_), definition_count_};
  }
  std::span<const Definition> definitions() const {
    return {reinterpret_cast<const Definition*>(operands().data() + operand_count_), definition_count_};
  }
  Operand& operand(size_t index) { return operands()[index]; }
  const Operand& operand(size_t index) const { return operands()[index]; }
  Definition& definition(size_t index = 0) { return definitions()[index]; }
  const Definition& definition(size_t index = 0) const { return definitions()[index]; }
  void remove_operand(size_t index);
  void remove_definition(size_t index);

  bool is_pseudo() const { return aco::is_pseudo(format_); }
  bool is_salu() const { return aco::is_salu(format_); }
  bool is_valu() const { return aco::is_valu(format_); }
  bool is_memory() const { return aco::is_memory(format_); }
  bool is_vmem() const { return aco::is_vmem(format_); }
  bool is_branch() const { return format_ == Format::PseudoBranch || (is_salu() && has(Trait::Branch)); }
  bool is_phi() const { return is(Opcode::p_phi) || is(Opcode::p_linear_phi) || is(Opcode::p_boolean_phi); }
  bool has_attribute() const { return format_ == Format::Vintrp || format_ == Format::LdsDir; }

#define ACO_FIELDS(Type, name, applies) \
  Type& name() {                        \
    assert(applies);                    \
    return name##_;                     \
  }                                     \
  const Type& name() const {            \
    assert(applies);                    \
    return name##_;                     \
  }
  ACO_FIELDS(SaluFields, salu, is_salu() && !is_branch())
  ACO_FIELDS(BranchFields, branch, is_branch())
  ACO_FIELDS(ValuFields, valu, is_valu())
  ACO_FIELDS(MemoryFields, memory, is_memory())
  ACO_FIELDS(AttributeFields, attribute, has_attribute())
  ACO_FIELDS(ExportFields, exported, format_ == Format::Export)
  ACO_FIELDS(BarrierFields, barrier, format_ == Format::PseudoBarrier)
  ACO_FIELDS(ReductionFields, reduction, format_ == Format::PseudoReduction)
#undef ACO_FIELDS

  /// Its part in the memory model; empty for most formats.
  MemorySync sync() const;

  /// Whether an operand, or a result, that is listed in the instruction overlaps `range`.
  bool reads(RegRange range) const;
  bool writes(RegRange range) const;
  bool writes_exec() const { return writes({reg::exec, 8}); }
  /// Whether what it does depends on exec, as an operand or as the mask of active lanes.
  bool depends_on_exec() const;

private:
  Instruction(Opcode opcode, size_t definitions, size_t operands, uint32_t line);
  Instruction(const Instruction&) = default;

  Opcode opcode_;
  Format format_;  // A copy of the table's, which nearly every pass asks for first.
  uint16_t operand_count_;
  uint16_t definition_count_;
  uint32_t line_;
  union {
    SaluFields salu_;
    BranchFields branch_;
    ValuFields valu_;
    MemoryFields memory_;
    AttributeFields attribute_;
    ExportFields exported_;
    BarrierFields barrier_;
    ReductionFields reduction_;
  };
};

static_assert(sizeof(Instruction) == 28);

}  // namespace aco
