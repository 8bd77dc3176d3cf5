#pragma once

#include <optional>

#include "compiler/analysis/availability.h"
#include "compiler/analysis/effects.h"
#include "compiler/ir/edges.h"

namespace aco::opt {

/// Each is set if some reader of a value is of that kind.
enum class Reader : uint8_t {
  NotAddition,      ///< Anything but a float addition, which could take in the multiplication that makes the value.
  NotArithmetic,    ///< Anything but an f32 addition, multiplication or both, which could take in a conversion.
  NotUniformLogic,  ///< It needs a uniform mask as such, where logic on its condition would not do.
  AllLanes,         ///< It looks at a mask's bits for inactive lanes too.
};

/// What a value might be folded into its readers as. Most values are none of these, and their readers are left alone.
enum class Origin : uint8_t {
  Constant,    ///< A temporary that holds one.
  Twin,        ///< It has a `Fact::twin`.
  SignChange,  ///< A product with a constant, or logic on a sign bit.
  Uniform,     ///< Read from VGPRs.
  Scalar,      ///< Copied from SGPRs.
  Part,        ///< Some bytes of one register.
  LaneMove,
  Widening,   ///< An f16 as an f32.
  Immediate,  ///< A constant operand.
  Fleeting,   ///< A bare register or a linear VGPR, which may hold something else later.
};
using Origins = Flags<Origin, uint16_t>;

/// How the instructions that the last sweep has finished read a value.
enum class FinalRead : uint8_t { Anywhere, InScc };

struct Fact {
  Instruction* definer = nullptr;
  uint64_t constant = 0;
  BlockId block;
  uint32_t region = 0;
  uint32_t uses = 0;
  /// An earlier temporary of the same class that holds the same.
  TempId twin;
  /// The opcode of the definer's `canonical_expression`.
  Opcode maker = Opcode::none;
  Origins origins;
  Flags<Reader> readers;
  Flags<FinalRead> final_reads;
  /// All its bits are alike, and so are those of the values that it is made of.
  bool is_uniform_mask = false;
  /// It is vector arithmetic on something `Origin::Fleeting`.
  bool has_fleeting_source = false;

  bool is_constant() const { return origins.has(Origin::Constant); }
  void set_constant(uint64_t bits) {
    constant = bits;
    origins.set(Origin::Constant);
  }
  void set_twin(TempId earlier) {
    twin = earlier;
    origins.set(Origin::Twin);
  }
};

/// Whether it only marks the structure of a block.
inline bool is_marker(const Instruction& instruction) {
  return instruction.is(Opcode::p_logical_start) || instruction.is(Opcode::p_logical_end) ||
         (instruction.is(Opcode::p_branch) && instruction.operands().empty() && instruction.definitions().empty());
}
/// The block's phis, if a back edge leads to it.
inline std::span<Instruction* const> loop_phis_of(const Block& block) {
  const bool has_phis = !block.instructions.empty() && block.instructions.front()->is_phi();
  return has_phis && has_back_edge(block) ? phis_of(block) : std::span<Instruction* const>();
}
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
  /// Goes back to the region in which the instruction was defined.
  void set_region_of(const Instruction& instruction) {
    for (const Definition& result : instruction.definitions())
      if (result.is_temp()) return set_region((*this)[result.temp()].region);
  }
  BlockId block() const { return block_; }

  // ---- Definitions ----

  /// Records the instruction as the definer of its results, at the current position. `sources` is `origins_of` it.
  void define(Instruction& instruction, Origins sources);
  Origins origins_of(const Operand& operand) const {
    if (operand.is_temp()) return (*this)[operand.temp()].origins;
    return operand.is_constant() ? Origin::Immediate : operand.is_value() ? Origin::Fleeting : Origins();
  }
  /// Those of all its operands together.
  Origins origins_of(const Instruction& instruction) const {
    Origins all;
    for (const Operand& operand : instruction.operands())
      all |= origins_of(operand);
    return all;
  }
  bool is(Operand operand, Origins any) const {
    return operand.is_temp() && (*this)[operand.temp()].origins.has_any(any);
  }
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
  /// Likewise, if that is its canonical opcode.
  Instruction* look_through(Operand operand, Opcode maker) const {
    return operand.is_temp() && (*this)[operand.temp()].maker == maker ? look_through(operand) : nullptr;
  }
  /// Whether the same lanes were active where the value was made.
  bool is_from_this_region(TempId value) const { return (*this)[value].region == region_; }
  bool is_from_outside_loop(TempId value) const { return !availability_.leaves_loop((*this)[value].block, block_); }

  /// The bits of a constant, or of a temporary that holds one. `type` says how a 64-bit literal is read.
  std::optional<uint64_t> constant_of(Operand operand, ValueType type = ValueType::Any) const {
    if (operand.is_constant())
      return type == ValueType::F64 && operand.is_literal() ? uint64_t{operand.bits()} << 32 : operand.bits64();
    const Fact* fact = operand.is_temp() ? &(*this)[operand.temp()] : nullptr;
    return fact && fact->is_constant() ? std::optional(fact->constant) : std::nullopt;
  }

  /// Float operations mean what the program's header says, throughout.
  bool has_one_float_mode() const { return has_one_float_mode_; }
  /// Helper lanes may run for some way, so exec may shrink at a place that is not known yet.
  bool has_helper_lanes() const;

  // ---- Uses ----

  /// Removes the instructions whose results nothing reads, and counts the readers of all others.
  void count_uses();
  uint32_t uses_of(Operand operand) const { return operand.is_temp() ? (*this)[operand.temp()].uses : 0; }
  bool is_unused(Definition result) const { return !result.is_temp() || (*this)[result.temp()].uses == 0; }
  /// Whether the definer would die with this read.
  bool is_only_reader(Operand operand) const;
  bool is_dead(const Instruction& instruction) const {
    for (const Definition& result : instruction.definitions())
      if (!is_unused(result)) return false;
    return !instruction.definitions().empty() && !has_side_effects(instruction);
  }
  /// Updates the counts for an instruction that is replaced. Definers that die give up their own reads in turn.
  void trade_reads(std::span<const Operand> old_operands, std::span<const Operand> new_operands) {
    if (!has_counts_) return;
    for (const Operand& operand : new_operands)
      if (operand.is_temp()) ++(*this)[operand.temp()].uses;
    for (const Operand& operand : old_operands)
      if (drop_read(operand)) release(operand.temp());
  }

private:
  bool reaches_here(const Fact& fact) const;
  /// Returns whether it was the last.
  bool drop_read(Operand operand) { return uses_of(operand) != 0 && --(*this)[operand.temp()].uses == 0; }
  void release(TempId unread);
  void count_reads(const Instruction& instruction);
  Origins confirm(Origins origins, Origins sources, const Instruction& instruction) const;
  bool makes_uniform_mask(const Instruction& instruction) const;
  Flags<Reader> mask_reader_kinds(const Instruction& instruction, size_t index) const;

  Program& program_;
  Availability availability_;
  ArenaVector<Fact> facts_;
  ArenaVector<TempId> released_;
  BlockId block_;
  uint32_t region_ = 0;
  bool is_in_logical_part_ = false;
  bool has_counts_ = false;
  bool has_one_float_mode_ = true;
  mutable std::optional<bool> has_helper_lanes_;  // Found when first asked for.
};

}  // namespace aco::opt
