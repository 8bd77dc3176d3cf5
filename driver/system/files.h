// Reading and writing files, whole or in pieces.
#pragma once

#include <string>
#include <string_view>
#include <system_error>

namespace aco {

/// A file, or standard input for "-". It ends at the first error.
class InputFile {
public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// Appends that many bytes, or all that are left. Returns their number.
  size_t read(std::string& content, size_t bytes);
  bool at_end() const { return at_end_; }
  std::error_code error() const { return error_; }

private:
  int descriptor_;
  bool is_own_;
  bool at_end_ = false;
  std::error_code error_;
};

/// Replaces a file at once when it is finished, or else leaves it as it was. Symbolic links are followed, and what
/// cannot be replaced, such as a device or a pipe, is written to directly. Nothing happens after the first error.
class OutputFile {
public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  std::error_code write(std::string_view content);
  std::error_code finish();

private:
  std::error_code open_for(const std::string& path);

  int descriptor_ = -1;
  /// The new file, and the one that it is to replace. Both are empty for a direct write.
  std::string temporary_;
  std::string target_;
  std::error_code error_;
};

/// Writes everything to an open file descriptor.
std::error_code write_all(int descriptor, std::string_view content);

/// All that an `OutputFile` gets.
std::error_code write_file(const std::string& path, std::string_view content);

/// Writes a new file `aco-STEM-XXXXXX` and the suffix, and sets `path`. An empty folder is the temporary one.
std::error_code create_unique_file(const std::string& folder, std::string_view stem, std::string_view suffix,
                                   std::string_view content, std::string& path);

}  // namespace aco
