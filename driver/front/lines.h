// An instruction knows only a line number. Where a module has lines in several files, each file gets a range of
// numbers.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "driver/input/source.h"

namespace aco {

struct SourceLine {
  /// The input, or a file that it refers to.
  const Source& file;
  uint32_t number;
};

SourceLine locate(const Source& input, uint32_t line);

/// Numbers the lines of the files that one part of an input refers to, and records those files in the input.
class LineNumbering {
public:
  /// `first_line` is where the part starts.
  LineNumbering(Source& input, uint32_t first_line) : input_(input), first_line_(first_line) {}

  /// It is added, without a text, if it is new. The reference lasts until the next file is added.
  Source& file_named(std::string_view name);
  /// What `locate` undoes. 0 if there are too many lines or files.
  uint32_t number(std::string_view file, uint32_t line);
  /// Does that to each OpLine of a module, which need not be valid, and takes the texts that OpSource has. Returns
  /// whether there was an OpLine.
  bool renumber(std::span<uint32_t> words);

private:
  Source& input_;
  uint32_t first_line_;
};

/// The line of the OpLine before an instruction of the same block, or 0. `instruction` counts from 0.
uint32_t line_in_force(std::span<const uint32_t> words, size_t instruction);

/// Gives the instructions in the functions of a valid module an OpLine each. `lines` has an entry for every
/// instruction.
std::vector<uint32_t> with_lines(std::span<const uint32_t> words, std::span<const uint32_t> lines);

}  // namespace aco
