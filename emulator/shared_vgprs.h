#pragma once

#include <vector>

#include "emulator/wave.h"

namespace aco::emulator {

/// On gfx10 and gfx10.3, a wave64 may have VGPRs beyond its own in which lanes n and n + 32 are the same storage.
class SharedVgprs {
public:
  /// Which registers are shared is in no dump of Mesa's, but shows in the way that code fills them.
  static std::optional<unsigned> first_of(const Program& program, const RegisterLayout& layout);

  SharedVgprs(Wave& wave, unsigned first);

  /// After each instruction: what one half wrote appears in the other.
  void reconcile();

private:
  Wave& wave_;
  unsigned first_;
  std::vector<Lanes> before_;
};

}  // namespace aco::emulator
