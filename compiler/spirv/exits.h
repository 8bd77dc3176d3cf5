// Removes the exits from a control tree, which leaves what NIR has: ifs, loops and breaks.
#pragma once

#include "compiler/spirv/control_tree.h"

namespace aco::spirv {

struct Step {
  enum class Kind : uint8_t { Block, If, IfAnyFlag, Else, EndIf, Loop, EndLoop, Break, ClearFlag, SetFlag };

  Kind kind;
  /// A block's id, or the label whose flag is meant.
  uint32_t number = 0;
  const Test* test = nullptr;
  std::vector<uint32_t> flags;
  nir::LoopControl loop_control = nir::LoopControl::None;
};

/// The steps point into the tree. A label's flag says that a lane is on its way there.
std::vector<Step> remove_exits(const Sequence& tree);

}  // namespace aco::spirv
