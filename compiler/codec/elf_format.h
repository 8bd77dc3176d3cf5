// The numbers of ELF64 for AMD GPUs that both the writer and the reader need.
#pragma once

#include <cstdint>

namespace aco::elf {

inline constexpr unsigned file_header_bytes = 64;
inline constexpr unsigned section_header_bytes = 64;
inline constexpr unsigned entry_bytes = 24;  ///< Of a symbol, and of a relocation with an addend.

inline constexpr uint16_t relocatable_file = 1;
inline constexpr uint16_t machine_amdgpu = 224;

enum class SectionType : uint32_t {
  None,
  Program,
  Symbols,
  Strings,
  Relocations,
  ImplicitRelocations = 9,
  DynamicSymbols = 11
};

inline constexpr uint32_t relocation_abs32_lo = 1;
inline constexpr uint32_t relocation_abs32_hi = 2;
inline constexpr uint32_t relocation_rel32_lo = 10;
inline constexpr uint32_t relocation_rel32_hi = 11;

}  // namespace aco::elf
