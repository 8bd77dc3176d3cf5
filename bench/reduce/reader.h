#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/program.h"

namespace aco::reduce {

std::string text_of(const Program& program);

/// Reads candidates, and refuses those that break a rule which the input keeps.
class Reader {
public:
  /// The input's structure must be sound.
  explicit Reader(Program& input);

  std::optional<Program> read(const std::string& text) const;

private:
  /// The gist of each message about the input.
  std::vector<std::string> known_faults_;
};

}  // namespace aco::reduce
