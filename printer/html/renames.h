// Finds the temporaries that are one value under several names, by watching a program from pass to pass.
#pragma once

#include <string>
#include <vector>

#include "compiler/ir/program.h"

namespace aco {

/// Two temporaries are one value if one is a copy of the other, if one is a phi of nothing but the other, or if
/// spilling or allocation made an instruction read the one, which is new, in place of the other. The last rule sees
/// through reloads and rematerialisation without knowing how they are done.
class Renames {
public:
  /// Takes the same program each time, as a pass has left it.
  void observe(const Program& program);
  /// The names of each value that has several, oldest first.
  std::vector<std::vector<std::string>> families(const Program& program);

private:
  struct Read {
    const Instruction* instruction;
    uint32_t index;
    TempId temp;
  };

  void follow_copy(const Instruction& copy);
  void follow_phi(const Instruction& phi);
  void follow_replacements(const Program& program, const std::vector<Read>& reads, size_t old_temp_count);
  uint32_t root_of(TempId temp);
  void unite(TempId a, TempId b);

  /// A union-find forest of temporaries, whose roots are the oldest.
  std::vector<uint32_t> parents_;
  /// Those of the previous program, sorted, if it was in the Masked form.
  std::vector<Read> reads_;
};

}  // namespace aco
