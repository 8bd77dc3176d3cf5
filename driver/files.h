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

}  // namespace aco
