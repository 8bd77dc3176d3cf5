// How many waves fit a SIMD.
#pragma once

#include "compiler/target/target.h"

namespace aco {

/// What a shader asks of the hardware.
struct Resources {
  unsigned sgprs = 0;  ///< Without vcc and the other extras.
  unsigned vgprs = 0;
  unsigned shared_vgprs = 0;
  bool uses_vcc = false;
  bool uses_flat_scratch = false;
  unsigned scratch_bytes = 0;  ///< For each lane.
  unsigned lds_bytes = 0;      ///< For the workgroup.
  unsigned pixel_inputs = 0;
  unsigned workgroup_size = 0;  ///< 0 counts as one wave.
  bool wgp_mode = false;
};

// What the hardware really sets aside, with extras and in whole granules.
unsigned allocated_sgprs(const Target& target, const Resources& resources);
unsigned allocated_vgprs(const Target& target, unsigned vgprs);
/// For each wave.
unsigned allocated_scratch_bytes(const Target& target, unsigned bytes_per_lane);

/// Waves per SIMD. 0 if not even one workgroup fits.
unsigned occupancy(const Target& target, const Resources& resources);
/// How many waves a SIMD must hold for one workgroup to be resident.
unsigned waves_for_workgroup(const Target& target, const Resources& resources);

// The most registers that a wave can name and still share a SIMD among `waves`. Extras are set aside.
unsigned sgprs_for_waves(const Target& target, const Resources& resources, unsigned waves);
unsigned vgprs_for_waves(const Target& target, const Resources& resources, unsigned waves);

}  // namespace aco
