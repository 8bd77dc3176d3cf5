#include "driver/system/files.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace aco {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

/// The end of a chain of symbolic links, which need not exist. Empty if the chain leads to a descriptor that is
/// already open, as /dev/stdout does: replacing that file would cut off its other writers.
fs::path follow_links(fs::path path) {
  std::error_code error;
  while (fs::is_symlink(path, error)) {
    const fs::path folder = fs::canonical(fs::absolute(path, error).parent_path(), error);
    if (folder.native().starts_with("/proc/")) return {};
    path = folder / fs::read_symlink(path, error);
  }
  return path;
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : descriptor_(path == "-" ? STDIN_FILENO : open(path.c_str(), O_RDONLY | O_CLOEXEC)), is_own_(path != "-") {
  if (descriptor_ >= 0) return;
  error_ = last_error();
  at_end_ = true;
}

InputFile::~InputFile() {
  if (is_own_ && descriptor_ >= 0) close(descriptor_);
}

size_t InputFile::read(std::string& content, size_t bytes) {
  constexpr size_t page_bytes = 4096;
  struct stat status{};
  const size_t expected = fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
  const size_t start = content.size();
  size_t done = 0;
  while (!at_end_ && done < bytes) {
    if (start + done == content.size())
      content.resize(start + std::min(bytes, std::max(expected, 2 * done) + page_bytes));
    const ssize_t count = ::read(descriptor_, content.data() + start + done, content.size() - start - done);
    if (count < 0 && errno != EINTR) error_ = last_error();
    if (count > 0) done += count;
    at_end_ = count == 0 || error_;
  }
  content.resize(start + done);
  return done;
}

OutputFile::OutputFile(const std::string& path) { error_ = open_for(path); }

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

std::error_code OutputFile::open_for(const std::string& path) {
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) return last_error();  // A cycle of links ends here.
  if (!exists || S_ISREG(status.st_mode)) target_ = follow_links(path);
  if (target_.empty()) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    return descriptor_ < 0 ? last_error() : std::error_code();
  }
  if (exists && access(path.c_str(), W_OK) != 0) return last_error();
  for (unsigned attempt = 0; descriptor_ < 0; ++attempt) {
    const fs::path name = fs::path(target_).parent_path() / fmt::format(".aco-{}-{}.tmp", getpid(), attempt);
    descriptor_ = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) temporary_ = name;
    if (descriptor_ < 0 && errno != EEXIST) return last_error();
  }
  if (exists) fchmod(descriptor_, status.st_mode & 0777);
  return {};
}

std::error_code OutputFile::write(std::string_view content) {
  if (!error_) error_ = write_all(descriptor_, content);
  return error_;
}

std::error_code OutputFile::finish() {
  // Some file systems report a full disk only when the file is closed.
  if (!error_ && close(std::exchange(descriptor_, -1)) != 0) error_ = last_error();
  if (!error_ && !temporary_.empty()) fs::rename(temporary_, target_, error_);
  if (!error_) temporary_.clear();
  return error_;
}

std::error_code write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t count = write(descriptor, content.data(), content.size());
    if (count < 0 && errno != EINTR) return last_error();
    if (count > 0) content.remove_prefix(count);
  }
  return {};
}

std::error_code write_file(const std::string& path, std::string_view content) {
  OutputFile file(path);
  const std::error_code error = file.write(content);
  return error ? error : file.finish();
}

std::error_code create_unique_file(const std::string& folder, std::string_view stem, std::string_view suffix,
                                   std::string_view content, std::string& path) {
  std::error_code error;
  const fs::path parent = folder.empty() ? fs::temp_directory_path(error) : fs::path(folder);
  if (error) return error;
  path = parent / fmt::format("aco-{}-XXXXXX{}", stem, suffix);
  const int descriptor = mkstemps(path.data(), static_cast<int>(suffix.size()));
  if (descriptor < 0) return last_error();
  error = write_all(descriptor, content);
  if (close(descriptor) != 0 && !error) error = last_error();
  if (error) unlink(path.c_str());
  return error;
}

}  // namespace aco
