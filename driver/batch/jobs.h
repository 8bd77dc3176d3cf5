// Turns input files into a list of jobs, each of which is one shader for one GPU.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "driver/compiler.h"
#include "driver/input/pattern.h"
#include "driver/input/source.h"

namespace aco {

/// A file, or a piece of a split one.
struct Part {
  const Source* source;
  Excerpt text;
  /// Why the file holds no shader.
  Diagnostics diagnostics;
  /// What its GLSL or SPIR-V has become.
  std::vector<uint32_t> module = {};
};

struct Shader {
  size_t part;
  /// Counts from 0 in each file.
  size_t number;
  ShaderText text;

  /// Its line in a list of shaders: the number, then the summary.
  std::string list_entry() const;
};

/// Picks shaders by their number, or by a pattern in their list entry. By default it picks all.
struct ShaderFilter {
  std::optional<size_t> number;
  std::optional<Pattern> pattern;

  bool accepts(const Shader& shader) const;
};

/// All that is in some files, to which it points.
struct Inventory {
  std::vector<Part> parts;
  std::vector<Shader> shaders;

  /// This compiles GLSL and validates SPIR-V, and tells the sources what other files they refer to.
  Inventory(std::span<Source> sources, bool split, const SourceOptions& options, unsigned threads = 1);
  const Source& source_of(const Shader& shader) const { return *parts[shader.part].source; }
};

struct GpuChoice {
  /// If there is none, each shader's header names its GPU.
  std::vector<const Chip*> chips;
  /// Also every generation that has the shader's wave size.
  bool all_levels = false;
};

struct Job {
  const Shader* shader;
  const Chip* chip;
  /// If it joins parts: all of them. `shader` is the first.
  std::span<const Shader> parts;
};

/// The jobs of one shader are neighbours.
std::vector<Job> plan_jobs(std::span<const Shader> shaders, const GpuChoice& gpus, const Options& options);
/// Jobs that each join all the shaders, or with `is_split` those of one piece of a file.
std::vector<Job> plan_joined_jobs(std::span<const Shader> shaders, bool is_split, const GpuChoice& gpus,
                                  const Options& options);

}  // namespace aco
