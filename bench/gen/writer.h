// Fills in patterns of IR text, and keeps the values that they may read.
//
//   {f32}       reads a value of that type (types.h)      {3..9}, {0..7*4}  a number; a multiple of 4
//   {>f32}      defines one, for later patterns to read   {add|sub}         one of the words
//   %a          a temporary of this pattern alone         {=addc|subb}      the word in the place of the last choice
//   {f32:a}     also calls the value %a                   {name}            a macro (writer.cpp)
#pragma once

#include <array>
#include <string>
#include <vector>

#include "bench/gen/random.h"
#include "bench/gen/types.h"
#include "compiler/target/target.h"

namespace aco::gen {

/// A temporary's number.
using Value = uint32_t;

class Writer {
public:
  /// `may_use_unit_test` is false where helper lanes would execute it.
  Writer(const Target& target, Random& random, unsigned max_pool, bool may_use_unit_test);

  /// `subject` is the pattern's `%x`.
  void write(std::string_view pattern, Value subject = 0);
  /// Writes a line as it is, and returns its index.
  size_t write_line(std::string_view line);
  /// Puts a line after an earlier one, which opens a scope that is still the innermost.
  void add_after(size_t index, std::string_view line);
  size_t line_count() const { return lines_.size(); }
  std::string text() const;

  Value new_value();
  /// Lets patterns read the value until the scope ends.
  void offer(Type type, Value value);
  /// Drops values of the type until the scope has no more than it may. Unread ones become outputs.
  void trim_pool(Type type);
  /// A value to read, if possible one that nothing has read. It writes a source if there is none.
  Value take(Type type);
  bool has(Type type) const { return !pools_[static_cast<size_t>(type)].empty(); }
  /// Writes the sink of every value of the type, and forgets them.
  void retire(Type type);

  void open_scope();
  /// Makes outputs of the scope's values that nothing has read.
  void flush_scope();
  void close_scope();

private:
  struct Expansion;

  void expand(std::string_view pattern, Expansion& expansion);
  void expand_field(std::string_view field, Expansion& expansion);
  void expand_value(std::string_view field, Expansion& expansion);
  std::string with_precision(std::string_view line);
  void observe(Type type, Value value);
  std::string indented(std::string_view line) const;

  const Target& target_;
  Random& random_;
  unsigned max_pool_;
  bool may_use_unit_test_;
  bool is_precise_;
  std::vector<std::string> lines_;
  std::vector<bool> is_read_{false};
  std::array<std::vector<Value>, type_count> pools_;
  /// For each open scope, where its values start in the pools.
  std::vector<std::array<uint32_t, type_count>> scopes_{1};
  unsigned outputs_ = 0;
};

}  // namespace aco::gen
