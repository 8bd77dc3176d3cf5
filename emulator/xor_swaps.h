// Keeps a defined value defined when three exclusive ors swap it with an undefined one.
#pragma once

#include <vector>

#include "emulator/step.h"

namespace aco::emulator {

/// After `a = a ^ b`, the exclusive or of the two is the old `a`, however undefined `b` is. One wave's such facts are
/// kept until something else writes either register.
class XorSwaps {
public:
  /// Executes the step by `execute`, and gives what that gives.
  bool follow(Step& step, bool (*execute)(Step&));

private:
  struct Fact {
    RegRange a;
    RegRange b;
    LaneMask lanes = 0;
    /// Their exclusive or: for each lane of VGPRs, or for each dword of SGPRs.
    Lanes value;
  };

  std::vector<Fact> facts_;
};

}  // namespace aco::emulator
