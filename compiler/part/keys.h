// The keys of each kind of description. The parser, the printer, the verifier and selection all read this one table.
#pragma once

#include <span>
#include <string_view>

#include "compiler/part/description.h"

namespace aco::part {

/// In the order of `Settings`.
inline constexpr std::string_view part_names[] = {"vertex_prolog",       "pixel_prolog",       "pixel_epilog",
                                                  "tess_control_epilog", "ray_tracing_prolog", "gs_copy",
                                                  "trap_handler"};

/// The settings of that kind of part, with no key given.
Settings default_settings(size_t kind);

struct Key;
using Keys = std::vector<Key>;

/// One entry of a list, such as an attribute. Its first key is written with no name.
struct Item {
  uint32_t& line;
  Keys keys;
};

/// The kinds of value. Each points into a description.
namespace field {

struct Flag {
  bool* value;
};
struct Number {
  /// One of these two is null.
  uint32_t* value;
  std::optional<uint32_t>* optional;
  uint32_t min;
  uint32_t max;
  uint32_t multiple;

  std::optional<uint32_t> get() const { return value ? *value : *optional; }
};
struct Choice {
  uint8_t* value;
  std::span<const std::string_view> words;
};
struct Format {
  uint32_t* row;
};
struct Channels {
  uint32_t* mask;
};
struct Registers {
  enum class Use : uint8_t {
    Input,
    Address,  ///< An input of SGPRs that instructions take together: a pointer, or a descriptor.
    Result,
  };
  RegRange* range;
  bool is_vgpr;
  uint8_t min_dwords;
  uint8_t max_dwords;
  Use use;
  /// For a `Descriptor`.
  uint32_t* offset = nullptr;
};
struct RegisterList {
  std::vector<RegRange>* ranges;
};
struct Items {
  void* list;
  size_t count;
  /// An index of `count` adds an item.
  Item (*at)(void* list, size_t index);
};

}  // namespace field

struct Key {
  std::string_view name;
  std::variant<field::Flag, field::Number, field::Choice, field::Format, field::Channels, field::Registers,
               field::RegisterList, field::Items>
      field;
  bool is_required = false;
};

/// In the order in which they are printed.
Keys keys_of(Description& description);

/// Calls `visit(key, line)` for every key that has a value of its own, those of items among them.
template <typename Visit>
void for_each_key(Description description, Visit visit) {
  for (const Key& key : keys_of(description)) {
    const auto* items = std::get_if<field::Items>(&key.field);
    if (!items) visit(key, description.line_of(key.name));
    for (size_t index = 0; items && index < items->count; ++index)
      for (const Item item = items->at(items->list, index); const Key& option : item.keys)
        visit(option, item.line);
  }
}

}  // namespace aco::part
