// How an instruction can be written as half of a VOPD instruction, and which halves go together.
#pragma once

#include <array>
#include <optional>

#include "compiler/ir/program.h"

namespace aco::dual {

struct Half {
  Opcode opcode;
  uint8_t operand_count;
  bool can_be_first;
  /// Four bits for each read port and for the result: the banks that the other half must keep out of.
  uint16_t banks;
  std::optional<uint32_t> literal;
  Definition result;
  std::array<Operand, 3> operands;
};

/// A quick test, by the opcode alone.
bool may_be_half(const Instruction& instruction);

/// The halves that do what one instruction does. They differ in the ports through which they read.
class Spellings {
public:
  /// Replaces the halves with those for `instruction`, which `may_be_half`.
  void find(const Instruction& instruction, const Target& target);
  std::span<const Half> halves() const { return {halves_.data(), count_}; }

private:
  void add_either_way(Opcode opcode, Operand a, Operand b, Operand third = {});
  void add_fused(Operand a, Operand b, Operand addend);
  void add(Opcode opcode, Operand a, Operand b = {}, Operand third = {});

  const Target* target_ = nullptr;
  Definition result_;
  std::array<Half, 2> halves_;
  size_t count_ = 0;
};

struct Pair {
  const Half* x;
  const Half* y;
};

/// A legal way to issue both at once. Neither half of a pair sees the other's result.
std::optional<Pair> find_pair(const Spellings& first, const Spellings& second, const Target& target);

Instruction& create_instruction(Pair pair, Arena& arena, uint32_t line);

}  // namespace aco::dual
