#include "driver/library/options.h"

#include <new>

#include "parser/directives.h"

namespace {

/// 0 stands for no value.
template <typename Number>
bool set_number(std::optional<Number>& setting, uint32_t value, bool is_valid) {
  if (is_valid) setting = value ? std::optional(static_cast<Number>(value)) : std::nullopt;
  return is_valid;
}

bool set_switch(bool& setting, uint32_t value, uint32_t value_for_true = 1) {
  if (value <= 1) setting = value == value_for_true;
  return value <= 1;
}

bool set_glsl_stage(std::string& setting, uint32_t value) {
  constexpr std::string_view stages[] = {"", "comp", "vert", "frag"};
  if (value < std::size(stages)) setting = stages[value];
  return value < std::size(stages);
}

}  // namespace

aco_options* aco_options_create() { return new (std::nothrow) aco_options; }

void aco_options_destroy(aco_options* options) { delete options; }

bool aco_options_set_gpu(aco_options* options, const char* gpu) {
  const aco::Chip* chip = aco::find_chip(gpu);
  if (chip) options->compiler.chip = chip;
  return chip != nullptr;
}

bool aco_options_set(aco_options* options, uint32_t option, uint32_t value) {
  aco::Options& compiler = options->compiler;
  switch (option) {
  case ACO_OPTION_WAVE_SIZE: return set_number(compiler.wave_size, value, value == 0 || value == 32 || value == 64);
  case ACO_OPTION_MAX_SGPRS: return set_number(compiler.max_sgprs, value, value <= aco::highest_sgpr_limit);
  case ACO_OPTION_MAX_VGPRS: return set_number(compiler.max_vgprs, value, value <= aco::highest_vgpr_limit);
  case ACO_OPTION_OPTIMIZE: return set_switch(compiler.passes.skips_optional, value, 0);
  case ACO_OPTION_VERIFY: return set_switch(compiler.verify_each, value);
  case ACO_OPTION_RECORD_STATISTICS: return set_switch(compiler.measures_demand, value);
  case ACO_OPTION_RECORD_IR: return set_switch(options->records_ir, value);
  case ACO_OPTION_RECORD_DISASSEMBLY: return set_switch(options->records_disassembly, value);
  case ACO_OPTION_FOLLOWS_PART: return set_switch(compiler.follows_part, value);
  case ACO_OPTION_GLSL: return set_glsl_stage(compiler.source.stage, value);
  case ACO_OPTION_NGG: return set_switch(compiler.source.avoids_ngg, value, 0);
  case ACO_OPTION_COLOR_FORMATS: compiler.source.color_formats = value; return true;
  default: return false;
  }
}

bool aco_options_set_entry(aco_options* options, const char* name) try {
  options->compiler.source.entry = name;
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

bool aco_options_specialize(aco_options* options, const char* constant, const char* value) try {
  std::vector<aco::spirv::Specialization>& all = options->compiler.source.specializations;
  std::erase_if(all, [&](const aco::spirv::Specialization& earlier) { return earlier.constant == constant; });
  all.push_back({constant, value});
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

bool aco_options_define(aco_options* options, const char* macro) try {
  if (!aco::is_macro_definition(macro)) return false;
  options->compiler.source.macros.emplace_back(macro);
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

bool aco_options_set_debug(aco_options* options, const char* list) try {
  aco::Diagnostics unknown_names;
  options->debug = aco::read_debug_options(list ? list : "", unknown_names);
  return unknown_names.messages().empty();
} catch (const std::bad_alloc&) {
  return false;
}

void aco_options_set_callback(aco_options* options, aco_callback callback, void* context) {
  options->callback = callback;
  options->context = context;
}
