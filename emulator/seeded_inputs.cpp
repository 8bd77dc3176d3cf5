#include "emulator/seeded_inputs.h"

#include <algorithm>

#include "compiler/nir/abi/argument_order.h"

namespace aco::emulator {
namespace {

/// Seeds come in this many kinds.
constexpr uint64_t seed_cycle = 9;

/// Any bits, or a value at which signs and carries turn.
uint32_t wild_integer(uint64_t hash) {
  constexpr uint32_t edges[] = {0x80, 0xff, 0x8000, 0xffff, 0x7fffffff, 0x80000000, 0xffffff80, 0xffffffff};
  return hash >> 32 & 1 ? edges[(hash >> 33) % std::size(edges)] : static_cast<uint32_t>(hash >> 16);
}

/// A number between 1/8 and 4 with a short significand, as a float with `fraction_bits` and `exponent_bits`. A quarter
/// are negative, and a few are 0 or 1, at which shaders often branch.
uint32_t ordinary_float(uint64_t hash, unsigned exponent_bits, unsigned fraction_bits) {
  constexpr unsigned varied_bits = 7;
  const uint32_t bias = (1U << (exponent_bits - 1)) - 1;
  if (hash % 16 == 0) return hash & 16 ? bias << fraction_bits : 0;
  const uint32_t sign = (hash >> 8) % 4 == 0;
  const uint32_t exponent = bias - 3 + (hash >> 16) % 5;
  return (sign << exponent_bits | exponent) << fraction_bits | (hash >> 32 & low_bits(varied_bits))
                                                                   << (fraction_bits - varied_bits);
}

/// The NaN that operations give, or an infinity.
uint32_t special_float(uint64_t hash, unsigned exponent_bits, unsigned fraction_bits) {
  const auto infinity = static_cast<uint32_t>(low_bits(exponent_bits) << fraction_bits);
  if (hash & 1) return infinity | 1U << (fraction_bits - 1);
  return infinity | static_cast<uint32_t>(hash >> 1 & 1) << (exponent_bits + fraction_bits);
}

/// Where lanes differ, half of them keep their values.
uint32_t aimed(const Aim* aim, uint64_t hash, uint32_t otherwise) {
  if (!aim) return otherwise;
  const uint64_t choice = mix(hash, 3);
  return aim->varies && choice & 1 ? otherwise : aim->values[(choice >> 1) % aim->values.size()];
}

/// Seeds take turns at how small integers are. The smaller, the sooner loops end and the oftener values are equal; a
/// few large ones among zeros get past checks of bounds.
uint32_t small_integer(uint64_t hash, uint64_t seed) {
  constexpr uint32_t limits[seed_cycle][4] = {{2, 4, 8, 16},  {4, 16, 16, 64}, {1, 2, 2, 4},
                                              {2, 4, 8, 16},  {2, 4, 8, 16},   {2, 4, 8, 16},
                                              {1, 1, 1, 256}, {1, 1, 1, 2},    {1, 1, 2, 1024}};
  return hash >> 8 & (limits[seed % std::size(limits)][hash % 4] - 1);  // The limits are powers of two.
}

/// A value that is only moved may be anything. Small ones are safe until its use is known, but hide its upper bytes.
bool fills_unknown_values(uint64_t seed) { return seed % 4 == 3; }

bool is_merged(const Program& program) {
  const HardwareStage stage = program.info.hardware_stage;
  return program.target.level() >= Level::Gfx9 &&
         (stage == HardwareStage::Hull || stage == HardwareStage::LegacyGeometry ||
          stage == HardwareStage::NextGenGeometry);
}

bool has_local_ids(const Program& program) {
  return program.info.hardware_stage == HardwareStage::Compute ||
         (program.info.software_stages.has(SoftwareStage::Mesh) && program.target.has(Feature::PackedLocalIds));
}

/// How many of the first `total` invocations of a workgroup are in this wave.
unsigned share_of(const Wave& wave, unsigned total) {
  return std::min(total - std::min(total, wave.index_in_group * wave.size()), wave.size());
}

/// Two pixel shaders may enable different inputs. This is the VGPR in which the first has what the other has in
/// `number`.
unsigned matching_vgpr(unsigned number, unsigned enabled, unsigned enabled_in_first) {
  if (enabled == enabled_in_first || enabled == 0 || enabled_in_first == 0) return number;
  unsigned own = 0;
  unsigned first = 0;
  for (unsigned bit = 0; bit < nir::pixel_input_count; ++bit) {
    const unsigned dwords = nir::class_of(nir::pixel_input(bit)).dwords();
    if (enabled >> bit & 1) {
      if (number < own + dwords) return enabled_in_first >> bit & 1 ? first + number - own : number;
      own += dwords;
    }
    if (enabled_in_first >> bit & 1) first += dwords;
  }
  return number;
}

void set_vgpr(Wave& wave, unsigned number, unsigned lane, uint32_t bits) {
  if (number < wave.vgpr_count()) wave.vgpr(number)[lane] = {bits};
}

}  // namespace

bool Shapes::raise(Origin origin, Shape shape) {
  if (shape <= (*this)[origin]) return false;
  if (origin >= shapes_.size()) shapes_.resize(origin + 1);
  shapes_[origin] = shape;
  return true;
}

SeededInputs::SeededInputs(const Program& program, Shapes& shapes, uint64_t seed, unsigned invocations, Recipe recipe)
    : program_(program),
      shapes_(shapes),
      first_shapes_(shapes),
      recipe_(std::move(recipe)),
      seed_(seed),
      invocations_(invocations) {
  // A compute workgroup is always whole. Other stages get what the primitives need.
  const bool is_fixed = program.info.workgroup_size() && program.info.hardware_stage != HardwareStage::Hull;
  if (!is_fixed && seed % 2) invocations_ -= 1 + mix(seed, 0) % (program.target.wave_size() - 4);
}

LaunchSize SeededInputs::launch_size() const {
  return {1, divide_rounding_up(invocations_, program_.target.wave_size())};
}

bool SeededInputs::is_wild(uint64_t seed) { return seed % seed_cycle == 4 || seed % seed_cycle == 5; }

bool SeededInputs::aims_at_carries(uint64_t seed) { return seed % seed_cycle == 4; }

bool SeededInputs::aims_at_comparisons(uint64_t seed) { return seed != 0 && !is_wild(seed); }

const Aim* SeededInputs::aim_of(Origin origin, Shape shape) const {
  const auto found = std::ranges::lower_bound(recipe_.aims, origin, {}, &Aim::origin);
  return found != recipe_.aims.end() && found->origin == origin && found->shape == shape ? &*found : nullptr;
}

uint32_t SeededInputs::wildly_shaped(uint64_t hash, Shape shape) const {
  const uint32_t tame = shaped(hash, shape);
  if (!is_wild(seed_)) return tame;
  const uint64_t noise = mix(hash, 2);
  if (noise % 4 == 0) return tame;
  const bool is_special = recipe_.has_special_floats && noise >> 61 == 0;
  switch (shape) {
  case Shape::Float: return is_special ? special_float(noise >> 8, 8, 23) : tame ? tame ^ (noise >> 8 & 0xffff) : 0;
  case Shape::Halves: return is_special ? special_float(noise >> 8, 5, 10) * 0x10001 : tame;
  // With other bits in the low half, a special high half would be a NaN with a payload, which a move keeps.
  case Shape::DoubleLow: return recipe_.has_special_floats ? 0 : static_cast<uint32_t>(noise >> 8);
  case Shape::DoubleHigh: return is_special ? special_float(noise >> 8, 11, 20) : tame;
  case Shape::Integer:
  case Shape::Unknown: return wild_integer(noise);
  default: return tame;
  }
}

uint32_t SeededInputs::shaped(uint64_t hash, Shape shape) const {
  // In a descriptor's last dword, this bit would make the buffer private to each lane.
  constexpr uint32_t add_lane_bit = 1 << 23;
  switch (shape) {
  case Shape::Float: return ordinary_float(hash, 8, 23);
  case Shape::Halves: return ordinary_float(hash, 5, 10) | ordinary_float(mix(hash, 1), 5, 10) << 16;
  case Shape::DoubleLow: return 0;
  case Shape::DoubleHigh: return ordinary_float(hash, 11, 20);
  case Shape::Address: return hash & 0x3fffffc0 & ~add_lane_bit;
  case Shape::Integer: return small_integer(hash, seed_);
  case Shape::Unknown: break;
  }
  return fills_unknown_values(seed_) ? static_cast<uint32_t>(hash) : small_integer(hash, seed_);
}

[[gnu::flatten]] uint32_t SeededInputs::value_at(Space space, uint64_t key, Origin origin) {
  const uint64_t hash = mix(seed_, space, key);
  const auto [entry, is_new] = values_.try_emplace(hash);
  if (is_new) {
    const Shape shape = is_learning_ ? shapes_[origin] : Shape::Unknown;
    entry->second = aimed(aim_of(origin, shape), hash, wildly_shaped(hash, shape));
  }
  return entry->second;
}

void SeededInputs::notice_use(Origin origin, Shape shape) {
  const bool had_small_values = shapes_[origin] == Shape::Unknown && !fills_unknown_values(seed_);
  has_learnt_ |= shapes_.raise(origin, shape) && !(had_small_values && shape == Shape::Integer);
}

void SeededInputs::stop_learning() { is_learning_ = false; }

LaneMask SeededInputs::choose_lanes(const Wave& wave) const {
  const LaneMask lanes = low_bits(share_of(wave, invocations_));
  if (is_merged(program_)) return wave.all_lanes();  // The shader takes its lanes from merged_wave_info.
  if (program_.info.hardware_stage != HardwareStage::Pixel || seed_ == 0) return lanes;
  // Primitives cover quads in part, and the rest of each quad are helpers.
  return lanes & (mix(seed_, 1) | mix(seed_, 2) | 1);
}

[[gnu::flatten]] void SeededInputs::launch(Wave& wave) {
  const auto argument = [&](PhysReg reg, uint64_t hash) {
    const Origin origin = reg.index() + 1;
    const Shape shape = first_shapes_[origin];
    const bool is_tame = recipe_.has_bounded_arguments && (shape == Shape::Integer || shape == Shape::Unknown);
    if (is_tame) return Dword{shaped(hash, shape), 0, origin};
    return Dword{aimed(aim_of(origin, shape), hash, wildly_shaped(hash, shape)), 0, origin};
  };
  for (unsigned number = 0; number < reg::exec.index(); ++number)
    wave.sgpr(number) = argument(PhysReg::sgpr(number), mix(seed_, number));
  wave.sgpr(reg::scc.index()) = {static_cast<uint32_t>(seed_ & 1)};
  for (unsigned number = 0; number < wave.vgpr_count(); ++number) {
    const unsigned same = matching_vgpr(number, wave.pixel_inputs, program_.info.pixel_input_enables);
    for (unsigned lane = 0; lane < wave.size(); ++lane)
      wave.vgpr(number)[lane] =
          argument(PhysReg::vgpr(same), mix(seed_, uint64_t{wave.id + 1} << 16 | same << 8 | lane));
  }

  wave.invocations = choose_lanes(wave);
  if (is_merged(program_)) set_merged_arguments(wave);
  if (has_local_ids(program_) && program_.info.workgroup_size()) set_compute_arguments(wave);
}

/// The local invocation id is in v0 to v2, and from gfx11 on packed into v0.
void SeededInputs::set_compute_arguments(Wave& wave) const {
  const uint16_t* size = program_.info.workgroup;
  for (unsigned lane = 0; lane < wave.size(); ++lane) {
    const unsigned index = (wave.index_in_group * wave.size() + lane) % invocations_;
    const unsigned id[] = {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
    if (program_.target.level() >= Level::Gfx11) {
      set_vgpr(wave, 0, lane, id[0] | id[1] << 10 | id[2] << 20);
      continue;
    }
    for (unsigned axis = 0; axis < 3; ++axis)
      set_vgpr(wave, axis, lane, id[axis]);
  }
}

/// The counts in merged_wave_info and gs_tg_info agree, and primitives name vertices that exist.
void SeededInputs::set_merged_arguments(Wave& wave) const {
  constexpr unsigned gs_tg_info = 2;
  constexpr unsigned merged_wave_info = 3;
  const unsigned vertices = invocations_;
  const bool is_hull = program_.info.hardware_stage == HardwareStage::Hull;
  const unsigned primitives = is_hull || program_.info.workgroup_size() ? vertices : std::max(vertices / 3, 1U);
  wave.sgpr(merged_wave_info) = {share_of(wave, vertices) | share_of(wave, primitives) << 8 |
                                 wave.index_in_group << 24 | launch_size().waves_per_group << 28};
  if (program_.info.hardware_stage == HardwareStage::NextGenGeometry)
    wave.sgpr(gs_tg_info) = {vertices << 12 | primitives << 22};
  if (is_hull || program_.info.workgroup_size()) return;

  for (unsigned lane = 0; lane < wave.size(); ++lane) {
    const auto vertex = [&](unsigned corner) {
      return static_cast<uint32_t>(mix(seed_, wave.id, lane, corner) % vertices);
    };
    if (program_.target.level() >= Level::Gfx12) {
      set_vgpr(wave, 0, lane, vertex(0) | vertex(1) << 9 | vertex(2) << 18);
    } else {
      set_vgpr(wave, 0, lane, vertex(0) | vertex(1) << 16);
      set_vgpr(wave, 1, lane, vertex(2) | vertex(3) << 16);
    }
  }
}

}  // namespace aco::emulator
