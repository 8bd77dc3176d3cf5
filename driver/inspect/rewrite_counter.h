#pragma once

#include <cstdint>

#include "compiler/support/pass_context.h"

namespace aco {

/// Numbers the optional rewrites of one shader from 1, across passes, and refuses all beyond a limit.
class RewriteCounter : public RewriteGate {
public:
  static constexpr uint64_t no_limit = UINT64_MAX;

  explicit RewriteCounter(uint64_t limit) : limit_(limit) {}
  virtual ~RewriteCounter() = default;

  bool allow(std::string_view rule, Location location) final {
    if (count_ == limit_) return false;
    ++count_;
    note_rewrite(rule, location);
    return true;
  }

  /// How many it has allowed.
  uint64_t count() const { return count_; }

private:
  virtual void note_rewrite(std::string_view /*rule*/, Location /*location*/) {}

  uint64_t limit_;
  uint64_t count_ = 0;
};

}  // namespace aco
