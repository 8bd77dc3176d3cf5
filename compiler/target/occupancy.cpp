#include "compiler/target/occupancy.h"

#include <algorithm>

#include "compiler/support/arithmetic.h"

namespace aco {
namespace {

constexpr unsigned addressable_vgprs = 256;

unsigned waves_in_workgroup(const Target& target, const Resources& resources) {
  return std::max(divide_rounding_up(resources.workgroup_size, target.wave_size()), 1U);
}

/// Before gfx10, vcc, xnack_mask and flat_scratch lie above a wave's SGPRs in that order, so the highest decides.
unsigned extra_sgprs(const Target& target, const Resources& resources) {
  if (target.level() >= Level::Gfx10) return 0;
  if (resources.uses_flat_scratch) return target.level() >= Level::Gfx8 ? 6 : 4;
  if (target.has(Feature::XnackReplay)) return 4;
  return resources.uses_vcc ? 2 : 0;
}

unsigned waves_by_registers(const Target& target, const Resources& resources) {
  const Chip& chip = target.chip();
  const unsigned vgprs = round_up(std::max(resources.vgprs, 1U), target.vgprs().granule) + resources.shared_vgprs / 2;
  return std::min({unsigned{chip.waves_per_simd}, chip.sgprs.size / allocated_sgprs(target, resources),
                   target.vgprs().size / vgprs});
}

}  // namespace

unsigned allocated_sgprs(const Target& target, const Resources& resources) {
  return round_up(std::max(resources.sgprs + extra_sgprs(target, resources), 1U), target.chip().sgprs.granule);
}

unsigned allocated_vgprs(const Target& target, unsigned vgprs) {
  return std::min(round_up(std::max(vgprs, 1U), target.vgprs().granule), addressable_vgprs);
}

unsigned allocated_scratch_bytes(const Target& target, unsigned bytes_per_lane) {
  return round_up(bytes_per_lane * target.wave_size(), target.chip().scratch_granule);
}

unsigned occupancy(const Target& target, const Resources& resources) {
  constexpr unsigned lds_per_cu = 64 << 10;
  constexpr unsigned lds_per_pixel_input = 48;
  constexpr unsigned barriers_per_cu = 16;
  const Chip& chip = target.chip();
  const unsigned cus = resources.wgp_mode ? 2 : 1;
  const unsigned simds = cus * chip.simds_per_cu;
  const unsigned waves_per_group = waves_in_workgroup(target, resources);
  const unsigned lds = round_up(resources.lds_bytes + resources.pixel_inputs * lds_per_pixel_input, chip.lds_granule);

  unsigned groups = waves_by_registers(target, resources) * simds / waves_per_group;
  if (lds) groups = std::min(groups, cus * lds_per_cu / lds);
  if (waves_per_group > 1) groups = std::min(groups, cus * barriers_per_cu);
  return divide_rounding_up(groups * waves_per_group, simds);
}

unsigned waves_for_workgroup(const Target& target, const Resources& resources) {
  const unsigned simds = (resources.wgp_mode ? 2 : 1) * target.chip().simds_per_cu;
  return divide_rounding_up(waves_in_workgroup(target, resources), simds);
}

unsigned sgprs_for_waves(const Target& target, const Resources& resources, unsigned waves) {
  const Chip& chip = target.chip();
  const unsigned share = round_down(chip.sgprs.size / waves, chip.sgprs.granule);
  return std::min<unsigned>(share - extra_sgprs(target, resources), chip.addressable_sgprs);
}

unsigned vgprs_for_waves(const Target& target, const Resources& resources, unsigned waves) {
  const RegisterPool pool = target.vgprs();
  const unsigned share = round_down(pool.size / waves - resources.shared_vgprs / 2, pool.granule);
  return std::min(share, addressable_vgprs - resources.shared_vgprs);
}

}  // namespace aco
