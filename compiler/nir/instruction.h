#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "compiler/nir/op.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/id.h"

namespace aco::nir {

struct Instruction;

/// Dense within a shader. An instruction has at most one result, so this also names that value.
using ValueId = Id<struct ValueTag>;

inline constexpr unsigned max_components = 16;

/// For each component that is read, which one of the value it is.
class Swizzle {
public:
  constexpr Swizzle() = default;
  /// The components from `first` on.
  static constexpr Swizzle from(unsigned first) { return Swizzle(identity >> 4 * first); }

  constexpr unsigned operator[](unsigned position) const { return picks_ >> 4 * position & 0xf; }
  constexpr void set(unsigned position, unsigned component) {
    picks_ ^= uint64_t{(*this)[position] ^ component} << 4 * position;
  }
  /// Whether the first `count` picks are components 0, 1, 2 and so on.
  constexpr bool is_identity(unsigned count) const { return (picks_ ^ identity) << 4 * (max_components - count) == 0; }

private:
  static constexpr uint64_t identity = 0xfedcba9876543210;
  constexpr explicit Swizzle(uint64_t picks) : picks_(picks) {}

  uint64_t picks_ = identity;
};

/// Only the sources of ALU operations have swizzles. All others read the whole value.
struct Source {
  Source() = default;
  Source(Instruction& value, Swizzle swizzle = {}) : value(&value), swizzle(swizzle) {}

  Instruction* value = nullptr;
  Swizzle swizzle;

  Instruction* operator->() const { return value; }
  Instruction& operator*() const { return *value; }
  /// What it reads at `position`, as a source of one component.
  Source component(unsigned position) const { return {*value, Swizzle::from(swizzle[position])}; }
};

enum class Mark : uint8_t {
  Divergent,       ///< The value may differ between lanes. On `begin_loop`: lanes may break or continue apart.
  DivergentBlock,  ///< On a marker: only some lanes may enter the block that it starts.
  Exact,
  NoSignedWrap,
  NoUnsignedWrap,
};

/// A record in its module's arena.
struct Instruction {
  Op op = Op::undefined;
  /// Of the result. Without one, both are 0.
  uint8_t bits = 0;
  uint8_t components = 0;
  Flags<Mark> marks;
  ValueId id;
  /// The 7 of `%7`. It only labels the value, and no pass depends on it.
  uint32_t number = 0;
  uint32_t line = 0;
  std::span<Source> sources;
  /// A constant's components, zero-extended. Else the indices in the order of the table, then any texture roles.
  std::span<uint64_t> data;

  const OpInfo& info() const { return info_of(op); }
  std::string_view name() const { return info().name; }
  Family family() const { return info().family; }
  Location location() const { return {line}; }
  bool is(Op wanted) const { return op == wanted; }
  bool is_marker() const { return op <= Op::end_loop; }
  bool is_jump() const { return is(Op::jump_break) || is(Op::jump_continue); }
  bool has(Mark mark) const { return marks.has(mark); }
  bool has(Property property) const { return info().has(property); }
  bool has_result() const { return components != 0; }
  bool is_divergent() const { return has(Mark::Divergent); }
  /// Of the result, unless it is a boolean.
  unsigned bytes() const { return bits / 8U * components; }

  /// How many components of a source it reads.
  unsigned components_read(size_t source) const;

  /// The value of an index, or zero if the operation lacks it: `load.get<AccessFlags>(Index::access)`.
  template <typename T = uint32_t>
  T get(Index index) const {
    const uint64_t* word = find(index);
    return from_word<T>(word ? static_cast<uint32_t>(*word) : 0);
  }
  /// The operation must have the index.
  template <typename T>
  Instruction& set(Index index, T value) {
    *find(index) = to_word(value);
    return *this;
  }
  bool has(Index index) const { return find(index) != nullptr; }

  TextureRole role_of(size_t source) const { return static_cast<TextureRole>(data[info().index_count + source]); }
  void set_role(size_t source, TextureRole role) { data[info().index_count + source] = static_cast<uint64_t>(role); }
  /// A texture operation's source, or null.
  const Source* source_for(TextureRole role) const;

private:
  uint64_t* find(Index index) const;
};

/// Looks through `mov` and `vecN` for where the first component that `source` reads is computed.
Source origin_of(Source source);

/// The first component that `source` reads, zero-extended, if it is constant.
std::optional<uint64_t> constant_of(Source source);

}  // namespace aco::nir
