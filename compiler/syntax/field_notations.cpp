// Masks, export targets, attributes and other small fields with spellings of their own.
#include <algorithm>

#include "compiler/ir/names.h"
#include "compiler/support/spelling.h"
#include "compiler/syntax/export_targets.h"
#include "compiler/syntax/notation.h"

namespace aco::notation {
namespace {

constexpr std::string_view channels = "xyzw";

// ---- *2 ----

constexpr std::string_view multipliers[] = {"", "*2", "*4", "*0.5"};

void print_output_modifier(std::string& text, const Instruction& instruction, const Target& /*target*/) {
  const OutputModifier omod = instruction.valu().omod;
  if (omod != OutputModifier::None) text.append(" ").append(multipliers[static_cast<unsigned>(omod)]);
}

bool parse_output_modifier(Cursor& cursor, Instruction& instruction, const Target& /*target*/) {
  if (cursor.peek() != '*') return false;
  for (unsigned code = 1; code < std::size(multipliers); ++code) {
    if (!cursor.accept_word(multipliers[code])) continue;
    instruction.valu().omod = static_cast<OutputModifier>(code);
    return true;
  }
  cursor.fail_expecting("'*2', '*4' or '*0.5'");
  return true;
}

// ---- dmask:xz ----

constexpr std::string_view channel_mask_words[] = {"dmask"};

/// One bit for each channel that the result has room for.
unsigned mask_of_result(const Instruction& instruction, unsigned status_bytes) {
  if (instruction.definitions().empty()) return 0xf;
  const unsigned bytes = std::max(instruction.definition().bytes(), status_bytes) - status_bytes;
  return low_bits(std::min(bytes / (instruction.memory().has(MemoryFlag::D16) ? 2 : 4), 5U));
}

void print_channel_mask(std::string& text, const Instruction& instruction, const Target& /*target*/) {
  const uint8_t mask = instruction.memory().dmask;
  if (mask == mask_of_result(instruction, 0) && mask == implied_channel_mask(instruction)) return;
  text += " dmask:";
  for (unsigned channel = 0; channel < 4; ++channel)
    if (mask >> channel & 1) text += channels[channel];
}

bool parse_channel_mask(Cursor& cursor, Instruction& instruction, const Target& /*target*/) {
  if (!cursor.accept("dmask:")) return false;
  uint8_t mask = 0;
  for (unsigned channel = 0; channel < 4; ++channel)
    if (cursor.accept(channels[channel])) mask |= 1 << channel;
  if (is_word_character(cursor.peek())) cursor.fail("a dmask is some of the letters 'xyzw', in that order");
  instruction.memory().dmask = mask;
  return true;
}

// ---- en:rg** ----

constexpr std::string_view export_mask_words[] = {"en"};
constexpr std::string_view colours = "rgba";

void print_export_mask(std::string& text, const Instruction& instruction, const Target& /*target*/) {
  const uint8_t mask = instruction.exported().enabled;
  if (mask == 0xf) return;
  text += " en:";
  for (unsigned channel = 0; channel < 4; ++channel)
    text += mask >> channel & 1 ? colours[channel] : '*';
}

bool parse_export_mask(Cursor& cursor, Instruction& instruction, const Target& /*target*/) {
  if (!cursor.accept("en:")) return false;
  uint8_t mask = 0;
  for (unsigned channel = 0; channel < 4; ++channel) {
    if (cursor.accept(colours[channel]))
      mask |= 1 << channel;
    else if (!cursor.accept('*'))
      cursor.fail("an export's mask is 'rgba' with '*' for each channel that is off");
  }
  instruction.exported().enabled = mask;
  return true;
}

// ---- mrt0 ----

constexpr std::string_view export_words[] = {"mrt0", "mrtz", "null", "pos0", "prim", "dual_src_blend0", "param0"};

void print_export_destination(std::string& text, const Instruction& instruction, const Target& /*target*/) {
  const unsigned destination = instruction.exported().target;
  // Mesa prints nothing for a primitive export, so `prim` is only read.
  if (destination == export_target::primitive) return;
  if (const std::string name = export_target_name(destination); !name.empty()) text.append(" ").append(name);
}

bool parse_export_destination(Cursor& cursor, Instruction& instruction, const Target& /*target*/) {
  for (const ExportFamily& family : export_families) {
    const bool found = family.count ? is_digit(cursor.peek(family.name.size())) && cursor.accept(family.name)
                                    : cursor.accept_word(family.name);
    if (!found) continue;
    const int64_t index = family.count ? cursor.number(0, family.count - 1, family.name) : 0;
    instruction.exported().target = static_cast<uint8_t>(family.first + index);
    return true;
  }
  return false;
}

// ---- attr0.x ----

constexpr std::string_view attribute_words[] = {"attr0"};

void print_attribute(std::string& text, const Instruction& instruction, const Target& /*target*/) {
  const AttributeFields& fields = instruction.attribute();
  if (instruction.is(Opcode::lds_direct_load) && !fields.attribute && !fields.channel) return;
  text += " attr";
  append_number(text, fields.attribute);
  text += '.';
  text += channels[fields.channel % 4];
}

bool parse_attribute(Cursor& cursor, Instruction& instruction, const Target& /*target*/) {
  if (!cursor.accept("attr")) return false;
  instruction.attribute().attribute = static_cast<uint8_t>(cursor.number(0, 63, "an attribute"));
  cursor.expect(".");
  constexpr std::string_view letters[] = {"x", "y", "z", "w"};
  instruction.attribute().channel = static_cast<uint8_t>(cursor.one_of(letters, "channel"));
  return true;
}

// ---- op:fadd32 ----

constexpr std::string_view reduce_op_words[] = {"op"};
constexpr std::string_view reduce_ops[] = {"iadd", "imul", "fadd", "fmul", "imin", "imax", "umin",
                                           "umax", "fmin", "fmax", "iand", "ior",  "ixor"};

void print_reduce_op(std::string& text, const Instruction& instruction, const Target& /*target*/) {
  text.append(" op:").append(reduce_ops[static_cast<unsigned>(instruction.reduction().op)]);
  append_number(text, instruction.reduction().bits);
}

bool parse_reduce_op(Cursor& cursor, Instruction& instruction, const Target& /*target*/) {
  if (!cursor.accept("op:")) return false;
  const std::string_view found = cursor.peek_word();
  NearestName nearest(found);
  for (unsigned op = 0; op < std::size(reduce_ops); ++op) {
    for (unsigned bits = reduce_ops[op].starts_with('f') ? 16 : 8; bits <= 64; bits *= 2) {
      const std::string name = std::string(reduce_ops[op]) + std::to_string(bits);
      if (cursor.accept_word(name)) {
        instruction.reduction().op = static_cast<ReduceOp>(op);
        instruction.reduction().bits = static_cast<uint8_t>(bits);
        return true;
      }
      nearest.consider(name);
    }
  }
  cursor.fail("unknown reduction '{}'{}", found, nearest.suggestion());
  return true;
}

}  // namespace

uint8_t implied_channel_mask(const Instruction& instruction) {
  const bool has_status = instruction.memory().flags.has_any({MemoryFlag::Tfe, MemoryFlag::Lwe});
  return mask_of_result(instruction, has_status ? 4 : 0) & 0xf;
}

constexpr Notation output_modifier{print_output_modifier, parse_output_modifier, {}};
constexpr Notation channel_mask{print_channel_mask, parse_channel_mask, channel_mask_words};
constexpr Notation export_mask{print_export_mask, parse_export_mask, export_mask_words};
constexpr Notation export_destination{print_export_destination, parse_export_destination, export_words};
constexpr Notation attribute{print_attribute, parse_attribute, attribute_words};
constexpr Notation reduce_op{print_reduce_op, parse_reduce_op, reduce_op_words};

}  // namespace aco::notation
