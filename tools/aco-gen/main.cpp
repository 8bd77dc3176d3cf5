#include <algorithm>

#include "bench/generator.h"
#include "driver/system/files.h"
#include "tools/common/exhaustion.h"
#include "tools/common/flag_parser.h"
#include "tools/common/flag_values.h"

namespace aco {
namespace {

constexpr const char* introduction = R"(Writes random valid programs, as they stand after instruction selection.

Usage: aco-gen --gfx=GPU [FLAGS]
)";

constexpr const char* conclusion = R"(
Examples:
  aco-gen --gfx=gfx11 --count=100 --tight | aco-run --verify-each --check-exec --emit=none -
  aco-gen --gfx=gfx9 --shape=blocks --size=1000000 -o large.aco
)";

using Value = std::optional<std::string>;

struct TypedFlags {
  Value gfx, wave, stage, shape, size, seed, count, output;
  bool is_tight = false;
};

unsigned read_number(std::string_view flag, const Value& text, unsigned otherwise, unsigned least, unsigned most,
                     Console& console) {
  const std::optional<unsigned> number = text ? to_number(*text) : otherwise;
  if (number && *number >= least && *number <= most) return *number;
  console.fail(ExitStatus::BadUsage, "{} needs a number from {} to {}, not '{}'", flag, least, most, text.value_or(""));
  return otherwise;
}

/// The index of the choice that was typed, or 0.
size_t read_choice(std::string_view flag, const Value& text, std::span<const std::string_view> names,
                   Console& console) {
  if (!text) return 0;
  if (const auto found = std::ranges::find(names, *text); found != names.end()) return found - names.begin();
  std::string choices;
  for (const std::string_view name : names)
    choices.append(choices.empty() ? "" : ", ").append(name);
  console.fail(ExitStatus::BadUsage, "{} needs one of {}, not '{}'", flag, choices, *text);
  return 0;
}

bool read_flags(int argc, const char* const* argv, TypedFlags& flags, Console& console) {
  FlagParser parser(introduction, conclusion);
  parser.section("Programs");
  parser.add("--gfx=GPU", flags.gfx, "A level (gfx10.3), LLVM name (gfx1030) or chip (navi21)");
  parser.add("--wave=32|64", flags.wave, "Default: 64");
  parser.add("--stage=STAGE", flags.stage, "compute, pixel or vertex. Default: by the seed");
  parser.add("--shape=SHAPE", flags.shape, "mixed, straight, blocks, deep, phis, wide or pressure. Default: mixed");
  parser.add("--size=N", flags.size, "About N instructions. Default: 100");
  parser.add("--tight", flags.is_tight, "Limit the registers, so that most programs spill");
  parser.section("Output");
  parser.add("--seed=N", flags.seed, "The first program's seed. Default: 0");
  parser.add("--count=N", flags.count, "Write N programs, with consecutive seeds. Default: 1");
  parser.add("-o FILE", flags.output, "Default: standard output");
  parser.section("Information");
  return parser.parse(argc, argv, console);
}

void run(const TypedFlags& flags, Console& console) {
  // A temporary's number has 24 bits.
  constexpr unsigned largest_size = 4'000'000;
  constexpr gen::Stage stages[] = {gen::Stage::Compute, gen::Stage::Pixel, gen::Stage::Compute, gen::Stage::Pixel,
                                   gen::Stage::Vertex};
  if (!flags.gfx) return console.fail(ExitStatus::BadUsage, "name a GPU with --gfx");
  std::vector<std::string_view> shapes;
  for (const gen::Shape& shape : gen::all_shapes())
    shapes.push_back(shape.name);
  const std::optional<unsigned> wave = flags.wave ? to_wave_size(*flags.wave, console) : std::nullopt;
  const Chip* chip = to_chip(*flags.gfx, wave, console);
  const auto stage = static_cast<gen::Stage>(read_choice("--stage", flags.stage, gen::stage_names, console));
  const gen::Shape& shape = gen::all_shapes()[read_choice("--shape", flags.shape, shapes, console)];
  const unsigned size = read_number("--size", flags.size, 100, 1, largest_size, console);
  const uint64_t first = read_number("--seed", flags.seed, 0, 0, UINT32_MAX, console);
  const unsigned count = read_number("--count", flags.count, 1, 1, UINT32_MAX, console);
  if (console.has_failed()) return;

  std::string file;
  const std::string path = flags.output.value_or("-");
  for (uint64_t seed = first; seed < first + count; ++seed) {
    const gen::Stage own_stage = flags.stage ? stage : stages[seed % std::size(stages)];
    const std::string text =
        gen::generate({Target(*chip, wave.value_or(64)), &shape, own_stage, seed, size, flags.is_tight});
    if (path != "-")
      file += text;
    else if (!console.output(text))
      return;
  }
  if (path == "-") return;
  if (const std::error_code error = write_file(path, file))
    console.fail(ExitStatus::BadInput, "cannot write '{}': {}", path, error.message());
}

}  // namespace
}  // namespace aco

int main(int argc, char** argv) {
  aco::Console console("aco-gen");
  aco::report_exhaustion(console, [&] {
    if (aco::TypedFlags flags; aco::read_flags(argc, argv, flags, console)) aco::run(flags, console);
  });
  return static_cast<int>(console.status());
}
