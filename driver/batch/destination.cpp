#include "driver/batch/destination.h"

#include <filesystem>
#include <utility>

#include <unistd.h>

namespace aco {

Destination::Destination(std::string path, const OutputFormat& format, Console& console)
    : path_(std::move(path)), format_(format), console_(console) {
  std::error_code error;
  is_folder_ = path_ != "-" && (path_.ends_with('/') || std::filesystem::is_directory(path_, error));
}

bool Destination::prepare(size_t result_count, bool may_be_more) {
  const bool is_binary = format_.kind == OutputKind::Binary;
  const bool stands_alone = is_binary || format_.kind == OutputKind::Page;
  std::error_code error;
  if (is_folder_ && format_.extension.empty()) {
    console_.fail(ExitStatus::BadUsage, "'{}' is a folder, but this output goes into one file", path_);
  } else if (stands_alone && result_count > 1 && !is_folder_ && path_ != "/dev/null") {
    console_.fail(ExitStatus::BadUsage, "{}{} {} need a folder: give -o FOLDER/, or pick one with --shader and --gfx",
                  result_count, may_be_more ? " or more" : "", is_binary ? "binaries" : "pages");
  } else if (stands_alone && path_ == "-" && isatty(STDOUT_FILENO)) {
    console_.fail(ExitStatus::BadUsage, "--emit={} does not write to a terminal; give -o FILE", format_.name);
  } else if (is_folder_ && (std::filesystem::create_directories(path_, error), error)) {
    console_.fail(ExitStatus::BadInput, "cannot make the folder '{}': {}", path_, error.message());
  } else {
    return true;
  }
  return false;
}

bool Destination::write(std::string_view content, std::string_view stem) {
  if (path_ == "-") return console_.output(content);
  if (!is_folder_) {
    constexpr size_t most_pending_bytes = 4 << 20;
    pending_ += content;
    return pending_.size() < most_pending_bytes || flush();
  }
  const std::string path = std::filesystem::path(path_) / fmt::format("{}.{}", stem, format_.extension);
  if (written_.insert(path).second) return check(path, write_file(path, content));
  console_.fail(ExitStatus::BadUsage, "two inputs have the same name, so both would be written to '{}'", path);
  return false;
}

void Destination::finish() {
  if (path_ != "-" && !is_folder_ && format_.kind != OutputKind::Nothing && !console_.has_failed() && flush())
    check(path_, file_->finish());
}

bool Destination::flush() {
  if (!file_) file_.emplace(path_);
  const std::error_code error = file_->write(pending_);
  pending_.clear();
  return check(path_, error);
}

bool Destination::check(const std::string& path, std::error_code error) {
  if (error) console_.fail(ExitStatus::BadInput, "cannot write '{}': {}", path, error.message());
  return !error;
}

}  // namespace aco
