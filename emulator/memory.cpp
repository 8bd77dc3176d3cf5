#include "emulator/memory.h"

#include <algorithm>

namespace aco::emulator {

Dword Memory::initial(Space space, uint64_t address, Origin origin) const {
  if (space == Space::Scratch) return Dword::poison();
  // Code may read past its data, which holds other things in a real binary.
  constexpr uint64_t data_reach = uint64_t{1} << 32;
  const uint64_t offset = address - constant_data_address;
  if (space != Space::Global || offset >= data_reach)
    return {inputs_->value_at(space, address, origin), inputs_->undefined_at(space, address), origin};
  Dword word;
  for (unsigned byte = 0; byte < 4 && offset + byte < constant_data_->size(); ++byte)
    word.bits |= uint32_t{(*constant_data_)[offset + byte]} << 8 * byte;
  return word;
}

Dword Memory::dword_at(Space space, uint64_t address, Origin origin) const {
  const auto& lines = lines_[static_cast<unsigned>(space)];
  const auto* found = lines.find(address / 4 / line_dwords);
  if (found == lines.end()) return initial(space, address, origin);
  const Cell& cell = found->second[address / 4 % line_dwords];
  if (!cell.written) return initial(space, address, origin);
  return cell.written == ~0U ? cell.value : initial(space, address, origin).merged(cell.value, cell.written);
}

Dword Memory::load(Space space, uint64_t address, unsigned bytes, Origin origin) const {
  const unsigned first = address % 4;
  const unsigned here = std::min(bytes, 4 - first);
  const Dword low = dword_at(space, address - first, origin).field(8 * first, 8 * here);
  return here == bytes ? low : low.with_field(8 * here, 8 * (bytes - here), dword_at(space, address + here, origin));
}

void Memory::store(Space space, uint64_t address, unsigned bytes, Dword value) {
  for_each_stored_dword(address, bytes, value, [&](uint64_t place, Dword part, uint32_t mask) {
    Cell& cell = lines_[static_cast<unsigned>(space)][place / 4 / line_dwords][place / 4 % line_dwords];
    cell.value = cell.value.merged(part, mask);
    cell.written |= mask;
  });
}

}  // namespace aco::emulator
