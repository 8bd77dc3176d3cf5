#include "driver/files.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace aco {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code read_all(int descriptor, std::string& content) {
  struct stat status{};
  const size_t expected = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
  content.resize(expected + 4096);
  for (size_t size = 0;;) {
    if (size == content.size()) content.resize(2 * size);
    const ssize_t count = read(descriptor, content.data() + size, content.size() - size);
    if (count < 0 && errno != EINTR) return last_error();
    if (count > 0) size += count;
    if (count == 0) {
      content.resize(size);
      return {};
    }
  }
}

/// Some file systems report a full disk only when the file is closed.
std::error_code write_and_close(int descriptor, std::string_view content) {
  const std::error_code error = write_all(descriptor, content);
  return close(descriptor) != 0 && !error ? last_error() : error;
}

std::error_code write_in_place(const std::string& path, std::string_view content) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  return descriptor < 0 ? last_error() : write_and_close(descriptor, content);
}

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

/// Writes a new file beside `path` and renames it. `existing` is the file that it replaces, if any.
std::error_code replace(const fs::path& path, std::string_view content, const struct stat* existing) {
  fs::path temporary;
  int descriptor = -1;
  for (unsigned attempt = 0; descriptor < 0; ++attempt) {
    temporary = path.parent_path() / fmt::format(".aco-{}-{}.tmp", getpid(), attempt);
    descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 && errno != EEXIST) return last_error();
  }
  if (existing) fchmod(descriptor, existing->st_mode & 0777);
  std::error_code error = write_and_close(descriptor, content);
  if (!error) fs::rename(temporary, path, error);
  if (error) unlink(temporary.c_str());
  return error;
}

}  // namespace

std::error_code read_file(const std::string& path, std::string& content) {
  if (path == "-") return read_all(STDIN_FILENO, content);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return last_error();
  const std::error_code error = read_all(descriptor, content);
  close(descriptor);
  return error;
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
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) return last_error();  // A cycle of links ends here.
  if (exists && !S_ISREG(status.st_mode)) return write_in_place(path, content);
  if (exists && access(path.c_str(), W_OK) != 0) return last_error();
  const fs::path file = follow_links(path);
  return file.empty() ? write_in_place(path, content) : replace(file, content, exists ? &status : nullptr);
}

std::error_code create_unique_file(const std::string& folder, std::string_view stem, std::string_view suffix,
                                   std::string_view content, std::string& path) {
  std::error_code error;
  const fs::path parent = folder.empty() ? fs::temp_directory_path(error) : fs::path(folder);
  if (error) return error;
  path = parent / fmt::format("aco-{}-XXXXXX{}", stem, suffix);
  const int descriptor = mkstemps(path.data(), static_cast<int>(suffix.size()));
  if (descriptor < 0) return last_error();
  error = write_and_close(descriptor, content);
  if (error) unlink(path.c_str());
  return error;
}

}  // namespace aco
