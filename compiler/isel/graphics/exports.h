// Exports, for shaders and for their epilogs.
#pragma once

#include <array>

#include "compiler/isel/emitter.h"

namespace aco::isel {

/// Of at most a dword each. Those that are not enabled may be anything.
using ExportChannels = std::array<Operand, 4>;

/// A compressed export reads two channels, with two bits of `fields.enabled` for each. `row` counts only with
/// `fields.row_enable`. `lower-hw` sets the last export's `done` if the caller does not.
void emit_export(Emitter& emitter, ExportFields fields, const ExportChannels& channels, Operand row = {});

/// Both colours of dual-source blending, from gfx11. Before, they are colours 0 and 1.
void emit_dual_source_export(Emitter& emitter, unsigned enabled, const ExportChannels& first,
                             const ExportChannels& second);

}  // namespace aco::isel
