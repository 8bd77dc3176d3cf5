#include "emulator/scenario/abi_launch.h"

#include <algorithm>
#include <bit>

#include "compiler/nir/abi/argument_order.h"
#include "compiler/nir/abi/layout.h"
#include "emulator/inputs.h"

namespace aco::emulator {
namespace {

using nir::Role;

uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }

/// How many of the first `total` lanes of a workgroup are in this wave.
unsigned lanes_in(const Wave& wave, unsigned total) {
  return std::min(total - std::min(total, wave.index_in_group * wave.size()), wave.size());
}

}  // namespace

// Both the wave's number in an interlock and its offset in scratch are 0, so a shader without the first finds the
// second.
AbiLaunch::AbiLaunch(const Program& program, const Scenario& scenario)
    : program_(program),
      scenario_(scenario),
      abi_(scenario.abi.value()),
      arguments_(nir::abi::arguments_of(program.info.hardware_stage, program.target,
                                        nir::legal_pixel_inputs(program.info.pixel_input_enables), true)) {}

std::optional<unsigned> AbiLaunch::lane_count() const {
  switch (program_.info.hardware_stage) {
  case HardwareStage::Compute: return std::nullopt;
  case HardwareStage::Pixel: return round_up(abi_.pixels[0], 2) * round_up(abi_.pixels[1], 2);
  default: return abi_.vertices * abi_.instances;
  }
}

/// Four lanes are a quad, and the quads go row by row.
std::array<uint32_t, 2> AbiLaunch::pixel_of(unsigned index) const {
  const unsigned quads_in_row = divide_rounding_up(abi_.pixels[0], 2);
  return {index / 4 % quads_in_row * 2 + index % 2, index / 4 / quads_in_row * 2 + index / 2 % 2};
}

LaneMask AbiLaunch::active_lanes(const Wave& wave, LaneMask lanes) const {
  if (program_.info.hardware_stage == HardwareStage::NextGenGeometry) return wave.all_lanes();
  if (program_.info.hardware_stage != HardwareStage::Pixel) return lanes;
  LaneMask covered = 0;
  for (const unsigned lane : LanesIn(lanes)) {
    const auto [x, y] = pixel_of(wave.index_in_group * wave.size() + lane);
    covered |= LaneMask{x < abi_.pixels[0] && y < abi_.pixels[1]} << lane;
  }
  return covered;
}

std::optional<uint32_t> AbiLaunch::from_driver(Role role, unsigned dword) const {
  for (unsigned set = 0; set < nir::abi::direct_sets; ++set)
    if (role == nir::abi::role_of_set(set)) return AbiTables::address_of_set(set);
  switch (role) {
  case Role::ring_offsets:
    if (program_.info.hardware_stage == HardwareStage::Compute) return 0;
    return dword == 0 ? AbiTables::rings : nir::abi::pointer_window(program_.target);
  case Role::descriptors: return AbiTables::set_pointers;
  case Role::push_constants: return AbiTables::push_constants;
  case Role::vertex_buffers: return AbiTables::vertex_buffers;
  case Role::num_workgroups: return scenario_.groups[dword];
  case Role::base_vertex: return abi_.first_vertex;
  case Role::start_instance: return abi_.first_instance;
  case Role::draw_id:
  case Role::view_index:
  case Role::scratch_offset:
  case Role::gs_attr_offset:
  case Role::prim_mask:
  case Role::pops_collision_wave_id: return 0;
  default: return std::nullopt;
  }
}

std::optional<uint32_t> AbiLaunch::of_workgroup(Role role, const Place& place) const {
  const unsigned wave = place.wave.index_in_group;
  switch (role) {
  case Role::workgroup_id_x: return place[Variable::GroupX];
  case Role::workgroup_id_y: return place[Variable::GroupY];
  case Role::workgroup_id_z: return place[Variable::GroupZ];
  case Role::workgroup_id_yz: return place[Variable::GroupY] | place[Variable::GroupZ] << 16;
  case Role::tg_size: return place.waves_in_group | wave << (program_.target.level() >= Level::Gfx10_3 ? 20 : 6);
  case Role::wave_info: return wave << 25;
  case Role::local_id_x: return place[Variable::LocalX];
  case Role::local_id_y: return place[Variable::LocalY];
  case Role::local_id_z: return place[Variable::LocalZ];
  case Role::local_ids_packed:
    return place[Variable::LocalX] | place[Variable::LocalY] << 10 | place[Variable::LocalZ] << 20;
  default: return std::nullopt;
  }
}

