// Which of the hardware's stages runs a stage of the API.
#pragma once

#include <optional>

#include "compiler/nir/module.h"

namespace aco::nir {

/// "tessellation control", for a message.
std::string_view name_of(SoftwareStage stage);

/// From gfx9 on, one wave runs the stage before tessellation control or geometry too. The hardware starts it with all
/// lanes, and `merged_wave_info` says how many belong to each half.
bool is_merged(HardwareStage stage, const Target& target);

/// Whether a workgroup of the stage is best given a whole WGP. It is RADV's choice too, so it holds for logs.
bool prefers_wgp_mode(const ShaderInfo& info, Level level);

/// The stage that `next_stage` in the header names, if that is tessellation control or geometry.
std::optional<SoftwareStage> next_stage_of(const Shader& shader);

/// Whether the program is only the half of a merged stage that runs first, or only the other half.
bool is_first_half(const Module& module, const ShaderInfo& info, const Target& target);
bool is_second_half(const Module& module, const ShaderInfo& info, const Target& target);

HardwareStage choose_hardware_stage(const Module& module, const Target& target);

/// Reports shaders that cannot run together, or not as the program's hardware stage on its chip.
bool check_stages(const Program& program, Diagnostics& diagnostics);

}  // namespace aco::nir
