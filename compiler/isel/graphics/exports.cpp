#include "compiler/isel/graphics/exports.h"

#include <algorithm>
#include <bit>

#include "compiler/isel/graphics/operations.h"

namespace aco::isel {
namespace {

using nir::Index;

/// The bits of NIR's `flags`.
namespace flag {
constexpr unsigned compressed = 1;
constexpr unsigned done = 2;
constexpr unsigned valid_mask = 4;
}  // namespace flag

Operand exported(Emitter& emitter, Operand value, bool is_enabled) {
  return is_enabled && !value.is_undefined() ? emitter.in_vgprs(value) : Operand::undefined(rc::v1);
}

bool has_target(const Target& target, unsigned number) {
  using namespace export_target;
  constexpr unsigned positions = 4;
  constexpr unsigned parameters = 32;
  if (number <= mrtz || (number >= pos0 && number < pos0 + positions)) return true;
  if (number == primitive || number == pos0 + positions) return target.has(Feature::PrimitiveExport);
  if (number == dual_source0 || number == dual_source0 + 1U) return target.has(Feature::DualSourceExportTargets);
  return target.has(Feature::NullExportTarget) &&
         (number == null || (number >= param0 && number < param0 + parameters));
}

bool fits_channels(nir::Source source) { return source->components <= 4 && (source->bits == 32 || source->bits == 16); }

ExportChannels channels_of(Selector& selector, nir::Source source) {
  ExportChannels channels;
  for (unsigned i = 0; i < source->components; ++i)
    channels[i] = selector.get(source.component(i));
  return channels;
}

}  // namespace

void emit_export(Emitter& emitter, ExportFields fields, const ExportChannels& channels, Operand row) {
  std::array<Operand, 5> operands;
  for (unsigned i = 0; i < channels.size(); ++i)
    operands[i] =
        exported(emitter, channels[i], fields.compressed ? fields.enabled >> 2 * i & 3 : fields.enabled >> i & 1);
  if (fields.row_enable) operands.back() = emitter.fixed(row, reg::m0);
  // The valid mask left the encoding together with the null target.
  fields.valid_mask &= emitter.has(Feature::NullExportTarget);
  // Without it, gfx10 passes over a first position that has no active lane and is not the last, and hangs.
  fields.valid_mask |= fields.target == export_target::pos0 && emitter.target().level() == Level::Gfx10;
  emitter.emit_list(Opcode::exp, {}, std::span(operands).first(channels.size() + fields.row_enable))->exported() =
      fields;
}

void emit_dual_source_export(Emitter& emitter, unsigned enabled, const ExportChannels& first,
                             const ExportChannels& second) {
  std::array<Operand, 8> operands;
  for (unsigned i = 0; i < first.size(); ++i) {
    operands[i] = exported(emitter, first[i], enabled >> i & 1);
    operands[first.size() + i] = exported(emitter, second[i], enabled >> i & 1);
  }
  for (Operand& operand : operands)
    if (operand.bytes() == 2) operand = emitter.concatenate({operand, Operand::undefined(rc::v2b)});
  // The lowering gathers each export's channels in these results, and needs three masks to do it.
  const RegClass gathered = RegClass::vgpr(std::max(std::popcount(enabled & 0xf), 1));
  const RegClass mask = emitter.lane_mask();
  const Definition results[] = {emitter.temp(gathered), emitter.temp(gathered),       emitter.temp(mask),
                                emitter.temp(mask),     emitter.temp(mask, reg::vcc), emitter.scc()};
  emitter.emit_list(Opcode::p_dual_src_export_gfx11, results, operands);
}

bool select_export(Selector& selector, const nir::Instruction& instruction) {
  const unsigned target = instruction.get(Index::base);
  const unsigned flags = instruction.get(Index::flags);
  const ExportFields fields{.target = static_cast<uint8_t>(target),
                            .enabled = static_cast<uint8_t>(instruction.get(Index::wrmask) & 0xf),
                            .compressed = (flags & flag::compressed) != 0,
                            .done = (flags & flag::done) != 0,
                            .valid_mask = (flags & flag::valid_mask) != 0,
                            .row_enable = instruction.is(nir::Op::export_row_amd)};
  if (!has_target(selector.target(), target)) {
    selector.error(instruction, "{} has no export target {}", short_name_of(selector.target().chip()), target);
    return false;
  }
  // Rows came when compression went.
  const bool has_compression = selector.has(Feature::NullExportTarget);
  if (!fits_channels(instruction.sources[0]) || (has_compression ? fields.row_enable : fields.compressed)) return false;
  const Operand row = fields.row_enable ? selector.get(instruction.sources[1]) : Operand();
  emit_export(selector, fields, channels_of(selector, instruction.sources[0]), row);
  return true;
}

bool select_dual_source_export(Selector& selector, const nir::Instruction& instruction) {
  if (!selector.has(Feature::DualSourceExportTargets) || !std::ranges::all_of(instruction.sources, fits_channels))
    return false;
  const ExportChannels first = channels_of(selector, instruction.sources[0]);
  emit_dual_source_export(selector, instruction.get(Index::wrmask), first,
                          channels_of(selector, instruction.sources[1]));
  return true;
}

}  // namespace aco::isel
