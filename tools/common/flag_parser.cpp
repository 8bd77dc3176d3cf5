#include "tools/common/flag_parser.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "compiler/support/spelling.h"

namespace aco {
namespace {

std::string name_in(std::string_view usage) {
  return std::string(usage.substr(0, usage.starts_with("--") ? usage.find_first_of("[=") : 2));
}

CLI::callback_t collect_into(std::vector<std::string>& list) {
  return [&list](const CLI::results_t& given) {
    list = given;
    return true;
  };
}

}  // namespace

FlagParser::FlagParser(std::string_view introduction, std::string_view conclusion)
    : app_(std::make_unique<CLI::App>()), help_(introduction), conclusion_(conclusion) {
  app_->set_help_flag();
  app_->allow_extras();
  app_->option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

FlagParser::~FlagParser() = default;

void FlagParser::section(std::string_view title) { help_ += fmt::format("\n{}:\n", title); }

void FlagParser::add(std::string_view usage, std::optional<std::string>& value, std::string_view text) {
  describe(usage, text);
  app_->add_option(name_in(usage), [&value](const CLI::results_t& given) {
    value = given.back();
    return true;
  });
}

void FlagParser::add(std::string_view usage, std::vector<std::string>& list, std::string_view text) {
  describe(usage, text);
  app_->add_option(name_in(usage), collect_into(list))->delimiter(',')->take_all();
}

void FlagParser::add_repeated(std::string_view usage, std::vector<std::string>& list, std::string_view text) {
  describe(usage, text);
  app_->add_option(name_in(usage), collect_into(list))->take_all();
}

void FlagParser::add(std::string_view usage, bool& is_given, std::string_view text) {
  describe(usage, text);
  std::string names(usage);
  if (const size_t at = names.find("[no-]"); at != std::string::npos)
    names = fmt::format("--{0},!--no-{0}", usage.substr(at + 5));
  app_->add_flag(names, is_given);
}

void FlagParser::add(std::string_view usage, std::optional<std::string>& value, std::string_view implied,
                     std::string_view text) {
  add(usage, value, text);
  completions_.push_back(fmt::format("{}={}", name_in(usage), implied));
}

void FlagParser::add_files(std::vector<std::string>& files) {
  app_->add_option("FILE", collect_into(files))->expected(1, -1)->allow_extra_args()->take_all();
}

bool FlagParser::parse(int argc, const char* const* argv, Console& console) {
  add("--version", wants_version_, "Print the version");
  add("-h, --help", wants_help_, "Print this text");
  std::vector<const char*> arguments(argv, argv + argc);
  for (int i = 1; i < argc && std::string_view(argv[i]) != "--"; ++i)
    for (const std::string& completion : completions_)
      if (name_in(completion) == argv[i]) arguments[i] = completion.c_str();
  if (!check_values(argc, arguments.data(), console)) return false;
  try {
    app_->parse(argc, arguments.data());
  } catch (const CLI::Error& error) {
    console.fail(ExitStatus::BadUsage, "{}", error.what());
  }
  for (const std::string& unknown : app_->remaining())
    if (unknown != "--") console.fail(ExitStatus::BadUsage, "unknown flag '{}'{}", unknown, suggest_flag(unknown));
  if (console.has_failed()) return false;
  if (!wants_help_ && !wants_version_) return true;
  console.output(wants_help_ ? help_ + std::string(conclusion_) : fmt::format("{} " ACO_VERSION "\n", console.tool()));
  return false;
}

void FlagParser::describe(std::string_view usage, std::string_view text) {
  help_ += fmt::format("  {:<26}{}\n", usage, text);
}

/// CLI11 would take the next argument for the value that `--gfx=` lacks.
bool FlagParser::check_values(int argc, const char* const* argv, Console& console) const {
  for (int i = 1; i < argc && std::string_view(argv[i]) != "--"; ++i) {
    const std::string_view argument = argv[i];
    const size_t equals = argument.find('=');
    const CLI::Option* option =
        argument.starts_with('-') ? app_->get_option_no_throw(std::string(argument.substr(0, equals))) : nullptr;
    if (!option) continue;
    const bool takes_value = option->get_items_expected_min() > 0;
    const bool is_last = i + 1 == argc || std::string_view(argv[i + 1]).starts_with("--");
    const bool is_blank = argument.find_first_not_of(',', equals + 1) == std::string_view::npos;
    if (takes_value && (equals == std::string_view::npos ? is_last : is_blank))
      console.fail(ExitStatus::BadUsage, "{} needs a value", argument.substr(0, equals));
    if (!takes_value && equals != std::string_view::npos)
      console.fail(ExitStatus::BadUsage, "{} takes no value", argument.substr(0, equals));
  }
  return !console.has_failed();
}

std::string FlagParser::suggest_flag(std::string_view unknown) const {
  NearestName nearest(unknown.substr(0, unknown.find('=')));
  for (const CLI::Option* option : app_->get_options())
    for (const std::string& name : option->get_lnames())
      nearest.consider("--" + name);
  const std::string suggestion = nearest.suggestion();
  return suggestion.empty() ? "; --help lists the flags" : suggestion;
}

}  // namespace aco
