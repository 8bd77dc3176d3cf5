#include <algorithm>
#include <exception>
#include <memory>

#include "compiler/analysis/resources.h"
#include "compiler/codec/addresses.h"
#include "compiler/codec/size.h"
#include "compiler/pipeline/statistics.h"
#include "compiler/spirv/validation.h"
#include "driver/front/assembly.h"
#include "driver/front/lines.h"
#include "driver/front/module.h"
#include "driver/library/options.h"
#include "parser/cleaner.h"
#include "printer/asm_printer.h"
#include "printer/ir_printer.h"

struct aco_result {  // NOLINT(readability-identifier-naming): the public header names it.
  std::vector<uint32_t> words;
  aco_code code{};
  aco_config config{};
  std::vector<aco_symbol> symbols;
  /// These are empty unless the options ask for them.
  std::vector<uint64_t> statistics;
  std::string ir;
  std::string disassembly;
};

namespace aco {
namespace {

/// In the order of `Severity` and of `HardwareStage`, which may change where the public numbers may not.
constexpr aco_severity public_severities[] = {ACO_SEVERITY_NOTE, ACO_SEVERITY_WARNING, ACO_SEVERITY_ERROR};
constexpr aco_stage public_stages[] = {ACO_STAGE_LOCAL,           ACO_STAGE_HULL,   ACO_STAGE_EXPORT,
                                       ACO_STAGE_LEGACY_GEOMETRY, ACO_STAGE_VERTEX, ACO_STAGE_NEXT_GEN_GEOMETRY,
                                       ACO_STAGE_PIXEL,           ACO_STAGE_COMPUTE};

void tell(const aco_options& options, Severity severity, const char* message, Location location = {}) {
  const aco_diagnostic diagnostic{public_severities[static_cast<size_t>(severity)], location.line, location.column,
                                  message};
  if (options.callback) options.callback(&diagnostic, options.context);
}

/// Finds the registers that the hardware or another part fills or takes over. A wave must own them even where its
/// final code names none of them.
class InterfaceObserver final : public PassObserver {
public:
  void before(const Pass& pass, const Program& program) override {
    if (pass.needs != Form::OutOfSsa) return;
    for (const Block& block : program.blocks) {
      for (const Instruction* instruction : block.instructions) {
        if (instruction->is(Opcode::p_startpgm))
          for (const Definition argument : instruction->definitions())
            cover(argument.range(), program.target);
        if (instruction->is(Opcode::p_end_with_regs) || instruction->is(Opcode::p_jump_to_epilog))
          for (const Operand value : instruction->operands())
            if (value.has_reg()) cover(value.range(), program.target);
      }
    }
  }

  Resources added_to(Resources resources) const {
    resources.sgprs = std::max(resources.sgprs, sgprs_);
    resources.vgprs = std::max(resources.vgprs, vgprs_);
    return resources;
  }

private:
  void cover(RegRange range, const Target& target) {
    const unsigned end = range.first.number() + range.dwords();
    if (range.first.is_vgpr())
      vgprs_ = std::max(vgprs_, end);
    else if (end <= target.chip().addressable_sgprs)
      sgprs_ = std::max(sgprs_, end);
  }

