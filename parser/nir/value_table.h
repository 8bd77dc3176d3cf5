// The labels of one shader's values.
#pragma once

#include <unordered_map>

#include "parser/nir/declarations.h"

namespace aco::nir {

class ValueTable {
public:
  /// Numbers below `dense_limit` are looked up in an array.
  ValueTable(Shader& shader, const Declarations& declarations, size_t dense_limit)
      : shader_(shader), declarations_(declarations), dense_limit_(dense_limit) {}

  /// Without a value, the definition had an error, and uses of the label fail quietly.
  void define(std::string_view label, Instruction* value, Location place, Diagnostics& diagnostics);
  /// Null if there is none yet. The first use of an argument loads it.
  Instruction* find(std::string_view label);
  /// Explains why `find` found nothing, unless an earlier error does.
  void report_missing(std::string_view label, Location place, Diagnostics& diagnostics) const;

  /// Puts the loads of arguments at the start of the body, and numbers the values that the text did not.
  void finish();

private:
  struct Entry {
    Instruction* value = nullptr;
    /// Of the definition; 0 if there is none.
    uint32_t line = 0;
  };

  Entry entry_of(std::string_view label) const;

  Shader& shader_;
  const Declarations& declarations_;
  size_t dense_limit_;
  std::vector<Entry> numbered_;
  std::unordered_map<std::string_view, Entry> named_;
  std::vector<Instruction*> argument_loads_;
  IdVector<ValueId, bool> has_number_;
  uint32_t next_number_ = 0;
};

}  // namespace aco::nir
