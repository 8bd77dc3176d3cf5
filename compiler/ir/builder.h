#pragma once

#include <algorithm>
#include <initializer_list>

#include "compiler/ir/program.h"

namespace aco {

/// Makes instructions and appends them to a list.
class Builder {
public:
  Builder(Program& program, InstructionList& list) : program_(program), list_(list) {}

  Program& program() const { return program_; }
  const Target& target() const { return program_.target; }

  /// New instructions carry the source line of the one that causes them.
  void set_origin(const Instruction& cause) { line_ = cause.line(); }
  void set_line(uint32_t line) { line_ = line; }

  Instruction& emit(Opcode opcode, std::initializer_list<Definition> definitions = {},
                    std::initializer_list<Operand> operands = {}) {
    Instruction& instruction = emit_blank(opcode, definitions.size(), operands.size());
    std::ranges::copy(definitions, instruction.definitions().begin());
    std::ranges::copy(operands, instruction.operands().begin());
    return instruction;
  }

  /// The caller fills in the results and operands.
  Instruction& emit_blank(Opcode opcode, size_t definitions, size_t operands) {
    return append(Instruction::create(program_.arena(), opcode, definitions, operands, line_));
  }

  /// SOPP or SOPK.
  Instruction& emit_immediate(Opcode opcode, unsigned immediate, std::initializer_list<Definition> definitions = {},
                              std::initializer_list<Operand> operands = {}) {
    Instruction& instruction = emit(opcode, definitions, operands);
    instruction.salu().immediate = static_cast<uint16_t>(immediate);
    return instruction;
  }

  Instruction& emit_branch(Opcode opcode, BlockId destination) {
    Instruction& instruction = emit(opcode);
    instruction.branch().targets[0] = destination;
    return instruction;
  }

  Instruction& append(Instruction& instruction) {
    list_.push_back(&instruction);
    return instruction;
  }

  /// What has been appended so far.
  InstructionList& list() const { return list_; }

private:
  Program& program_;
  InstructionList& list_;
  uint32_t line_ = 0;
};

/// Rewrites blocks in one sweep each. One rewriter serves all the blocks of a pass, and reuses its buffer.
///
///     for (Instruction* instruction : block.instructions) {
///       if (needs_nop(*instruction)) rewriter.emit(Opcode::s_nop);
///       rewriter.append(*instruction);
///     }
///     rewriter.commit(block);
class BlockRewriter : public Builder {
public:
  BlockRewriter(Program& program, Arena& scratch) : Builder(program, buffer_), buffer_(scratch) {
    buffer_.reserve(256);
  }
  BlockRewriter(const BlockRewriter&) = delete;
  BlockRewriter& operator=(const BlockRewriter&) = delete;

  /// Makes what was appended the block's instructions, and starts afresh.
  void commit(Block& block) {
    // Room to spare lets the next passes insert without moving the list again.
    if (buffer_.size() > block.instructions.capacity()) {
      block.instructions.clear();
      block.instructions.reserve(buffer_.size() + buffer_.size() / 2);
    }
    block.instructions.assign(buffer_.begin(), buffer_.end());
    buffer_.clear();
  }

private:
  InstructionList buffer_;
};

}  // namespace aco
