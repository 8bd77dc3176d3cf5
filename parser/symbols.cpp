#include "parser/symbols.h"

#include <algorithm>
#include <charconv>

#include "compiler/support/spelling.h"

namespace aco {
namespace {

size_t highest_numbered_temp(std::string_view text) {
  size_t highest = 0;
  for (size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%', at + 1)) {
    size_t number = 0;
    std::from_chars(text.data() + at + 1, text.data() + text.size(), number);
    if (number <= max_id) highest = std::max(highest, number);
  }
  return highest;
}

}  // namespace

TempId TempTable::read_named(Cursor& cursor) {
  if (!is_letter(cursor.peek())) {
    cursor.fail_expecting("the name or number of a temporary");
    return {};
  }
  // Numbered temporaries keep their numbers, so named ones go above them all.
  if (named_.empty()) program_.reserve_temps(highest_numbered_temp(dump_) + 1);
  const std::string_view name = cursor.word();
  TempId& temp = named_[name];
  if (!temp) {
    temp = program_.add_temp({});
    program_.set_name(temp, name);
    make_room(program_.temp_count());
  }
  return temp;
}

void TempTable::make_room(size_t count) {
  constexpr size_t spare_entries = 256;
  program_.reserve_temps(count);
  if (entries_.size() < count) entries_.resize(count + spare_entries);
}

std::string TempTable::suggest(TempId undefined) const {
  const std::string misspelt = "%" + std::string(program_.name_of(undefined));
  NearestName nearest(misspelt);
  for (size_t index = 1; index < program_.temp_count(); ++index) {
    const TempId temp(index);
    if (is_defined(temp) && !program_.name_of(temp).empty())
      nearest.consider("%" + std::string(program_.name_of(temp)));
  }
  return nearest.suggestion();
}

BlockId& LabelTable::entry_for(std::string_view name) {
  constexpr size_t longest = std::string_view("BB9999").size();
  // `BB01` is another label than `BB1`.
  if (name.size() > longest || !is_numbered_label(name) || (name[2] == '0' && name.size() > 3)) return by_name_[name];
  size_t number = 0;
  for (const char digit : name.substr(2))
    number = 10 * number + (digit - '0');
  if (number >= by_number_.size()) by_number_.resize(2 * number + 16);
  return by_number_[number];
}

BlockId LabelTable::read(Cursor& cursor) {
  const Location place = cursor.location();
  if (!is_letter(cursor.peek())) {
    cursor.fail_expecting("a block's label");
    return {};
  }
  const std::string_view name = cursor.word();
  BlockId& label = entry_for(name);
  if (!label) {
    label = labels_.next_id();
    labels_.push_back({name, place, {}});
  }
  return label;
}

Block& LabelTable::define(Cursor& cursor, Program& program) {
  const Location place = cursor.location();
  Cursor digits = cursor;
  Label& label = labels_[read(cursor)];
  const bool is_numbered = is_numbered_label(label.name) && digits.accept("BB");
  Block& block = program.add_block(is_numbered ? digits.number(0, max_id, "a block's number") : unnumbered);
  block.line = place.line;
  if (!is_numbered) block.name = program.intern(label.name);
  if (label.block)
    cursor.fail_at(place, "the label '{}' is already defined on line {}", label.name, program.blocks[label.block].line);
  else
    label.block = block.id;
  return block;
}

bool LabelTable::resolve(Program& program, Diagnostics& diagnostics) const {
  constexpr unsigned max_reports = 20;
  unsigned undefined = 0;
  for (const Label& label : labels_) {
    if (label.block || ++undefined > max_reports) continue;
    NearestName nearest(label.name);
    for (const Label& other : labels_)
      if (other.block && !is_numbered_label(other.name)) nearest.consider(other.name);
    diagnostics.error(label.first_use, "there is no block '{}'{}", label.name, nearest.suggestion());
  }
  if (undefined) return false;

  const auto replace = [&](std::span<BlockId> references) {
    for (BlockId& reference : references)
      if (reference) reference = labels_[reference].block;
  };
  for (Block& block : program.blocks) {
    replace(block.logical_preds);
    replace(block.linear_preds);
    for (Instruction* instruction : block.instructions)
      if (instruction->is_branch()) replace(instruction->branch().targets);
  }
  return true;
}

}  // namespace aco
