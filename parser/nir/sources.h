// Sources as they are written. The short form allows constants, vectors and swizzles anywhere, so making a source of
// one may take instructions of its own.
#pragma once

#include "parser/nir/value_table.h"

namespace aco::nir {

struct WrittenSource {
  enum class Kind : uint8_t { Value, Integer, Negative, Hexadecimal, Float, Vector };

  Kind kind = Kind::Value;
  /// 0 for a constant that takes its size from its place.
  uint8_t bits = 0;
  /// The length of the swizzle or of the vector; 0 if there is none.
  uint8_t count = 0;
  Swizzle swizzle;
  Location place;
  std::string_view label;
  /// Null as long as the label has no definition.
  Instruction* value = nullptr;
  /// A constant's magnitude, the bits of a double, or where a vector's parts are kept.
  uint64_t payload = 0;

  unsigned components() const { return count ? count : value ? value->components : 1; }
};

class SourceReader {
public:
  SourceReader(ValueTable& values, Diagnostics& diagnostics) : values_(values), diagnostics_(diagnostics) {}

  /// Reads "%7", "%7 (0x1).xx", "1.5", "3:16" or "(%a.y, 0)".
  WrittenSource read(Cursor& cursor);
  /// Looks up the labels that had no definition when they were read. False if one still has none.
  bool resolve(WrittenSource& written) { return written.value || resolve_late(written); }

  /// The bits of a constant that is read as `type`. Nothing after an error.
  std::optional<uint64_t> constant_for(const WrittenSource& written, BaseType type, unsigned bits);
  /// A source for an ALU operation. `bits` is the size for constants that state none.
  Source make_swizzled(const WrittenSource& written, BaseType type, unsigned bits, Builder& builder);
  /// A source with no swizzle.
  Instruction& make_whole(const WrittenSource& written, BaseType type, unsigned bits, Builder& builder);

private:
  WrittenSource read_scalar(Cursor& cursor);
  WrittenSource read_vector(Cursor& cursor);
  bool resolve_late(WrittenSource& written);
  std::span<WrittenSource> parts_of(const WrittenSource& vector) { return {&parts_[vector.payload], vector.count}; }

  ValueTable& values_;
  Diagnostics& diagnostics_;
  std::vector<WrittenSource> parts_;
};

}  // namespace aco::nir
