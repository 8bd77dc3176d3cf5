#include "printer/part_printer.h"

#include "compiler/ir/names.h"
#include "compiler/nir/formats.h"
#include "compiler/part/keys.h"
#include "compiler/support/diagnostics.h"

namespace aco {
namespace {

using namespace part;

/// The text of a value. A flag that is set has some, although only its name is printed.
struct Speller {
  std::string operator()(field::Flag flag) const { return *flag.value ? "set" : ""; }
  std::string operator()(field::Choice choice) const { return std::string(choice.words[*choice.value]); }
  std::string operator()(field::Format format) const { return std::string(nir::formats()[*format.row].name); }
  std::string operator()(field::Items /*items*/) const { return ""; }

  std::string operator()(field::Number number) const {
    constexpr uint32_t first_hexadecimal = 1 << 24;
    const std::optional<uint32_t> value = number.get();
    return !value ? "" : *value < first_hexadecimal ? fmt::format("{}", *value) : fmt::format("{:#x}", *value);
  }

  std::string operator()(field::Channels channels) const {
    std::string text;
    for (unsigned channel = 0; channel < 4; ++channel)
      if (*channels.mask >> channel & 1) text += "xyzw"[channel];
    return text;
  }

  std::string operator()(field::Registers registers) const {
    if (!registers.range->bytes) return "";
    const bool has_offset = registers.offset && *registers.offset;
    return spell(*registers.range) + (has_offset ? fmt::format(" + {}", *registers.offset) : "");
  }

  std::string operator()(field::RegisterList list) const {
    std::string text;
    for (const RegRange range : *list.ranges)
      text.append(text.empty() ? "" : ", ").append(spell(range));
    return text;
  }
};

std::string value_of(const Key& key) { return std::visit(Speller(), key.field); }

/// Empty if the key has its default value.
std::string spell_key(const Key& key, const Key& usual, char separator) {
  const std::string value = value_of(key);
  if (value == value_of(usual)) return "";
  return std::string(key.name) + (std::holds_alternative<field::Flag>(key.field) ? "" : separator + value);
}

void print_item(std::string& text, const Keys& keys, const Keys& usual) {
  text += fmt::format("{} {}", keys.front().name, value_of(keys.front()));
  for (size_t i = 1; i < keys.size(); ++i)
    if (const std::string option = spell_key(keys[i], usual[i], ':'); !option.empty()) text += ' ' + option;
  text += '\n';
}

}  // namespace

void print_part(std::string& text, const Description& description) {
  Description given = description;
  Description defaults(default_settings(given.settings.index()));
  const Keys keys = keys_of(given);
  const Keys usual = keys_of(defaults);
  text += fmt::format(".part {}\n", part_names[given.settings.index()]);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (const auto* items = std::get_if<field::Items>(&keys[i].field)) {
      const Item blank = items->at(std::get<field::Items>(usual[i].field).list, 0);
      for (size_t index = 0; index < items->count; ++index)
        print_item(text, items->at(items->list, index).keys, blank.keys);
    } else if (const std::string line = spell_key(keys[i], usual[i], ' '); !line.empty()) {
      text += line + '\n';
    }
  }
}

}  // namespace aco
