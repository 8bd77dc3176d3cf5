#pragma once

#include <string>

#include "bench/reduce/reader.h"

namespace aco::reduce {

/// What a search needs from its caller.
class Judge {
public:
  virtual bool still_fails(const std::string& text) = 0;
  virtual bool must_stop() const = 0;

  /// `text` is the best program so far.
  virtual void start_round(const std::string& text) = 0;
  virtual void start_edit(std::string_view name) = 0;
  virtual void note_improvement(const Program& program, const std::string& text) = 0;

protected:
  ~Judge() = default;
};

/// The smallest program that the edits reach from one that fails.
Program shrink(Program program, const Reader& reader, Judge& judge);

}  // namespace aco::reduce
