#include "driver/input/pattern.h"

#include <re2/re2.h>

namespace aco {

Pattern::Pattern(const std::string& expression) : compiled_(std::make_shared<const RE2>(expression, RE2::Quiet)) {}

std::string Pattern::quote(std::string_view text) { return RE2::QuoteMeta({text.data(), text.size()}); }

const std::string& Pattern::expression() const { return compiled_->pattern(); }

const std::string& Pattern::error() const { return compiled_->error(); }

bool Pattern::matches_all_of(std::string_view text) const {
  return RE2::FullMatch({text.data(), text.size()}, *compiled_);
}

bool Pattern::matches_part_of(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

}  // namespace aco