/// Each instance is a list of triangles. NGG is in passthrough mode.
std::optional<uint32_t> AbiLaunch::of_vertex(Role role, const Place& place) const {
  const unsigned index = place[Variable::LocalX];
  const unsigned triangles_in_instance = std::max(abi_.vertices / 3, 1U);
  const unsigned vertices = abi_.vertices * abi_.instances;
  const unsigned triangles = abi_.vertices / 3 * abi_.instances;
  switch (role) {
  case Role::vertex_id: return index % abi_.vertices;
  case Role::instance_id: return index / abi_.vertices;
  case Role::vs_prim_id: return index % abi_.vertices / 3;
  case Role::gs_prim_id: return index % triangles_in_instance;
  case Role::gs_tg_info: return vertices << 12 | triangles << 22;
  case Role::merged_wave_info:
    return lanes_in(place.wave, vertices) | lanes_in(place.wave, triangles) << 8 | place.wave.index_in_group << 24 |
           place.waves_in_group << 28;
  case Role::gs_vertex_offset0: {
    const unsigned first = index / triangles_in_instance * abi_.vertices + index % triangles_in_instance * 3;
    const unsigned bits = program_.target.level() >= Level::Gfx12 ? 9 : 10;
    return first | (first + 1) << bits | (first + 2) << 2 * bits;
  }
  default: return std::nullopt;
  }
}

/// The barycentrics are the pixel's position, so an attribute's parameters are its value at the origin and its slopes.
std::optional<uint32_t> AbiLaunch::of_pixel(Role role, unsigned dword, const Place& place) const {
  const std::array<uint32_t, 2> pixel = pixel_of(place[Variable::LocalX]);
  const auto centre = [&](unsigned axis) { return bits_of(static_cast<float>(pixel[axis]) + 0.5F); };
  switch (role) {
  case Role::persp_sample:
  case Role::persp_center:
  case Role::persp_centroid:
  case Role::linear_sample:
  case Role::linear_center:
  case Role::linear_centroid: return centre(dword);
  case Role::pull_model: return dword < 2 ? centre(dword) : bits_of(1);
  case Role::frag_x: return centre(0);
  case Role::frag_y: return centre(1);
  case Role::frag_z: return bits_of(0.5F);
  case Role::frag_w:
  case Role::front_face: return bits_of(1);
  case Role::ancillary: return 0;
  case Role::sample_coverage: return pixel[0] < abi_.pixels[0] && pixel[1] < abi_.pixels[1];
  case Role::pixel_position: return pixel[0] | pixel[1] << 16;
  default: return std::nullopt;
  }
}

void AbiLaunch::set_arguments(Wave& wave, std::span<const Variables> lanes, unsigned waves_in_group) const {
  const HardwareStage stage = program_.info.hardware_stage;
  const auto value_of = [&](Role role, unsigned dword, unsigned lane) {
    const Place place{wave, lanes[lane], waves_in_group};
    std::optional<uint32_t> bits = from_driver(role, dword);
    if (!bits)
      bits = stage == HardwareStage::Compute ? of_workgroup(role, place)
             : stage == HardwareStage::Pixel ? of_pixel(role, dword, place)
                                             : of_vertex(role, place);
    return bits ? Dword{*bits} : Dword::poison();
  };
  for (const nir::Argument& argument : arguments_) {
    for (unsigned dword = 0; dword < argument.reg_class.dwords(); ++dword) {
      const unsigned number = argument.reg.number() + dword;
      if (!argument.reg.is_vgpr()) wave.sgpr(number) = value_of(argument.role, dword, 0);
      for (unsigned lane = 0; argument.reg.is_vgpr() && number < wave.vgpr_count() && lane < lanes.size(); ++lane)
        wave.vgpr(number)[lane] = value_of(argument.role, dword, lane);
    }
  }
}

}  // namespace aco::emulator
