// Addresses within the shader's own binary. Code takes the program counter and adds a distance, which is known only
// once the blocks are placed. The IR says what the sum should point to in one of three ways:
//
//   s[0-1] = s_getpc_b64                        Mesa's final IR. The literal is an offset into the constant data.
//   s[0], scc = s_add_u32 s[0], LITERAL         Both are in one block. An offset beyond the data is left as it is.
//
//   s[0-1] = p_constaddr_getpc [ID]
//   s[0], scc = p_constaddr_addlo [s[0],] [ID,] OFFSET
//
//   s[0-1] = p_resumeaddr_getpc [ID]
//   s[0], scc = p_resumeaddr_addlo [s[0],] [ID,] N     The start of block BBN.
//
// An addition belongs to the last getpc before it that wrote its source register, so the ids only help a reader.
// Carrying into the high dword is up to the program.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/ir/program.h"

namespace aco {

/// Whether the opcode is one of the pseudo-instructions above, or `p_load_symbol`.
constexpr bool is_address_step(Opcode opcode) {
  return opcode == Opcode::p_constaddr_getpc || opcode == Opcode::p_constaddr_addlo ||
         opcode == Opcode::p_resumeaddr_getpc || opcode == Opcode::p_resumeaddr_addlo ||
         opcode == Opcode::p_load_symbol;
}

constexpr bool takes_program_counter(Opcode opcode) {
  return opcode == Opcode::s_getpc_b64 || opcode == Opcode::p_constaddr_getpc || opcode == Opcode::p_resumeaddr_getpc;
}

/// The register that a `p_constaddr_addlo` or `p_resumeaddr_addlo` adds to.
inline PhysReg added_register(const Instruction& instruction) {
  return instruction.operand(0).has_reg() ? instruction.operand(0).reg() : instruction.definition().reg();
}

/// A place in the code.
struct CodePosition {
  BlockId block;
  uint32_t dwords = 0;  ///< From the start of the block.
};

/// An addition whose literal is the distance from `counter` to a target.
struct AddressUse {
  enum class Kind : uint8_t { ConstantData, Block };

  Kind kind;
  /// An offset in bytes, or a block's number.
  uint32_t target;
  /// The end of the getpc. It has no block if there is none.
  CodePosition counter;
};

/// Pairs each addition with its getpc, while it is shown the instructions in the order of the code.
class AddressTracker {
public:
  AddressTracker(const Program& program, Arena& scratch)
      : data_bytes_(program.constant_data.size()), counters_(scratch) {}

  bool has_counters() const { return !counters_.empty(); }
  /// `end` is where the instruction ends.
  std::optional<AddressUse> visit(const Instruction& instruction, CodePosition end) {
    const Opcode opcode = instruction.opcode();
    const bool is_of_interest = has_counters() || opcode == Opcode::s_getpc_b64 || is_address_step(opcode);
    return is_of_interest ? track(instruction, end) : std::nullopt;
  }

private:
  /// A register that holds the low half of the program counter.
  struct Counter {
    PhysReg reg;
    CodePosition position;
  };

  std::optional<AddressUse> track(const Instruction& instruction, CodePosition end);
  CodePosition counter_in(PhysReg reg) const;

  size_t data_bytes_;
  ArenaVector<Counter> counters_;
};

/// Finds blocks by the numbers in their labels.
class BlockNumbers {
public:
  BlockNumbers(const Program& program, Arena& scratch) : program_(program), sorted_(scratch) {}

  BlockId find(uint32_t number);

private:
  const Program& program_;
  ArenaVector<BlockId> sorted_;  // Filled on first use.
};

/// The name by which assembly and ELF know the operand of a `p_load_symbol`: "symbol_3".
std::string symbol_name(uint32_t symbol);

inline constexpr std::string_view entry_symbol = "main";
inline constexpr std::string_view constant_data_symbol = "constant_data";

}  // namespace aco
