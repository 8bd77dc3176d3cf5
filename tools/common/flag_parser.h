// Reads a tool's command line. Only flag_parser.cpp sees CLI11, which is slow to compile.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/messages/console.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace aco {

/// Flags are declared with their help, and with the variable that receives what was typed.
class FlagParser {
public:
  /// The help has the flags between these two texts.
  FlagParser(std::string_view introduction, std::string_view conclusion);
  ~FlagParser();

  void section(std::string_view title);
  /// `usage` is the flag as the help shows it: `--gfx=GPU`, `-o FILE`.
  void add(std::string_view usage, std::optional<std::string>& value, std::string_view text);
  /// Its values are separated by commas, and add up if the flag is repeated.
  void add(std::string_view usage, std::vector<std::string>& list, std::string_view text);
  /// Likewise, but commas are part of a value.
  void add_repeated(std::string_view usage, std::vector<std::string>& list, std::string_view text);
  void add(std::string_view usage, bool& is_given, std::string_view text);
  /// A flag whose value may be left out, as in `--remarks[=REGEX]`.
  void add(std::string_view usage, std::optional<std::string>& value, std::string_view implied, std::string_view text);
  void add_files(std::vector<std::string>& files);

  /// Adds `--version` and `--help` to the last section. Returns false if the run is over: after those, or an error.
  bool parse(int argc, const char* const* argv, Console& console);

private:
  void describe(std::string_view usage, std::string_view text);
  bool check_values(int argc, const char* const* argv, Console& console) const;
  std::string suggest_flag(std::string_view unknown) const;

  std::unique_ptr<CLI::App> app_;
  std::string help_;
  /// `--flag=implied` for each flag whose value may be left out.
  std::vector<std::string> completions_;
  std::string_view conclusion_;
  bool wants_version_ = false;
  bool wants_help_ = false;
};

}  // namespace aco
