// A function's control flow as a tree of ifs and loops, in which all other branches are exits to a label further down.
#pragma once

#include "compiler/nir/indices.h"
#include "compiler/spirv/reader.h"

namespace aco::spirv {

/// The question that an `if` asks.
struct Test {
  /// An `OpBranchConditional` or an `OpSwitch`.
  const Instruction* branch = nullptr;
  /// For a switch: whether it goes to one of these blocks...
  std::vector<uint32_t> targets;
  /// ...or passed its test before this one.
  bool includes_previous = false;
  nir::IfControl control = nir::IfControl::None;
};

struct Item;

struct Sequence {
  std::vector<Item> items;
  /// Control can run off its end.
  bool falls = true;
};

struct Item {
  enum class Kind : uint8_t {
    Block,  ///< The instructions of a block.
    If,
    Loop,  ///< It repeats its first arm until an exit names its label, or one outside.
    Open,  ///< The exits to a label stand between this and the label.
    Label,
    Exit,
  };

  Kind kind;
  /// A block's id, or a label. Labels count from 0.
  uint32_t number = 0;
  Test test;
  Sequence arms[2];
  nir::LoopControl loop_control = nir::LoopControl::None;
};

/// Blocks that nothing reaches or that do nothing are left out. Lanes that are killed just run on.
Sequence build_control_tree(const Module& module, const Function& function);

struct SwitchCase {
  uint64_t literal;
  uint32_t target;
};

/// Without the default.
std::vector<SwitchCase> cases_of(const Module& module, const Instruction& branch);
/// Each only once, in the order of the operands.
std::vector<uint32_t> successors_of(const Module& module, const Instruction& terminator);

}  // namespace aco::spirv
