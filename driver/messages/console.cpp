#include "driver/messages/console.h"

#include <cstdlib>

#include <unistd.h>

#include "driver/messages/diagnostic_printer.h"
#include "driver/system/files.h"

namespace aco {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace

Console::Console(std::string_view tool) : tool_(tool), has_colour_(is_terminal() && environment("NO_COLOR").empty()) {}

bool Console::is_terminal() { return isatty(STDERR_FILENO) && environment("TERM") != "dumb"; }

void Console::show(std::string_view text) {
  // There is nowhere left to report a failure.
  [[maybe_unused]] const std::error_code error = write_all(STDERR_FILENO, text);
}

bool Console::output(std::string_view text) {
  const std::error_code error = write_all(STDOUT_FILENO, text);
  if (error) fail(ExitStatus::BadInput, "cannot write to standard output: {}", error.message());
  return !error;
}

void Console::warn(std::string_view message) const {
  show(format_message(tool_, Severity::Warning, message, has_colour_));
}

void Console::print_error(std::string_view message) const {
  show(format_message(tool_, Severity::Error, message, has_colour_));
}

}  // namespace aco
