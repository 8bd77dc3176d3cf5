#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "compiler/support/bit_set.h"
#include "compiler/target/level.h"

namespace aco {

enum class Feature : uint8_t {
#define LEVELS(name, first, last) name,
#define CHIPS(name) name,
#include "compiler/target/features.def"
#undef LEVELS
#undef CHIPS
};

/// A register file of one SIMD, and the steps in which waves take from it.
struct RegisterPool {
  uint16_t size;
  uint16_t granule;
};

struct Chip {
  std::string_view name;       ///< "navi21"
  std::string_view llvm_name;  ///< "gfx1030"
  Level level;
  uint8_t elf_machine;        ///< The EF_AMDGPU_MACH number.
  uint8_t addressable_sgprs;  ///< Without vcc and the other extras.
  uint8_t waves_per_simd;
  uint8_t simds_per_cu;
  RegisterPool sgprs;
  RegisterPool wave64_vgprs;
  uint16_t lds_granule;      ///< Bytes.
  uint16_t scratch_granule;  ///< Bytes per wave.
  uint32_t max_lds;          ///< Bytes per workgroup.
  BitSet<128> features;

  constexpr bool has(Feature feature) const { return features.test(static_cast<unsigned>(feature)); }
};

/// Every chip, oldest generation first.
std::span<const Chip> all_chips();

/// The chip that stands for a generation.
const Chip& chip_of(Level level);

/// Finds a generation (`gfx10.3`, `GFX10_3`), an LLVM name (`gfx1030`) or a chip (`navi21`), in any case.
const Chip* find_chip(std::string_view name);

/// The shortest name that `find_chip` maps to this chip: its generation if it stands for that.
std::string_view short_name_of(const Chip& chip);

/// "; did you mean 'navi21'?", or nothing.
std::string suggest_chip(std::string_view misspelt);

}  // namespace aco
