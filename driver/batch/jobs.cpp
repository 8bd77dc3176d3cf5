#include "driver/batch/jobs.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "driver/front/module.h"
#include "driver/messages/diagnostic_printer.h"
#include "driver/system/parallel.h"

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

/// What one file holds.
struct Contents {
  std::vector<Part> parts;
  /// Each with the index of its part.
  std::vector<std::pair<size_t, ShaderText>> shaders;

  /// To the last part.
  void add(std::vector<ShaderText> found) {
    for (ShaderText& shader : found)
      shaders.emplace_back(parts.size() - 1, std::move(shader));
  }
};

Contents read_source_code(Source& source, bool split, const SourceOptions& options) {
  Contents contents;
  std::vector<Excerpt> texts = is_spirv(source) ? std::vector<Excerpt>(1) : parts_of(source, split);
  // Comments before the first separator or after the last are no shader.
  const bool has_separators = texts.size() > 1;
  for (const Excerpt& text : texts) {
    Part& part = contents.parts.emplace_back(Part{&source, text});
    if (has_separators && find_shaders(text).empty()) continue;
    part.module = make_module(source, text, options, part.diagnostics);
    if (!part.module.empty()) contents.add({shader_of_module(part.module, text, options)});
  }
  return contents;
}

Contents read_contents(Source& source, bool split, const SourceOptions& options) {
  Contents contents;
  Diagnostics diagnostics;
  if ((!source.start.shader && !check_is_readable(source, diagnostics)) || is_binary(source)) {
    Part& part = contents.parts.emplace_back(Part{&source, {}, std::move(diagnostics)});
    if (is_binary(source)) contents.add(find_binary_shaders(source, part.diagnostics));
    return contents;
  }
  if (is_source_code(source, options)) {
    contents = read_source_code(source, split, options);
  } else {
    for (const Excerpt& text : parts_of(source, split)) {
      contents.parts.push_back({&source, text});
      contents.add(find_shaders(text, source.start));
    }
  }
  const auto has_errors = [](const Part& part) { return part.diagnostics.has_errors(); };
  if (contents.shaders.empty() && !source.start.shader && std::ranges::none_of(contents.parts, has_errors))
    contents.parts.back().diagnostics.error({}, "the input holds no shader; expected NIR, ACO IR or a RADV log");
  return contents;
}

}  // namespace

std::string Shader::list_entry() const { return fmt::format("{} {}", number, printable(text.summary())); }

bool ShaderFilter::accepts(const Shader& shader) const {
  return (!number || number == shader.number) && (!pattern || pattern->matches_part_of(shader.list_entry()));
}

Inventory::Inventory(std::span<Source> sources, bool split, const SourceOptions& options, unsigned threads) {
  map_in_order<std::monostate>(
      sources.size(), threads, [&](std::monostate, size_t i) { return read_contents(sources[i], split, options); },
      [&](size_t source, Contents contents) {
        for (size_t number = sources[source].start.shader; auto& [part, text] : contents.shaders)
          shaders.push_back({parts.size() + part, number++, std::move(text)});
        std::ranges::move(contents.parts, std::back_inserter(parts));
        return true;
      });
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
