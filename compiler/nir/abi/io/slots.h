// Locations, the accesses that name them, and the slots that they get in rings, LDS and exports.
#pragma once

#include <string_view>

#include "compiler/nir/module.h"
#include "compiler/support/bit_set.h"

namespace aco::nir {

namespace varying {
inline constexpr unsigned position = 0;
inline constexpr unsigned point_size = 12;
inline constexpr unsigned edge_flag = 15;
inline constexpr unsigned clip_vertex = 16;
inline constexpr unsigned clip_distances = 17;
inline constexpr unsigned cull_distances = 19;
inline constexpr unsigned primitive_id = 21;
inline constexpr unsigned layer = 22;
inline constexpr unsigned viewport = 23;
inline constexpr unsigned shading_rate = 24;
/// The same location, as a pixel shader reads it.
inline constexpr unsigned face = 24;
inline constexpr unsigned point_coord = 25;
inline constexpr unsigned outer_levels = 26;
inline constexpr unsigned inner_levels = 27;
inline constexpr unsigned first_generic = 32;
inline constexpr unsigned first_patch = 64;
}  // namespace varying

namespace fragment_result {
inline constexpr unsigned depth = 0;
inline constexpr unsigned stencil = 1;
inline constexpr unsigned only_color = 2;
inline constexpr unsigned sample_mask = 3;
inline constexpr unsigned color0 = 4;
inline constexpr unsigned end = 12;
}  // namespace fragment_result

/// The codes of SPI_SHADER_COL_FORMAT.
enum class ColorFormat : uint8_t { None, R32, GR32, AR32, Float16, Unorm16, Snorm16, Uint16, Sint16, ABGR32 };

inline constexpr unsigned color_count = fragment_result::end - fragment_result::color0;
inline constexpr unsigned location_count = 112;
/// What can pass from a vertex to a pixel.
inline constexpr unsigned max_parameters = 32;
/// A location has four dwords.
inline constexpr unsigned slot_bytes = 16;

/// A member's slot is its rank, so the locations of an array stay together.
class Locations {
public:
  void add(unsigned first, unsigned count = 1) { bits_.set(first, count); }
  void add(const Locations& others) { bits_ |= others.bits_; }
  void remove(unsigned first, unsigned count = 1) { bits_.reset(first, count); }
  bool has(unsigned location) const { return bits_.test(location); }
  unsigned count(unsigned first, unsigned length) const;
  unsigned size() const { return bits_.count(); }
  unsigned slot_of(unsigned location) const { return count(0, location); }
  template <typename Visitor>
  void for_each(Visitor visit) const {
    bits_.for_each(visit);
  }

private:
  BitSet<128> bits_;
};

/// A load or store of an input or output. A component of 16 bits takes half a dword, and one of 64 bits two.
struct IoAccess {
  explicit IoAccess(const Instruction& instruction);

  const Instruction& instruction;
  /// The result, or what is stored.
  const Instruction& value;
  IoSemantics semantics;
  /// With the offset, if that is constant.
  uint64_t location;
  /// Null if the offset is constant.
  Instruction* offset = nullptr;
  /// Null unless it is an access to one of several vertices.
  Instruction* vertex = nullptr;
  /// The dwords that it reaches, from the first of its location. `mask` has those among them that are written or read.
  unsigned first_dword;
  unsigned dwords;
  unsigned mask = 0;
  /// How many locations it may reach.
  unsigned extent;

  /// How many values the offset may have.
  unsigned offset_count() const { return offset ? extent - (first_dword + dwords - 1) / 4 : 1; }
  unsigned first_location() const { return static_cast<unsigned>(location); }
};

/// Whether it is an operation that `IoAccess` describes.
bool is_io_access(const Instruction& instruction);
bool is_output(const Instruction& access);

/// Reports accesses that lowering cannot handle. The functions below expect none.
bool check_io_accesses(const Shader& shader, Diagnostics& diagnostics);

Locations locations_accessed(const Shader& shader, std::initializer_list<Op> ops);

/// A header's list such as `0,32-35`, which covers the locations below 64. The others, and all of them if the header
/// lacks it, are those of `otherwise`.
Locations listed_locations(const Shader& shader, std::string_view key, Locations otherwise, Diagnostics& diagnostics);

}  // namespace aco::nir
