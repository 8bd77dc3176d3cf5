// What is known of a shader beyond its instructions.
#pragma once

#include <cstdint>

#include "compiler/support/flags.h"

namespace aco {

/// The API's stages. Merged shaders have two.
enum class SoftwareStage : uint8_t {
  Vertex,
  TessControl,
  TessEval,
  Geometry,
  Fragment,
  Compute,
  Task,
  Mesh,
  RayTracing
};

enum class HardwareStage : uint8_t { Local, Hull, Export, LegacyGeometry, Vertex, NextGenGeometry, Pixel, Compute };

/// Whether the stage ends in exports, where the others write memory.
constexpr bool is_exporting(HardwareStage stage) {
  return stage == HardwareStage::Vertex || stage == HardwareStage::NextGenGeometry || stage == HardwareStage::Pixel;
}

/// By the MODE register's codes.
enum class Rounding : uint8_t { NearestEven, Up, Down, TowardZero };
enum class Denormals : uint8_t { Flush, KeepInputs, KeepResults, Keep };

/// The mode in which the wave starts. f16 and f64 share their settings.
struct FloatMode {
  Rounding round32 = Rounding::NearestEven;
  Rounding round16_64 = Rounding::NearestEven;
  Denormals denormals32 = Denormals::Flush;
  Denormals denormals16_64 = Denormals::Keep;

  /// Bits 3:0 and 7:4 of the MODE register.
  constexpr unsigned round_bits() const {
    return static_cast<unsigned>(round32) | static_cast<unsigned>(round16_64) << 2;
  }
  constexpr unsigned denormal_bits() const {
    return static_cast<unsigned>(denormals32) | static_cast<unsigned>(denormals16_64) << 2;
  }
  constexpr bool operator==(const FloatMode&) const = default;
};

struct ShaderInfo {
  Flags<SoftwareStage, uint16_t> software_stages = SoftwareStage::Compute;
  HardwareStage hardware_stage = HardwareStage::Compute;
  FloatMode float_mode;
  /// Invocations in each dimension. All zero if unknown, as for graphics stages in a log.
  uint16_t workgroup[3] = {0, 0, 0};
  uint32_t lds_bytes = 0;
  /// For each lane. `spill` adds its slots; those in Mesa's dumps show only in the instructions.
  uint32_t scratch_bytes = 0;
  /// The dwords that p_spill stored, which `lower-hw` counts since its code does not show them.
  uint32_t spilled_sgprs = 0;
  /// The user's limits on registers, without vcc and the other extras. 0 leaves the limit to the hardware.
  uint16_t max_sgprs = 0;
  uint16_t max_vgprs = 0;
  /// The interpolated inputs of a pixel shader, which take LDS.
  uint8_t pixel_inputs = 0;
  /// SPI_PS_INPUT_ENA: the VGPRs that the hardware sets up for a pixel shader. 0 if unknown.
  uint16_t pixel_input_enables = 0;
  /// The number of the first VGPR that the halves of the wave share, which is also how many others the wave must
  /// allocate. 0 if none is shared.
  uint8_t first_shared_vgpr = 0;
  static constexpr unsigned shared_vgpr_count = 8;
  /// A workgroup may span two CUs.
  bool wgp_mode = false;
  /// Helper lanes must run.
  bool needs_wqm = false;
  /// Separately compiled code, such as a prolog, runs first in the same wave.
  bool is_later_part = false;

  /// Ray-tracing shaders are always entered from other code.
  constexpr bool follows_part() const { return is_later_part || software_stages.has(SoftwareStage::RayTracing); }
  /// 0 if unknown.
  constexpr unsigned workgroup_size() const { return unsigned{workgroup[0]} * workgroup[1] * workgroup[2]; }
};

}  // namespace aco
