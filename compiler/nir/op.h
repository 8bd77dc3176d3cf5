// The operations of NIR, under Mesa's names. Their rows are in ops/*.def.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "compiler/nir/indices.h"
#include "compiler/support/flags.h"

namespace aco::nir {

enum class Op : uint16_t {
#define OP(name, ...) name,
#include "compiler/nir/ops/all.def"
#undef OP
};

/// Which table an operation is in. Those from `Memory` on are intrinsics, and are written with `@`.
enum class Family : uint8_t { Structure, Alu, Texture, Memory, Image, Subgroup, Graphics, System, Unlowered, Portable };

enum class Property : uint8_t {
  Commutes,    ///< In its first two sources.
  Gathers,     ///< It has a source for each component of its result.
  Reads,       ///< Memory, or other state that can change: it may be dropped if unused, but not merged or moved.
  Acts,        ///< It has an effect beyond its result.
  SeesLanes,   ///< The result depends on which lanes are active.
  Uniform,     ///< The result is the same in every lane, whatever the sources are.
  Divergent,   ///< It differs between lanes, whatever the sources are. With neither property, it follows the sources.
  NeedsQuads,  ///< It reads the neighbours in a quad, so helper lanes must run.
};

/// The type of a source or result. A row writes it as a letter, the bits and the components: `f32x3`.
struct Slot {
  /// No size is written: all such slots of one instruction agree.
  static constexpr uint8_t shared = 0;
  /// `_` for the letter and bits, or `xn`.
  static constexpr uint8_t any = 0xff;

  BaseType base = BaseType::Untyped;
  uint8_t bits = shared;
  uint8_t components = shared;
};

struct OpInfo {
  static constexpr unsigned max_slots = 7;
  static constexpr unsigned max_indices = 11;

  std::string_view name;
  Family family = Family::Structure;
  Flags<Property> properties;
  bool has_result = false;
  Slot result;
  uint8_t source_count = 0;
  uint8_t index_count = 0;
  Slot source_slots[max_slots];
  Index index_list[max_indices] = {};

  bool has(Property property) const { return properties.has(property); }
  bool is_intrinsic() const { return family >= Family::Memory; }
  /// The last slot stands for all further sources of a phi or of an operation that `Gathers`.
  Slot source(size_t position) const { return source_slots[position < source_count ? position : source_count - 1]; }
  /// In the order in which Mesa prints them.
  std::span<const Index> indices() const { return {index_list, index_count}; }
};

extern const OpInfo op_table[];
extern const size_t op_count;
inline const OpInfo& info_of(Op op) { return op_table[static_cast<unsigned>(op)]; }
std::optional<Op> find_op(std::string_view name);

}  // namespace aco::nir
