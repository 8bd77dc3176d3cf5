#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

#include "driver/messages/console.h"
#include "driver/output.h"
#include "driver/system/files.h"

namespace aco {

/// Where the results of a batch go: standard output, one file, or a folder with a file for each.
class Destination {
public:
  /// `path` is "-" for standard output. It names a folder if that exists, or if it ends in a slash.
  Destination(std::string path, const OutputFormat& format, Console& console);

  bool is_folder() const { return is_folder_; }
  /// Checks that this many results, and perhaps more, can go here, and makes the folder. Returns whether all is well.
  bool prepare(size_t result_count, bool may_be_more);
  /// In a folder, `stem` and the format's extension name the file. Returns whether all is well.
  bool write(std::string_view content, std::string_view stem = {});
  /// Writes the one file, unless the run has failed: it is complete or untouched.
  void finish();

private:
  bool flush();
  bool check(const std::string& path, std::error_code error);

  std::string path_;
  const OutputFormat& format_;
  Console& console_;
  bool is_folder_;
  /// Output for the one file, which is opened only when there is much of it, or no more.
  std::string pending_;
  std::optional<OutputFile> file_;
  std::unordered_set<std::string> written_;
};

}  // namespace aco
