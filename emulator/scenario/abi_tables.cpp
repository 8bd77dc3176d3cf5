#include "emulator/scenario/abi_tables.h"

#include <array>

#include "compiler/nir/abi/io/io_builder.h"
#include "compiler/nir/abi/layout.h"
#include "emulator/inputs.h"

namespace aco::emulator {
namespace {

namespace abi = nir::abi;

constexpr unsigned address_bits = 48;

uint64_t offset_in_window(uint64_t address) { return (address - buffer_window) & low_bits(address_bits); }

}  // namespace

AbiTables::AbiTables() {
  for (uint32_t set = 0; set < abi::max_sets; ++set)
    write(set_pointers + 4 * set, std::array{Dword{address_of_set(set)}});
  // Each lane has scratch of its own here, so its ring is at 0. All samples are at the pixel's centre.
  write(rings, std::array<Dword, 4>{});
  write(rings + abi::sample_offsets, std::array<Dword, 32>{});
  constexpr uint32_t upper_bits = buffer_window >> 32 & 0xffff;
  write(rings + static_cast<uint32_t>(nir::Ring::Attributes),
        std::array{Dword{attribute_ring}, Dword{upper_bits | vertex_stride << 16}, Dword{max_vertices}, Dword{}});
}

void AbiTables::write(uint32_t address, std::span<const Dword> dwords) {
  for (const Dword& dword : dwords)
    dwords_[std::exchange(address, address + 4)] = dword;
}

void AbiTables::write_byte(uint32_t address, Dword byte) {
  Dword& dword = dwords_.try_emplace(address & ~3U, Dword::poison()).first->second;
  dword = dword.with_field(address % 4 * 8, 8, byte);
}

std::optional<uint32_t> AbiTables::elements_of(uint32_t binding) {
  if (!arrays_.contains(binding) && arrays_.size() == max_arrays) return std::nullopt;
  const auto next =
      static_cast<uint32_t>(address_of_set(abi::max_sets) + arrays_.size() * max_elements * abi::binding_bytes);
  const uint32_t elements = arrays_.try_emplace(binding, next).first->second;
  write(binding, std::array{Dword{elements}});
  return elements;
}

Dword AbiTables::read(uint64_t address) const {
  const uint64_t offset = offset_in_window(address);
  const auto found = offset <= UINT32_MAX ? dwords_.find(static_cast<uint32_t>(offset)) : dwords_.end();
  return found != dwords_.end() ? found->second : Dword::poison();
}

std::optional<uint32_t> AbiTables::offset_in_ring(uint64_t address) {
  const uint64_t offset = offset_in_window(address) - attribute_ring;
  return offset < uint64_t{max_vertices} * vertex_stride ? std::optional(static_cast<uint32_t>(offset)) : std::nullopt;
}

}  // namespace aco::emulator
