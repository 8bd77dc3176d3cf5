#include "driver/load.h"

#include "compiler/codec/elf_reader.h"
#include "emulator/inputs.h"
#include "parser/disassembly.h"
#include "parser/nir/nir_parser.h"
#include "parser/part_parser.h"
#include "parser/versions/version.h"

namespace aco {
namespace {

std::optional<MachineCode> read_machine_code(const Dump& dump, Diagnostics& diagnostics) {
  if (dump.kind == DumpKind::Disassembly) return read_disassembly(dump.excerpt, diagnostics);
  if (dump.kind == DumpKind::RawCode) return read_raw_code(dump.excerpt.text, diagnostics);
  return read_elf_shader(dump.excerpt.text, dump.symbol, emulator::constant_data_address, diagnostics);
}

/// Mesa's NIR does not show its wave size, but the dumps after it may.
Header read_input_header(const ShaderText& shader, const Dump& input, Diagnostics& diagnostics) {
  // As in a log, only the common directives are read. The others are for the input's own parser.
  Header header = read_header({DumpKind::Nir, input.excerpt, input.preamble}, diagnostics);
  Diagnostics of_other_dumps;
  for (const Dump& dump : shader.dumps)
    if (!header.wave_size && &dump > &input && !dump.is_machine_code())
      header.wave_size = read_header(dump, of_other_dumps).wave_size;
  return header;
}

}  // namespace

bool is_input(const Dump& dump) {
  return dump.kind == DumpKind::Nir || (dump.kind == DumpKind::Bare && (is_part(dump.excerpt) || is_nir(dump.excerpt)));
}

Header load_header(const ShaderText& shader, const Dump& dump, const Chip* chip, Diagnostics& diagnostics) {
  if (is_input(dump)) return read_input_header(shader, dump, diagnostics);
  if (!dump.is_machine_code()) return read_header(dump, diagnostics);
  const Dump* ir = shader.last_ir();
  Header header = read_header(ir ? *ir : Dump{DumpKind::Final, {}, dump.preamble}, diagnostics);
  const std::optional<MachineCode> code = read_machine_code(dump, diagnostics);
  if (!code) return header;
  if (code->chip) header.chip = code->chip;
  if (code->wave_size) header.wave_size = code->wave_size;
  header.has_float_mode |= code->info.has_value();
  if (!chip) chip = header.chip;
  if (chip && !header.wave_size) header.wave_size = infer_wave_size(*code, *chip);
  return header;
}

std::optional<Program> load_program(const ShaderText& shader, const Dump& dump, Target target, Form form,
                                    Diagnostics& diagnostics) {
  if (form == Form::Input && is_part(dump.excerpt)) return parse_part(dump.excerpt, target, diagnostics);
  if (form == Form::Input) return parse_nir(shader, target, diagnostics);
  if (!dump.is_machine_code()) return parse_program(shader, dump, target, form, diagnostics);
  const unsigned earlier_errors = diagnostics.error_count();
  std::optional<MachineCode> code = read_machine_code(dump, diagnostics);
  if (!code) return std::nullopt;
  if (code->chip && code->chip->level != target.level())
    diagnostics.error({}, "this code is for {}, not {}", code->chip->llvm_name, short_name_of(target.chip()));
  if (dump.kind == DumpKind::Disassembly) {
    code->info = read_shader_info(shader, target.level(), diagnostics);
    code->has_stage = !shader.stages().empty();
    // The padding before the data differs between versions, and the disassembly leaves it out.
    code->has_unknown_padding = version_of(shader) != MesaVersion::Current;
  }
  return diagnostics.error_count() == earlier_errors ? decode_program(*code, target, diagnostics) : std::nullopt;
}

}  // namespace aco
