#pragma once

#include <optional>

#include "compiler/analysis/availability.h"
#include "compiler/analysis/exec_regions.h"

namespace aco::opt {

/// Each is set if some reader of a value is of that kind.
enum class Reader : uint8_t {
  NotAddition,      ///< Anything but a float addition, which could take in the multiplication that makes the value.
  NotArithmetic,    ///< Anything but an f32 addition, multiplication or both, which could take in a conversion.
  NotUniformLogic,  ///< It needs a uniform mask as such, where logic on its condition would not do.
  AllLanes,         ///< It looks at a mask's bits for inactive lanes too.
};

struct Fact {
  Instruction* definer = nullptr;
  uint64_t constant = 0;
  BlockId block;
  uint32_t region = 0;
  uint32_t uses = 0;
  /// An earlier temporary of the same class that holds the same.
  TempId twin;
  Flags<Reader> readers;
  bool is_constant = false;
  /// All its bits are alike, and so are those of the values that it is made of.
  bool is_uniform_mask = false;
  /// It is vector arithmetic on a bare register or a linear VGPR, which may hold something else later.
  bool has_fleeting_source = false;
};

/// Whether the block has nothing that takes a machine instruction, but for its branch.
bool is_empty(const Block& block);

/// What the optimiser knows of each temporary, and where in the program it is.
class Facts {
public:
  Facts(Program& program, Arena& scratch);

  Program& program() const { return program_; }
  const Target& target() const { return program_.target; }
  Fact& operator[](TempId temp) { return facts_[temp.index()]; }
  const Fact& operator[](TempId temp) const { return facts_[temp.index()]; }
  Definition add_temp(RegClass reg_class, PhysReg reg = {});

  // ---- The position ----

  void move_to(BlockId block) { block_ = block; }
  void set_in_logical_part(bool is_inside) { is_in_logical_part_ = is_inside; }
  void set_region(uint32_t region) { region_ = region; }
  BlockId block() const { return block_; }

  // ---- Definitions ----

  /// Records the instruction as the definer of its results, at the current position.
  void define(Instruction& instruction);
  Instruction* definer_of(Operand operand) const {
    return operand.is_temp() ? (*this)[operand.temp()].definer : nullptr;
  }
  /// The instruction that makes the operand, if its own operands can be read here with the values that it saw.
  Instruction* look_through(Operand operand) const {
    if (!operand.is_temp()) return nullptr;
    const Fact& fact = (*this)[operand.temp()];
    if (!fact.definer || fact.has_fleeting_source) return nullptr;
    return (fact.block == block_ && is_in_logical_part_) || reaches_here(fact) ? fact.definer : nullptr;
  }
  /// Whether the same lanes were active where the value was made.
  bool is_from_this_region(TempId value) const { return (*this)[value].region == region_; }
  bool is_from_outside_loop(TempId value) const { return !availability_.leaves_loop((*this)[value].block, block_); }

  /// The bits of a constant, or of a temporary that holds one. `type` says how a 64-bit literal is read.
  std::optional<uint64_t> constant_of(Operand operand, ValueType type = ValueType::Any) const {
    if (operand.is_constant())
      return type == ValueType::F64 && operand.is_literal() ? uint64_t{operand.bits()} << 32 : operand.bits64();
    const Fact* fact = operand.is_temp() ? &(*this)[operand.temp()] : nullptr;
    return fact && fact->is_constant ? std::optional(fact->constant) : std::nullopt;
  }

  /// Float operations mean what the program's header says, throughout.
  bool has_one_float_mode() const { return has_one_float_mode_; }
  /// Helper lanes may run for some way, so exec may shrink at a place that is not known yet.
  bool has_helper_lanes() const { return has_helper_lanes_; }

  // ---- Uses ----

  /// Removes the instructions whose results nothing reads, and counts the readers of all others.
  void count_uses();
  uint32_t uses_of(Operand operand) const { return operand.is_temp() ? (*this)[operand.temp()].uses : 0; }
  bool is_unused(Definition result) const { return !result.is_temp() || (*this)[result.temp()].uses == 0; }
  /// Whether the definer would die with this read.
  bool is_only_reader(Operand operand) const;
  bool is_dead(const Instruction& instruction) const;
  /// Updates the counts for an instruction that is replaced. Definers that die give up their own reads in turn.
  void trade_reads(std::span<const Operand> old_operands, std::span<const Operand> new_operands);

private:
  bool reaches_here(const Fact& fact) const;
  void count_reads(const Instruction& instruction);
  Flags<Reader> reader_kinds(const Instruction& instruction, size_t index) const;

  Program& program_;
  Availability availability_;
  ArenaVector<Fact> facts_;
  ArenaVector<Operand> released_;
  BlockId block_;
  uint32_t region_ = 0;
  bool is_in_logical_part_ = false;
  bool has_counts_ = false;
  bool has_one_float_mode_ = true;
  bool has_helper_lanes_;
};

}  // namespace aco::opt
