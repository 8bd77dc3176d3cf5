// The input of a batch, as much at a time as is worth keeping in memory.
#pragma once

#include <memory>
#include <vector>

#include "driver/batch/batch.h"
#include "driver/input/source_reader.h"
#include "driver/messages/reporter.h"

namespace aco {

struct Portion {
  /// This reports what is wrong with whole files.
  Portion(std::vector<Source> read, const Batch& batch, Console& console);
  Portion(const Portion&) = delete;
  Portion& operator=(const Portion&) = delete;

  std::vector<Source> sources;
  Inventory inventory;
  Reporter reporter;
  std::vector<Job> jobs;
};

class PortionReader {
public:
  PortionReader(const Batch& batch, Console& console);

  /// The next portion that has shaders which the batch's filter accepts, with only those. Null at the end.
  std::unique_ptr<Portion> next();
  bool at_end() const { return sources_.at_end(); }
  std::optional<double> share_read() const { return sources_.share_read(); }

private:
  const Batch& batch_;
  Console& console_;
  SourceReader sources_;
  size_t rejected_ = 0;
  bool has_accepted_ = false;
};

}  // namespace aco
