#include "parser/part_parser.h"

#include <algorithm>

#include "compiler/nir/formats.h"
#include "compiler/part/keys.h"
#include "compiler/support/spelling.h"
#include "parser/directives.h"
#include "parser/values.h"

namespace aco {
namespace {

using namespace part;

constexpr std::string_view part_directive = ".part";

/// Reads the value of any kind of key. Whether it suits the key is for the verifier to say.
class ValueReader {
public:
  explicit ValueReader(Cursor& cursor) : cursor_(cursor) {}

  void read(const Key& key) {
    std::visit([&](const auto& field) { read(field, key.name); }, key.field);
  }

  /// Null after an error.
  const Key* read_key(std::span<const Key> keys) {
    std::vector<std::string_view> names(keys.size());
    std::ranges::transform(keys, names.begin(), &Key::name);
    const unsigned index = cursor_.one_of(names, "key");
    return cursor_.failed() ? nullptr : &keys[index];
  }

private:
  uint32_t read_number(std::string_view name) {
    return static_cast<uint32_t>(cursor_.number(0, UINT32_MAX, fmt::format("the value of '{}'", name)));
  }

  RegRange read_registers() {
    const Location place = cursor_.location();
    if (!at_register(cursor_)) cursor_.fail_expecting("a register");
    const RegRange range = read_register(cursor_);
    if (!range.bytes) cursor_.fail_at(place, "this register holds no value");
    return range;
  }

  static void read(field::Flag flag, std::string_view /*name*/) { *flag.value = true; }

  void read(field::Number number, std::string_view name) {
    if (number.value)
      *number.value = read_number(name);
    else
      *number.optional = read_number(name);
  }

  void read(field::Choice choice, std::string_view name) {
    *choice.value = static_cast<uint8_t>(cursor_.one_of(choice.words, name));
  }

  void read(field::Format format, std::string_view /*name*/) {
    const std::string_view word = cursor_.peek_word();
    if (word.empty()) return cursor_.fail_expecting("a format");
    if (const std::optional<unsigned> row = nir::find_format(word)) {
      *format.row = *row;
      return cursor_.advance(word.size());
    }
    NearestName nearest(word);
    for (const nir::Format& known : nir::formats())
      nearest.consider(known.name);
    cursor_.fail("unknown format '{}'{}", word, nearest.suggestion());
  }

  void read(field::Channels channels, std::string_view /*name*/) {
    constexpr std::string_view letters = "xyzw";
    *channels.mask = 0;
    for (size_t channel = 0; channel < letters.size(); ++channel)
      if (cursor_.accept(letters[channel])) *channels.mask |= 1U << channel;
    if (!*channels.mask || is_word_character(cursor_.peek())) cursor_.fail_expecting("some of xyzw, in that order");
  }

  void read(field::Registers registers, std::string_view name) {
    *registers.range = read_registers();
    if (!registers.offset || cursor_.at_end() || !cursor_.accept('+')) return;
    cursor_.skip_spaces();
    *registers.offset = read_number(name);
  }

  void read(field::RegisterList list, std::string_view /*name*/) {
    do
      list.ranges->push_back(read_registers());
    while (cursor_.accept_comma());
  }

  /// "v[4-7] format:r8g8_unorm offset:8"
  void read(field::Items items, std::string_view /*name*/) {
    const Item item = items.at(items.list, items.count);
    item.line = cursor_.location().line;
    read(item.keys.front());
    std::vector<const Key*> given;
    while (!cursor_.at_end()) {
      const Location place = cursor_.location();
      const Key* key = read_key(std::span(item.keys).subspan(1));
      if (!key) return;
      if (std::ranges::count(given, key)) cursor_.fail_at(place, "'{}' is given twice", key->name);
      given.push_back(key);
      if (!std::holds_alternative<field::Flag>(key->field)) cursor_.expect(":");
      read(*key);
    }
  }

  Cursor& cursor_;
};

void read_key_line(Cursor& cursor, Description& description) {
  const Keys keys = keys_of(description);
  const Location place = cursor.location();
  ValueReader reader(cursor);
  const Key* key = reader.read_key(keys);
  if (!key) return;
  const bool repeats =
      std::holds_alternative<field::Items>(key->field) || std::holds_alternative<field::RegisterList>(key->field);
  if (!std::ranges::count(description.key_lines, key->name, &Description::KeyLine::key))
    description.key_lines.push_back({key->name, place.line});
  else if (!repeats)
    cursor.fail_at(place, "'{}' is given twice", key->name);
  cursor.skip_spaces();
  reader.read(*key);
  cursor.expect_end();
}

std::unique_ptr<Description> read_part_line(Cursor& cursor) {
  cursor.skip_spaces();
  auto description = std::make_unique<Description>(default_settings(cursor.one_of(part_names, "part")));
  description->line = cursor.location().line;
  cursor.expect_end();
  return description;
}

}  // namespace

bool is_part(Excerpt text) {
  // Only directives and comments can come before it, so other texts are turned down at their first instruction.
  Diagnostics none;
  while (!text.empty()) {
    Cursor cursor = text.take_line(none);
    if (cursor.at_end()) continue;
    if (cursor.accept_word(part_directive)) return true;
    if (!at_directive(cursor)) break;
  }
  return false;
}

std::optional<Program> parse_part(Excerpt text, Target target, Diagnostics& diagnostics) {
  constexpr unsigned max_errors = 20;
  const unsigned earlier_errors = diagnostics.error_count();
  Program program(target);
  Header header;
  std::unique_ptr<Description> description;
  while (!text.empty() && diagnostics.error_count() < earlier_errors + max_errors) {
    Cursor cursor = text.take_line(diagnostics);
    if (cursor.at_end()) continue;
    if (const Location place = cursor.location(); cursor.accept_word(part_directive)) {
      if (description) cursor.fail_at(place, "this program is a part already; a '.version 1' line starts another");
      description = read_part_line(cursor);
      if (cursor.failed()) break;
    } else if (at_directive(cursor)) {
      read_directive(cursor, header, program.info);
    } else if (description) {
      read_key_line(cursor, *description);
    }
  }
  if (!description || diagnostics.error_count() != earlier_errors) return std::nullopt;
  if (!header.has_stage) description->set_usual_stage(program.info, target);
  program.info.wgp_mode &= target.has(Feature::Wave32);
  program.form = Form::Input;
  program.input = std::move(description);
  return program;
}

}  // namespace aco
