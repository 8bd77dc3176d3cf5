#pragma once

#include <string_view>

#include "compiler/support/arena_vector.h"
#include "compiler/support/diagnostics.h"

namespace aco {

/// Hears of every optional rewrite before it is made, and may refuse it.
class RewriteGate {
public:
  virtual bool allow(std::string_view rule, Location location) = 0;

protected:
  ~RewriteGate() = default;
};

/// What every pass and verifier gets beside the program.
struct PassContext {
  /// A pass fails by reporting an error here. The runner then stops.
  Diagnostics& diagnostics;
  /// Memory for side tables. It is reset after each pass, and reused from one shader to the next.
  Arena& scratch;
  RewriteGate* gate = nullptr;
  /// Where a pass explains its decisions, if anyone listens.
  Diagnostics* remarks = nullptr;

  /// A pass asks this when it is about to make a change that it could do without, and stays correct if the answer is
  /// no.
  bool allow_rewrite(std::string_view rule, Location location) const {
    if (gate) [[unlikely]]
      return gate->allow(rule, location);
    return true;
  }

  /// Tells the user what the pass did and why. Test `remarks` first if the arguments take work.
  template <typename... Args>
  void remark(Location location, fmt::format_string<Args...> text, const Args&... args) const {
    if (remarks) [[unlikely]]
      remarks->note(location, text, args...);
  }
};

}  // namespace aco
