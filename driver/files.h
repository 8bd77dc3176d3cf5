// Reading and writing whole files.
#pragma once

#include <string>
#include <string_view>
#include <system_error>

namespace aco {

/// Reads a file, or standard input for "-".
std::error_code read_file(const std::string& path, std::string& content);

/// Writes everything to an open file descriptor.
std::error_code write_all(int descriptor, std::string_view content);

/// Replaces a file at once, or else leaves it as it was. Symbolic links are followed, and what cannot be replaced,
/// such as a device or a pipe, is written to directly.
std::error_code write_file(const std::string& path, std::string_view content);

/// Writes a new file `aco-STEM-XXXXXX` and the suffix, and sets `path`. An empty folder is the temporary one.
std::error_code create_unique_file(const std::string& folder, std::string_view stem, std::string_view suffix,
                                   std::string_view content, std::string& path);

}  // namespace aco
