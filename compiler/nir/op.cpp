#include "compiler/nir/op.h"

#include <algorithm>
#include <array>
#include <initializer_list>

namespace aco::nir {
namespace {

consteval uint8_t take_size(std::string_view& text) {
  unsigned size = 0;
  for (; !text.empty() && text[0] >= '0' && text[0] <= '9'; text.remove_prefix(1))
    size = 10 * size + (text[0] - '0');
  return static_cast<uint8_t>(size);
}

consteval Slot read_slot(std::string_view text) {
  constexpr std::string_view letters = "_iufb";
  Slot slot;
  slot.base = static_cast<BaseType>(letters.find(text[0]));
  text.remove_prefix(1);
  slot.bits = slot.base == BaseType::Untyped ? Slot::any : take_size(text);
  if (text.empty()) return slot;
  text.remove_prefix(1);
  slot.components = text == "n" ? Slot::any : take_size(text);
  return slot;
}

consteval OpInfo row(std::string_view name, Family family, std::string_view signature, Flags<Property> properties = {},
                     std::initializer_list<Index> indices = {}) {
  OpInfo info;
  info.name = name;
  info.family = family;
  info.properties = properties;
  if (const size_t equals = signature.find(" ="); equals != std::string_view::npos) {
    info.has_result = true;
    info.result = read_slot(signature.substr(0, equals));
    signature.remove_prefix(std::min(equals + 3, signature.size()));
  }
  while (!signature.empty()) {
    const std::string_view word = signature.substr(0, signature.find(' '));
    info.source_slots[info.source_count++] = read_slot(word);
    signature.remove_prefix(std::min(word.size() + 1, signature.size()));
  }
  for (Index index : indices)
    info.index_list[info.index_count++] = index;
  return info;
}

using enum Property;
using enum Index;

}  // namespace

constexpr OpInfo op_table[] = {
#define OP(name, ...) row(#name, Family::FAMILY, __VA_ARGS__),
#include "compiler/nir/ops/all.def"
#undef OP
};
constexpr size_t op_count = std::size(op_table);

namespace {

constexpr uint32_t hash_of(std::string_view name) {
  uint32_t hash = 2166136261;
  for (const char c : name)
    hash = (hash ^ static_cast<uint8_t>(c)) * 16777619;
  return hash;
}

/// An open hash table of rows, each plus one.
constexpr auto rows_by_name = [] {
  std::array<uint16_t, 2048> rows{};
  for (size_t row = 0; row < op_count; ++row) {
    uint32_t place = hash_of(op_table[row].name);
    while (rows[place % rows.size()])
      ++place;
    rows[place % rows.size()] = static_cast<uint16_t>(row + 1);
  }
  return rows;
}();

}  // namespace

std::optional<Op> find_op(std::string_view name) {
  for (uint32_t place = hash_of(name);; ++place) {
    const unsigned row = rows_by_name[place % rows_by_name.size()];
    if (!row) return std::nullopt;
    if (op_table[row - 1].name == name) return static_cast<Op>(row - 1);
  }
}

}  // namespace aco::nir
