// The names of temporaries and blocks in one dump. Both may be used before they are defined.
#pragma once

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/ir/program.h"
#include "compiler/syntax/cursor.h"

namespace aco {

/// The highest number that a temporary or a block may have. Side tables grow with it.
inline constexpr int64_t max_id = (1 << 24) - 1;

class TempTable {
public:
  TempTable(Program& program, std::string_view dump) : program_(program), dump_(dump) {}

  /// Reads what follows a `%`. `%0` is no temporary.
  [[gnu::always_inline]] TempId read(Cursor& cursor) {
    if (!is_digit(cursor.peek()) || cursor.peek(1) == 'x') return read_named(cursor);
    const size_t number = cursor.number(0, max_id, "a temporary's number");
    if (!number) return {};
    if (number >= std::min(program_.temp_count(), entries_.size())) make_room(number + 1);
    return TempId(number);
  }

  void define(Definition definition, bool is_lane_mask) {
    if (!definition.is_temp()) return;
    program_.set_class(definition.temp(), definition.reg_class());
    entries_[definition.temp()] = {definition.reg(), is_lane_mask};
  }
  bool is_defined(TempId temp) const { return temp && program_.class_of(temp).bytes(); }
  /// Whether it was defined with the class `lm`.
  bool is_lane_mask(TempId temp) const { return entries_[temp].is_lane_mask; }
  /// The register of its definition, if that has one.
  PhysReg reg_of(TempId temp) const { return entries_[temp].reg; }

  /// "; did you mean '%sum'?", or nothing.
  std::string suggest(TempId undefined) const;

private:
  struct Entry {
    PhysReg reg;
    bool is_lane_mask = false;
  };

  TempId read_named(Cursor& cursor);
  void make_room(size_t count);

  Program& program_;
  std::string_view dump_;
  IdVector<TempId, Entry> entries_;
  std::unordered_map<std::string_view, TempId> named_;
};

/// While a dump is being read, branches and predecessor lists hold the ids of labels in place of those of blocks.
class LabelTable {
public:
  /// Reads `BB3` or a name.
  BlockId read(Cursor& cursor);
  /// Reads a label and binds it to a new block.
  Block& define(Cursor& cursor, Program& program);
  /// Replaces the labels in the program by blocks. False if some are undefined.
  bool resolve(Program& program, Diagnostics& diagnostics) const;

private:
  struct Label {
    std::string_view name;
    Location first_use;
    BlockId block;
  };

  BlockId& entry_for(std::string_view name);

  IdVector<BlockId, Label> labels_;
  /// `BB0` to `BB9999`, and all others.
  std::vector<BlockId> by_number_;
  std::unordered_map<std::string_view, BlockId> by_name_;
};

/// Whether a word is `BB` and a number.
inline bool is_numbered_label(std::string_view word) { return word.starts_with("BB") && is_number(word.substr(2)); }

/// The number of a block that has none in the text, until the dump's other numbers are known.
inline constexpr uint32_t unnumbered = UINT32_MAX;

}  // namespace aco
