#include "tools/common/source_flags.h"

#include <charconv>

#include "driver/front/glsl.h"

namespace aco {
namespace {

std::optional<uint32_t> to_hexadecimal(std::string_view text) {
  if (text.starts_with("0x")) text.remove_prefix(2);
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, 16);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace

void SourceFlags::declare(FlagParser& parser) {
  parser.section("GLSL and SPIR-V");
  parser.add("--stage=comp|vert|frag", stage, "Standard input and *.glsl are GLSL of this stage");
  parser.add_repeated("-D NAME[=VALUE]", macros, "Define a macro; the default value is 1");
  parser.add_repeated("-I FOLDER", include_folders, "Look here for #include, after the including file's folder");
  parser.add("--entry=NAME", entry, "The entry point, if the module has several");
  parser.add("--spec=ID=VALUE,...", specializations, "Set specialisation constants, by their ids or names");
  parser.add("--[no-]ngg", ngg, "Where the chip has both, whether a vertex shader is NGG (the default) or VS");
  parser.add("--color-formats=HEX", color_formats, "SPI_SHADER_COL_FORMAT: a digit for each target, the first last");
}

SourceOptions SourceFlags::to_options(Console& console) const {
  SourceOptions options{.stage = stage.value_or(""),
                        .macros = macros,
                        .include_folders = include_folders,
                        .entry = entry.value_or(""),
                        .avoids_ngg = !ngg};
  if (stage && (stage->empty() || glsl_stage_in("." + *stage) != *stage))
    console.fail(ExitStatus::BadUsage, "--stage needs comp, vert or frag, not '{}'", *stage);
  for (const std::string& macro : macros)
    if (!is_macro_definition(macro))
      console.fail(ExitStatus::BadUsage, "-D needs NAME or NAME=VALUE on one line, not '{}'", macro);
  for (const std::string& text : specializations) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals >= text.size() - 1)
      console.fail(ExitStatus::BadUsage, "--spec needs ID=VALUE, not '{}'", text);
    else
      options.specializations.push_back({text.substr(0, equals), text.substr(equals + 1)});
  }
  if (color_formats) {
    options.color_formats = to_hexadecimal(*color_formats);
    if (!options.color_formats)
      console.fail(ExitStatus::BadUsage, "--color-formats needs up to eight hexadecimal digits, not '{}'",
                   *color_formats);
  }
  return options;
}

}  // namespace aco
