#pragma once

#include <optional>
#include <vector>

#include "compiler/ir/program.h"
#include "parser/symbols.h"
#include "parser/values.h"
#include "parser/versions/version.h"

namespace aco {

/// Reads lines of the form `results = opcode operands modifiers`.
class InstructionParser {
public:
  InstructionParser(Program& program, std::string_view dump, LabelTable& labels, MesaVersion version)
      : program_(program), temps_(program, dump), labels_(labels), version_(version) {}

  /// Nothing if the line has an error.
  Instruction* parse(Cursor& cursor);
  /// Reads the temporary that an `if` tests. It is in scc if it was defined there.
  Operand parse_condition(Cursor& cursor);

  /// Completes the operands that came before their definitions.
  void finish(Diagnostics& diagnostics);

private:
  /// A result or an operand that is not a constant, with only what the text gives.
  struct WrittenValue {
    Location place;
    TempId temp;
    std::optional<WrittenClass> written_class;
    RegRange range;
    bool is_bare_register = false;
    uint8_t flags = 0;
  };

  struct WrittenOperand {
    WrittenValue value;
    std::optional<WrittenConstant> constant;
    bool is_undefined = false;
    bool neg = false;
    bool abs = false;
    std::optional<bool> high_half;     ///< hi(), lo()
    std::optional<uint8_t> swizzle;    ///< .yx: bit 0 for the low result, bit 1 for the high one.
    std::optional<bool> negated_half;  ///< *[-1,1], *[1,-1]

    bool has_modifiers() const { return neg || abs || high_half || swizzle || negated_half; }
  };

  struct ForwardUse {
    Operand* operand;
    WrittenValue value;
    ValueType type;
  };

  // What runs for each operand is inlined, since the calls would take as long as the work.
  Opcode read_operation(Cursor& cursor);
  [[gnu::always_inline]] inline Opcode read_opcode(Cursor& cursor);
  Opcode read_second_half(Cursor& cursor, Opcode first);
  [[gnu::always_inline]] inline void read_result(Cursor& cursor);
  [[gnu::always_inline]] inline void read_operand(Cursor& cursor);
  /// Returns whether the operand is enclosed in `neg(`.
  static bool read_prefixes(Cursor& cursor, WrittenOperand& operand);
  static void read_suffixes(Cursor& cursor, WrittenOperand& operand, bool is_enclosed);
  [[gnu::always_inline]] inline void read_plain_operand(Cursor& cursor, WrittenOperand& operand);
  [[gnu::always_inline]] inline void read_temp_or_register(Cursor& cursor, WrittenValue& value);
  void read_targets(Cursor& cursor, Instruction& instruction);

  [[gnu::always_inline]] inline Definition make_definition(Cursor& cursor, const WrittenValue& value,
                                                           const OpcodeInfo& info, size_t index) const;
  [[gnu::always_inline]] inline Operand make_operand(const WrittenValue& value, ValueType type) const;
  [[gnu::always_inline]] inline unsigned register_bytes(const WrittenValue& value, ValueType type) const;
  void set_operands(Cursor& cursor, Instruction& instruction);
  void set_source_modifiers(Cursor& cursor, Instruction& instruction, size_t index) const;
  void size_vector_constants(Cursor& cursor, Instruction& instruction) const;

  Program& program_;
  TempTable temps_;
  LabelTable& labels_;
  MesaVersion version_;
  std::vector<ForwardUse> forward_uses_;
  // Of the current line.
  std::vector<WrittenValue> results_;
  std::vector<WrittenOperand> operands_;
};

}  // namespace aco
