#include "driver/output.h"

#include "compiler/codec/elf.h"
#include "compiler/nir/mali/mali.h"
#include "compiler/pipeline/statistics.h"
#include "compiler/syntax/keywords.h"
#include "printer/asm_printer.h"
#include "printer/block_graph.h"
#include "printer/ir_printer.h"
#include "printer/liveness_printer.h"

namespace aco {
namespace {

void append_ir(std::string& output, const Result& result, Arena& /*scratch*/) {
  print_program(output, *result.program);
  if (nir::mali::is_in_pipeline(*result.program))
    for (const nir::Shader& shader : nir::module_of(*result.program)->shaders)
      print_block_graph(output, shader);
  output += result.scenario.directives_for(*result.program);
}

void append_ir_with_liveness(std::string& output, const Result& result, Arena& /*scratch*/) {
  print_with_liveness(output, *result.program);
  output += result.scenario.directives_for(*result.program);
}

void append_asm(std::string& output, const Result& result, Arena& /*scratch*/) {
  print_assembly(output, *result.program);
}

void append_words(std::string& output, const Result& result, Arena& /*scratch*/) {
  for (uint32_t word : result.program->binary.words)
    for (unsigned shift = 0; shift < 32; shift += 8)
      output.push_back(static_cast<char>(word >> shift));
}

void append_elf(std::string& output, const Result& result, Arena& /*scratch*/) { output += write_elf(*result.program); }

std::string statistics_names() {
  std::string names = "sw\thw";
  for (const StatisticsColumn& column : statistics_columns())
    names += fmt::format("\t{}", column.name);
  return names;
}

/// "VS+GS", a tab, and the hardware's stage.
void append_stages(std::string& output, const ShaderInfo& info) {
  std::string_view separator;
  for (unsigned stage = 0; stage < std::size(keywords::software_stages); ++stage) {
    if (!info.software_stages.has(static_cast<SoftwareStage>(stage))) continue;
    output.append(separator).append(keywords::software_stages[stage]);
    separator = "+";
  }
  output.append("\t").append(keywords::hardware_stages[static_cast<unsigned>(info.hardware_stage)]);
}

void append_statistics(std::string& output, const Result& result, Arena& scratch) {
  const Program& program = *result.program;
  const Statistics statistics = measure(program, result.demand_before_scheduling, scratch);
  scratch.reset();
  append_stages(output, program.info);
  for (const StatisticsColumn& column : statistics_columns())
    output += fmt::format("\t{}", statistics.*column.value);
}

void append_nothing(std::string& /*output*/, const Result& /*result*/, Arena& /*scratch*/) {}

std::string time_name() { return "ns"; }

void append_time(std::string& output, const Result& result, Arena& /*scratch*/) {
  output += std::to_string(result.best_nanoseconds);
}

// clang-format off
constexpr OutputFormat formats[] = {
//   name     kind                 extension  binary
    {"ir",    OutputKind::Text,    "aco",     false, append_ir},
    {"asm",   OutputKind::Text,    "s",       true,  append_asm},
    {"bin",   OutputKind::Binary,  "bin",     true,  append_words},
    {"elf",   OutputKind::Binary,  "o",       true,  append_elf},
    {"stats", OutputKind::Row,     "",        true,  append_statistics, statistics_names},
    {"html",  OutputKind::Page,    "html",    false, append_nothing},
    {"none",  OutputKind::Nothing, "",        false, append_nothing},
};
// clang-format on

constexpr OutputFormat liveness{"ir", OutputKind::Text, "aco", false, append_ir_with_liveness};
constexpr OutputFormat benchmark{"bench", OutputKind::Row, "", false, append_time, time_name};
constexpr OutputFormat transcript{"exec", OutputKind::Text, "txt", false, append_nothing};

}  // namespace

std::span<const OutputFormat> output_formats() { return formats; }

const OutputFormat* find_output_format(std::string_view name) {
  for (const OutputFormat& format : formats)
    if (format.name == name) return &format;
  return nullptr;
}

const OutputFormat& liveness_format() { return liveness; }

const OutputFormat& benchmark_format() { return benchmark; }

const OutputFormat& transcript_format() { return transcript; }

}  // namespace aco
