#pragma once

#include <optional>

#include "compiler/analysis/effects.h"

namespace aco {

/// Answers `reads_constant_memory`, and sweeps the program for stores only once a load depends on them.
class ConstantMemory {
public:
  explicit ConstantMemory(const Program& program) : program_(program) {}

  bool is_read_by(const Instruction& load) {
    if (reads_constant_memory(load, true)) return true;
    if (!reads_constant_memory(load, false)) return false;
    if (!has_unclassed_store_) has_unclassed_store_ = has_unclassed_store(program_);
    return !*has_unclassed_store_;
  }

private:
  const Program& program_;
  std::optional<bool> has_unclassed_store_;
};

}  // namespace aco
