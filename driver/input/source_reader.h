// Reads input files as clean text, a portion at a time, so that the memory in use does not grow with their size.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include "driver/input/source.h"
#include "driver/messages/console.h"

namespace aco {

class OpenSource;

/// "-" is standard input. A file that cannot be read is reported and left out.
class SourceReader {
public:
  static constexpr size_t everything = SIZE_MAX;

  SourceReader(std::span<const std::string> files, size_t portion_bytes, Console& console);
  ~SourceReader();

  bool at_end() const { return files_.empty(); }
  /// Several small files, or some whole shaders of a long one. It is longer than a portion where a shader is.
  std::vector<Source> next();
  /// From 0 to 1. The length of a pipe is not known.
  std::optional<double> share_read() const;

private:
  std::span<const std::string> files_;
  size_t portion_bytes_;
  Console& console_;
  /// The first of `files_`, while a part of it is left.
  std::unique_ptr<OpenSource> open_;
  std::optional<uint64_t> total_bytes_;
  uint64_t bytes_read_ = 0;
};

/// For a file that an input or a flag refers to.
std::error_code read_text(const std::string& path, std::string& text);

inline std::vector<Source> read_sources(std::span<const std::string> files, Console& console) {
  return SourceReader(files, SourceReader::everything, console).next();
}

}  // namespace aco