  unsigned sgprs_ = 0;
  unsigned vgprs_ = 0;
};

aco_config config_of(const Program& program, const Resources& resources) {
  const ShaderInfo& info = program.info;
  return {.stage = public_stages[static_cast<size_t>(info.hardware_stage)],
          .wave_size = program.target.wave_size(),
          .sgprs = allocated_sgprs(program.target, resources),
          .vgprs = allocated_vgprs(program.target, resources.vgprs),
          .shared_vgprs = resources.shared_vgprs,
          .lds_bytes = resources.lds_bytes,
          .scratch_bytes_per_wave = allocated_scratch_bytes(program.target, resources.scratch_bytes),
          .float_mode = info.float_mode.round_bits() | info.float_mode.denormal_bits() << 4,
          .pixel_input_enables = info.pixel_input_enables,
          .pixel_inputs = info.pixel_inputs,
          .wgp_mode = info.wgp_mode};
}

std::vector<aco_symbol> symbols_of(const Program& program, Arena& scratch) {
  std::vector<aco_symbol> symbols;
  symbols.reserve(program.binary.relocations.size());
  for (const Relocation& relocation : program.binary.relocations)
    symbols.push_back({relocation.symbol, relocation.offset});
  if (program.constant_data.empty()) return symbols;

  AddressTracker tracker(program, scratch);
  for (const Block& block : program.blocks) {
    CodePosition end{block.id};
    for (const Instruction* instruction : block.instructions) {
      end.dwords += encoded_dwords(*instruction, program.target);
      const std::optional<AddressUse> use = tracker.visit(*instruction, end);
      if (use && use->kind == AddressUse::Kind::ConstantData)
        symbols.push_back(
            {ACO_SYMBOL_CONSTANT_DATA_DISTANCE, program.binary.block_offsets[block.id] + 4 * (end.dwords - 1)});
    }
  }
  std::ranges::sort(symbols, {}, &aco_symbol::offset);
  return symbols;
}

std::unique_ptr<aco_result> publish(const Result& compiled, const Resources& resources, const aco_options& options,
                                    Arena& scratch) {
  const Program& program = *compiled.program;
  auto result = std::make_unique<aco_result>();
  result->words = program.binary.words;
  result->code = {result->words.data(), sizeof(uint32_t) * result->words.size(), program.binary.code_bytes};
  result->config = config_of(program, resources);
  result->symbols = symbols_of(program, scratch);
  if (options.compiler.measures_demand) {
    const Statistics statistics = measure(program, compiled.demand_before_scheduling, scratch);
    for (const StatisticsColumn& column : statistics_columns())
      result->statistics.push_back(statistics.*column.value);
  }
  if (options.records_ir) print_program(result->ir, program);
  if (options.records_disassembly) print_assembly(result->disassembly, program);
  return result;
}

/// A message about a file that a module refers to starts with that file's name.
void tell_all(const aco_options& options, const Diagnostics& diagnostics, const Source& source) {
  for (const Diagnostic& diagnostic : diagnostics.messages()) {
    const auto [file, line] = locate(source, diagnostic.location.line);
    const std::string message = &file == &source ? diagnostic.message : file.name + ": " + diagnostic.message;
    tell(options, diagnostic.severity, message.c_str(), {line, diagnostic.location.column});
  }
}

std::unique_ptr<aco_result> compile_shader(const aco_options& options, const ShaderText& shader, const Source& source) {
  Options settings = options.compiler;
  apply_debug_options(options.debug, settings);
  std::string listings;
  DebugObserver debugger(options.debug, listings);
  InterfaceObserver interface;
  PassObserver* const observers[] = {&debugger, &interface};
  Compiler compiler;
  const Result compiled = compiler.compile(shader, settings, observers);

  if (!listings.empty()) tell(options, Severity::Note, listings.c_str());
  tell_all(options, compiled.diagnostics, source);
  if (!compiled.program) return nullptr;
  return publish(compiled, interface.added_to(resources_of(*compiled.program)), options, compiler.scratch());
}

std::unique_ptr<aco_result> compile_source_code(const aco_options& options, std::string_view text) {
  Source source{std::string(standard_input_name), std::string(text)};
  SourceOptions settings = options.compiler.source;
  settings.may_include = false;
  const Excerpt part{is_spirv(source) ? std::string_view() : text};
  Diagnostics diagnostics;
  const std::vector<uint32_t> words = make_module(source, part, settings, diagnostics);
  tell_all(options, diagnostics, source);
  return words.empty() ? nullptr : compile_shader(options, shader_of_module(words, part, settings), source);
}

std::unique_ptr<aco_result> compile(const aco_options& options, std::string_view input) {
  if (spirv::has_magic_number(input)) return compile_source_code(options, input);
  std::string text(input);
  TextCleaner().clean(text);
  if (!options.compiler.source.stage.empty() || looks_like_spirv_assembly({text}))
    return compile_source_code(options, text);
  LogReader reader({text});
  const std::optional<ShaderText> shader = reader.next();
  if (shader && !reader.next()) return compile_shader(options, *shader, {});
  tell(options, Severity::Error, shader ? "the text holds more than one program" : "the text holds no program");
  return nullptr;
}

const char* text_or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

}  // namespace
}  // namespace aco

aco_result* aco_compile(const aco_options* options, const char* text, size_t size) try {
  return aco::compile(*options, {text, size}).release();
} catch (const std::exception&) {
  // Only the standard library's containers throw.
  aco::tell(*options, aco::Severity::Error, "out of memory");
  return nullptr;
}

void aco_result_destroy(aco_result* result) { delete result; }

const aco_code* aco_result_code(const aco_result* result) { return &result->code; }

const aco_config* aco_result_config(const aco_result* result) { return &result->config; }

size_t aco_result_symbol_count(const aco_result* result) { return result->symbols.size(); }

const aco_symbol* aco_result_symbol(const aco_result* result, size_t index) {
  return index < result->symbols.size() ? &result->symbols[index] : nullptr;
}

const uint64_t* aco_result_statistics(const aco_result* result) {
  return result->statistics.empty() ? nullptr : result->statistics.data();
}

const char* aco_result_ir(const aco_result* result) { return aco::text_or_null(result->ir); }

const char* aco_result_disassembly(const aco_result* result) { return aco::text_or_null(result->disassembly); }
