#include "compiler/ra/assign/register_file.h"

namespace aco::ra {

void RegisterFile::take_bytes(RegRange range, TempId value) {
  busy_.add(range);
  std::fill_n(&owners_[range.first.address()], range.bytes, value);
}

void RegisterFile::release_bytes(RegRange range) {
  busy_.remove(range);
  std::fill_n(&owners_[range.first.address()], range.bytes, TempId());
  for (const unsigned index : {range.first.index(), range.first.index() + range.dwords() - 1})
    if (!holds_only({PhysReg(index), 4}, TempId())) busy_.set(index);
}

}  // namespace aco::ra
