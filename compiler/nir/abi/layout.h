// What a driver and a shader that was compiled from source agree on. docs/abi.md describes it.
#pragma once

#include <vector>

#include "compiler/nir/argument.h"
#include "compiler/nir/module.h"

namespace aco::nir::abi {

/// The sets whose addresses are in SGPRs. `descriptors` points to a dword for each set, of which these are not read.
inline constexpr unsigned direct_sets = 4;
constexpr Role role_of_set(unsigned set) {
  return static_cast<Role>(static_cast<unsigned>(Role::descriptor_set0) + set);
}

/// Of a binding, and of an array's element.
inline constexpr uint32_t binding_bytes = 64;
inline constexpr uint32_t sampler_offset = 48;
inline constexpr uint32_t max_sets = 32;
inline constexpr uint32_t max_bindings = 1 << 20;

inline constexpr unsigned max_vertex_attributes = 32;

/// Where the table behind `ring_offsets` has, for each of 16 samples, its x and y from the pixel's centre.
inline constexpr uint32_t sample_offsets = 0x100;

/// The upper half of the addresses that are passed in 32 bits. The GPUs before gfx9 have no upper half of memory.
constexpr uint32_t pointer_window(const Target& target) { return target.level() < Level::Gfx9 ? 0 : 0xffff8000; }

/// The registers of a compute, vertex or fragment shader. `pixel_inputs` is SPI_PS_INPUT_ENA.
std::vector<Argument> arguments_of(HardwareStage stage, const Target& target, unsigned pixel_inputs = 0,
                                   bool has_interlock = false);

}  // namespace aco::nir::abi
