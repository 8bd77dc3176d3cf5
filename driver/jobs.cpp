#include "driver/jobs.h"

#include <algorithm>
#include <utility>

#include "driver/diagnostic_printer.h"

namespace aco {
namespace {

std::vector<const Chip*> chips_for(const Shader& shader, const GpuChoice& gpus, const Options& options) {
  std::vector<const Chip*> chips;
  const auto add = [&](const Chip* chip) {
    if (std::ranges::count(chips, chip) == 0) chips.push_back(chip);
  };
  if (gpus.all_levels) {
    const bool needs_wave32 = wave_size_of(shader.text, options) == 32;
    for (unsigned level = 0; level < level_count; ++level) {
      const Chip& chip = chip_of(static_cast<Level>(level));
      if (!needs_wave32 || chip.has(Feature::Wave32)) add(&chip);
    }
  }
  std::ranges::for_each(gpus.chips, add);
  if (chips.empty()) add(options.chip);
  return chips;
}

}  // namespace

std::string Shader::list_entry() const { return fmt::format("{} {}", number, printable(text.summary())); }

bool ShaderFilter::accepts(const Shader& shader) const {
  return (!number || number == shader.number) && (!pattern || pattern->matches_part_of(shader.list_entry()));
}

Inventory::Inventory(std::span<const Source> sources, bool split) {
  for (const Source& source : sources) {
    Diagnostics diagnostics;
    if (!check_is_readable(source, diagnostics) || is_binary(source)) {
      if (is_binary(source))
        for (size_t number = 0; ShaderText& shader : find_binary_shaders(source, diagnostics))
          shaders.push_back({parts.size(), number++, std::move(shader)});
      parts.push_back({&source, {}, std::move(diagnostics)});
      continue;
    }
    size_t count = 0;
    for (const Excerpt& part : parts_of(source, split)) {
      for (ShaderText& shader : find_shaders(part))
        shaders.push_back({parts.size(), count++, std::move(shader)});
      parts.push_back({&source, part});
    }
    if (count == 0) parts.back().diagnostics.error({}, "the input holds no shader; expected NIR, ACO IR or a RADV log");
  }
}

std::vector<Job> plan_jobs(std::span<const Shader> shaders, const GpuChoice& gpus, const Options& options) {
  std::vector<Job> jobs;
  for (const Shader& shader : shaders)
    for (const Chip* chip : chips_for(shader, gpus, options))
      jobs.push_back({&shader, chip});
  return jobs;
}

std::vector<Job> plan_joined_jobs(std::span<const Shader> shaders, bool is_split, const GpuChoice& gpus,
                                  const Options& options) {
  std::vector<Job> jobs;
  while (!shaders.empty()) {
    const auto is_apart = [&](const Shader& shader) { return is_split && shader.part != shaders.front().part; };
    const std::span<const Shader> parts(shaders.begin(), std::ranges::find_if(shaders, is_apart));
    const Shader& narrowest =
        *std::ranges::min_element(parts, {}, [&](const Shader& shader) { return wave_size_of(shader.text, options); });
    for (const Chip* chip : chips_for(narrowest, gpus, options))
      jobs.push_back({&parts.front(), chip, parts});
    shaders = shaders.subspan(parts.size());
  }
  return jobs;
}

}  // namespace aco
