#include "tools/common/flag_values.h"

#include <algorithm>
#include <charconv>
#include <thread>

namespace aco {

std::optional<unsigned> to_number(std::string_view text) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::string hint(const std::string& suggestion, std::string_view list_flag) {
  return suggestion.empty() ? fmt::format("; {} shows them all", list_flag) : suggestion;
}

void check_files(std::span<const std::string> files, Console& console) {
  if (files.empty()) console.fail(ExitStatus::BadUsage, "no input file; give '-' to read standard input, or --help");
  if (std::ranges::count(files, "-") > 1) console.fail(ExitStatus::BadUsage, "standard input can be read only once");
}

std::optional<Pattern> to_pattern(std::string_view flag, const std::string& expression, Console& console) {
  Pattern pattern(expression);
  if (pattern.error().empty()) return pattern;
  console.fail(ExitStatus::BadUsage, "{} has an invalid regular expression: {}", flag, pattern.error());
  return std::nullopt;
}

ShaderFilter to_shader_filter(const std::string& text, Console& console) {
  if (const std::optional<unsigned> number = to_number(text)) return {.number = number};
  return {.pattern = to_pattern("--shader", text, console)};
}

std::optional<unsigned> to_wave_size(std::string_view text, Console& console) {
  const std::optional<unsigned> size = to_number(text);
  if (size != 32U && size != 64U) console.fail(ExitStatus::BadUsage, "--wave is 32 or 64, not '{}'", text);
  return size;
}

const Chip* to_chip(std::string_view name, std::optional<unsigned> wave_size, Console& console) {
  const Chip* chip = find_chip(name);
  const std::string_view list_flag = console.tool() == "aco-run" ? "--list-gpus" : "aco-run --list-gpus";
  if (!chip)
    console.fail(ExitStatus::BadUsage, "unknown GPU '{}'{}", name, hint(suggest_chip(name), list_flag));
  else if (wave_size == 32U && !chip->has(Feature::Wave32))
    console.fail(ExitStatus::BadUsage, "{} has no wave32, which came with gfx10", name);
  else
    return chip;
  return nullptr;
}

unsigned to_thread_count(std::string_view text, Console& console) {
  constexpr unsigned max_threads = 256;
  const std::optional<unsigned> count = to_number(text);
  if (!count) console.fail(ExitStatus::BadUsage, "-j needs a number of threads, not '{}'", text);
  return std::min(count > 0U ? *count : std::thread::hardware_concurrency(), max_threads);
}

}  // namespace aco
