// Modifiers whose spelling needs code of its own. Rows of the modifier table point to these.
#pragma once

#include <string>

#include "compiler/ir/instruction.h"
#include "compiler/syntax/cursor.h"

namespace aco {

struct Notation {
  /// Appends a space and the modifier, or nothing if the instruction has none.
  void (*print)(std::string& text, const Instruction& instruction, const Target& target);
  /// False, with the cursor unmoved, if the next word is not this modifier.
  bool (*parse)(Cursor& cursor, Instruction& instruction, const Target& target);
  /// The words that it may start with, for suggestions.
  Words words;
};

namespace notation {

// lane_notations.cpp
extern const Notation dpp_control;
extern const Notation sdwa_selections;

// immediate_notations.cpp
extern const Notation immediate;
extern const Notation returning_message;

// field_notations.cpp
extern const Notation output_modifier;
extern const Notation channel_mask;
extern const Notation export_mask;
extern const Notation export_destination;
extern const Notation attribute;
extern const Notation reduce_op;

/// The `dmask` of an image instruction that shows none.
uint8_t implied_channel_mask(const Instruction& instruction);

}  // namespace notation
}  // namespace aco
