// The memory that a driver fills for a shader with the ABI of docs/abi.md. It lies below the first buffer.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "emulator/dword.h"

namespace aco::emulator {

class AbiTables {
public:
  // Where each starts, as a 32-bit pointer.
  static constexpr uint32_t rings = 0x1000;
  static constexpr uint32_t set_pointers = 0x2000;
  static constexpr uint32_t vertex_buffers = 0x3000;
  static constexpr uint32_t push_constants = 0x4000;
  static constexpr uint32_t attribute_ring = 0x8000;
  static constexpr uint32_t address_of_set(unsigned set) { return 0x10'0000 + set * set_bytes; }

  static constexpr uint32_t max_push_bytes = attribute_ring - push_constants;
  static constexpr uint32_t max_bindings = 4096;
  static constexpr uint32_t max_elements = 1024;
  static constexpr uint32_t max_arrays = 64;

  /// A shader sets the ring's stride with an `or`. This one has every such bit already, so it holds for any shader.
  static constexpr uint32_t vertex_stride = 0x3f0;
  static constexpr uint32_t max_vertices = 256;

  AbiTables();

  void write(uint32_t address, std::span<const Dword> dwords);
  void write_byte(uint32_t address, Dword byte);
  /// The address of an array's elements, which its binding at `binding` then points to. Nothing if there are too many.
  std::optional<uint32_t> elements_of(uint32_t binding);
  /// Undefined unless something was written there.
  Dword read(uint64_t address) const;

  /// For an address in the attribute ring, its offset.
  static std::optional<uint32_t> offset_in_ring(uint64_t address);

private:
  static constexpr uint32_t set_bytes = 64 * max_bindings;

  std::map<uint32_t, Dword> dwords_;
  std::map<uint32_t, uint32_t> arrays_;
};

}  // namespace aco::emulator
