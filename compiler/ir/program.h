#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/binary.h"
#include "compiler/ir/instruction.h"
#include "compiler/ir/shader_info.h"
#include "compiler/support/arena_vector.h"
#include "compiler/support/id.h"
#include "compiler/target/target.h"

namespace aco {

/// The forms that a program goes through, in order. Each has its own rules, which the verifiers check.
enum class Form : uint8_t {
  Input,      ///< No blocks yet: NIR, or the description of a shader part.
  Selected,   ///< SSA with a meaning per lane: control flow implies the exec mask.
  Masked,     ///< SSA with a meaning per wave: instructions set exec, and branches have their targets.
  Allocated,  ///< Likewise, with a register for every value.
  OutOfSsa,   ///< No phis. Only registers carry meaning; temporaries are comments.
  Hardware,   ///< Machine instructions, and the few pseudo-instructions that encode to nothing or to an address.
};

enum class BlockKind : uint8_t {
  Uniform,
  TopLevel,
  LoopPreheader,
  LoopHeader,
  LoopExit,
  Continue,
  Break,
  ContinueOrBreak,
  Branch,
  Merge,
  Invert,
  DiscardEarlyExit,
  Discard,
  Resume,
  ExportEnd,
  EndWithRegs,
};

using InstructionList = ArenaVector<Instruction*>;
using BlockList = ArenaVector<BlockId>;

/// A block is a node of two graphs. The logical CFG is what one lane does, the linear CFG what the wave does.
struct Block {
  Block(Arena& arena, BlockId id, uint32_t number)
      : id(id),
        number(number),
        instructions(arena),
        logical_preds(arena),
        linear_preds(arena),
        logical_succs(arena),
        linear_succs(arena) {}

  BlockId id;
  /// The 7 of `BB7`. It only labels the block: it outlasts the removal of other blocks, and no pass depends on it.
  uint32_t number;
  uint32_t line = 0;
  Flags<BlockKind, uint16_t> kind;
  /// A hand-written label, which replaces `BB7`.
  std::string_view name;
  InstructionList instructions;
  /// In the order of the operands of phis.
  BlockList logical_preds;
  BlockList linear_preds;
  /// In program order. `Program::link_successors` derives them from the predecessors.
  BlockList logical_succs;
  BlockList linear_succs;

  bool is(BlockKind wanted) const { return kind.has(wanted); }
};

/// What instructions are selected for. Later layers define the kinds.
class Input {
public:
  Input() = default;
  Input(const Input&) = default;
  Input& operator=(const Input&) = delete;
  virtual ~Input() = default;
  virtual std::unique_ptr<Input> clone() const = 0;
};

class Program {
  std::unique_ptr<Arena> arena_ = std::make_unique<Arena>();  // First, so that it outlives what it holds.

public:
  explicit Program(Target target);
  Program(Program&&) = default;
  Program& operator=(Program&&) = default;
  Program clone() const;

  Target target;
  ShaderInfo info;
  Form form = Form::Selected;
  /// The name in the pass table of the last pass that ran.
  std::string_view last_pass;
  /// Set only in `Form::Input`.
  std::unique_ptr<Input> input;
  /// In the order of the final code. The first is the entry.
  IdVector<BlockId, Block> blocks;
  std::vector<uint8_t> constant_data;
  /// Empty until `emit` has run.
  Binary binary;

  bool has_registers() const { return form >= Form::Allocated; }
  Arena& arena() { return *arena_; }
  RegClass lane_mask() const { return lane_mask_class(target); }
  /// Copies a name into the arena.
  std::string_view intern(std::string_view text);

  // ---- Temporaries ----

  TempId add_temp(RegClass reg_class) {
    temp_classes_.push_back(reg_class);
    return TempId(temp_count() - 1);
  }
  /// One more than the highest index: the size of a side table.
  size_t temp_count() const { return temp_classes_.size(); }
  /// Makes every index below `count` usable. A temporary that nothing defines has a class of no bytes.
  void reserve_temps(size_t count);
  RegClass class_of(TempId temp) const { return temp_classes_[temp.index()]; }
  void set_class(TempId temp, RegClass reg_class) { temp_classes_[temp.index()] = reg_class; }
  /// The `sum` of a hand-written `%sum`, or nothing.
  std::string_view name_of(TempId temp) const { return temp.index() < temp_names_.size() ? temp_names_[temp] : ""; }
  void set_name(TempId temp, std::string_view name);

  // ---- Blocks ----

  /// Appends a block with an unused number. This invalidates references to blocks.
  Block& add_block();
  Block& add_block(uint32_t number);
  void set_number(Block& block, uint32_t number);
  void link_successors();
  /// Keeps only the blocks in `order`, in that order, and updates every id in edges and branches. Edges from
  /// dropped blocks vanish, so there must be no phis that depend on them, and no branch may target one.
  void reorder_blocks(std::span<const BlockId> order, Arena& scratch);

private:
  ArenaVector<RegClass> temp_classes_;
  IdVector<TempId, std::string_view> temp_names_;
  uint32_t next_block_number_ = 0;
};

}  // namespace aco
