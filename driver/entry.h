// Where a shader enters the pipeline: which of its dumps is read, and as the result of which pass.
#pragma once

#include <optional>

#include "compiler/pipeline/pass_table.h"
#include "parser/parser.h"

namespace aco {

struct Entry {
  const Dump* dump;
  Header header;
  /// Where the dump stands. In a log this may be before the requested start; the passes between must then run first.
  Point point;

  /// The start of the dump, for messages about it as a whole.
  Location location() const;
};

/// Picks the dump that serves a start, or without one the earliest that can be compiled. Reports an error if there is
/// none. `chip` is the one that the user named, or null.
std::optional<Entry> find_entry(const ShaderText& shader, std::optional<Point> start, const Chip* chip,
                                Diagnostics& diagnostics);

/// After errors in a dump that another Mesa version printed, says so and names a later start.
void note_other_version(const ShaderText& shader, const Entry& entry, Diagnostics& diagnostics);

/// Moves an entry to the pipeline that is to run. Returns whether it can; if not, an error says why.
bool enter_pipeline(Entry& entry, Pipeline pipeline, Diagnostics& diagnostics);

}  // namespace aco
