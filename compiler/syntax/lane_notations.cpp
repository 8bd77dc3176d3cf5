// DPP controls and SDWA selections.
#include <algorithm>

#include "compiler/ir/names.h"
#include "compiler/syntax/notation.h"

namespace aco::notation {
namespace {

void require_plain(Cursor& cursor, Location place, const Instruction& instruction) {
  if (instruction.valu().variant != Variant::Plain)
    cursor.fail_at(place, "an instruction has either one DPP control or SDWA selections");
}

// ---- DPP ----

/// Controls from `first` on, written `name:N` for N from `min` to `max`, or just `name` if `max` is 0.
struct ControlFamily {
  std::string_view name;
  uint16_t first;
  uint8_t min;
  uint8_t max;
  uint8_t step = 1;
};

constexpr ControlFamily control_families[] = {
    {"row_shl", dpp::row_shl(1), 1, 15},
    {"row_shr", dpp::row_shr(1), 1, 15},
    {"row_ror", dpp::row_ror(1), 1, 15},
    {"wave_shl", dpp::wave_shl1, 1, 1},
    {"wave_rol", dpp::wave_rol1, 1, 1},
    {"wave_shr", dpp::wave_shr1, 1, 1},
    {"wave_ror", dpp::wave_ror1, 1, 1},
    {"row_mirror", dpp::row_mirror, 0, 0},
    {"row_half_mirror", dpp::row_half_mirror, 0, 0},
    {"row_bcast", dpp::row_bcast15, 15, 31, 16},
    {"row_share", dpp::row_share(0), 0, 15},
    {"row_xmask", dpp::row_xmask(0), 0, 15},
};
constexpr std::string_view dpp_words[] = {"quad_perm",       "dpp8",      "row_shl",   "row_shr",  "row_ror",
                                          "wave_shl",        "wave_rol",  "wave_shr",  "wave_ror", "row_mirror",
                                          "row_half_mirror", "row_bcast", "row_share", "row_xmask"};

/// "[1,0,3,2]": a lane for each of 2^`bits` lanes.
void print_lanes(std::string& text, uint32_t lanes, unsigned bits) {
  for (unsigned lane = 0; lane < 1U << bits; ++lane) {
    text += lane ? ',' : '[';
    text += static_cast<char>('0' + (lanes >> lane * bits & low_bits(bits)));
  }
  text += ']';
}

uint32_t parse_lanes(Cursor& cursor, unsigned bits) {
  const int64_t count = 1 << bits;
  uint32_t lanes = 0;
  for (unsigned lane = 0; lane < count; ++lane) {
    cursor.expect(lane ? "," : "[");
    cursor.skip_spaces();
    lanes |= cursor.number(0, count - 1, "a lane") << lane * bits;
  }
  cursor.expect("]");
  return lanes;
}

void print_dpp16_control(std::string& text, unsigned control) {
  if (control <= 0xff) {
    text += " quad_perm:";
    return print_lanes(text, control, 2);
  }
  for (const ControlFamily& family : control_families) {
    const unsigned amount = family.min + (control - family.first) * family.step;
    if (control < family.first || amount > family.max) continue;
    text.append(" ").append(family.name);
    if (family.max) append_number(text += ':', amount);
    return;
  }
  text += fmt::format(" dpp_ctrl:{:#05x}", control);
}

std::optional<int64_t> parse_dpp16_control(Cursor& cursor) {
  if (cursor.accept("quad_perm:")) return parse_lanes(cursor, 2);
  if (cursor.accept("dpp_ctrl:")) return cursor.number(0, 0x1ff, "dpp_ctrl");
  for (const ControlFamily& family : control_families) {
    if (!cursor.accept_word(family.name)) continue;
    if (!family.max) return family.first;
    cursor.expect(":");
    const Location place = cursor.location();
    const int64_t distance = cursor.number(family.min, family.max, family.name) - family.min;
    if (distance % family.step) cursor.fail_at(place, "{} must be {} or {}", family.name, family.min, family.max);
    return family.first + distance / family.step;
  }
  return std::nullopt;
}

void print_dpp(std::string& text, const Instruction& instruction, const Target& /*target*/) {
  const ValuFields& valu = instruction.valu();
  if (valu.variant == Variant::Dpp16) print_dpp16_control(text, valu.dpp16.control);
  if (valu.variant == Variant::Dpp8) print_lanes(text += " dpp8:", valu.dpp8.lanes, 3);
}

bool parse_dpp(Cursor& cursor, Instruction& instruction, const Target& /*target*/) {
  const Location place = cursor.location();
  if (cursor.accept("dpp8:")) {
    require_plain(cursor, place, instruction);
    instruction.valu().set_dpp8({.lanes = parse_lanes(cursor, 3), .fetch_inactive = false});
    return true;
  }
  const std::optional<int64_t> control = parse_dpp16_control(cursor);
  if (!control) return false;
  require_plain(cursor, place, instruction);
  instruction.valu().set_dpp16({.control = static_cast<uint16_t>(*control), .row_mask = 0xf, .bank_mask = 0xf});
  return true;
}

// ---- SDWA ----
// The text counts a selection's offset from the start of the register, the IR from the start of the value.

constexpr std::string_view sdwa_words[] = {"src0_sel", "src1_sel", "dst_sel", "dst_preserve"};
constexpr unsigned destination_word = 2;
constexpr unsigned preserve_word = 3;

constexpr std::string_view selections[] = {"ubyte0", "ubyte1", "ubyte2", "ubyte3", "uword0", "uword1", "sbyte0",
                                           "sbyte1", "sbyte2", "sbyte3", "sword0", "sword1", "dword"};
constexpr unsigned first_word_selection = 4;
constexpr unsigned first_signed_selection = 6;
constexpr unsigned dword_selection = 12;

template <typename Value>
unsigned first_byte_of(Value value) {
  return value.has_reg() ? value.reg().byte() : 0;
}

void print_selection(std::string& text, std::string_view name, Selection selection, unsigned first_byte) {
  const unsigned offset = (selection.offset + first_byte) % 4;
  const unsigned part = selection.bytes == 1 ? offset : first_word_selection + offset / 2;
  const unsigned index =
      selection.bytes == 4 ? dword_selection : part + (selection.sign_extend ? first_signed_selection : 0);
  text.append(" ").append(name).append(":").append(selections[index]);
}

Selection parse_selection(Cursor& cursor, unsigned first_byte) {
  cursor.expect(":");
  const Location place = cursor.location();
  const unsigned index = cursor.one_of(selections, "selection");
  if (index == dword_selection) return Selection::dword();
  const unsigned part = index % first_signed_selection;
  const unsigned bytes = part < first_word_selection ? 1 : 2;
  const unsigned offset = part % first_word_selection * bytes;
  if (offset < first_byte)
    cursor.fail_at(place, "'{}' lies before the value, which starts at byte {}", selections[index], first_byte);
  return Selection::part(offset - first_byte, bytes, index >= first_signed_selection);
}

bool selects_destination(const Instruction& instruction) {
  return instruction.format() != Format::Vopc && !instruction.definitions().empty();
}

void print_sdwa(std::string& text, const Instruction& instruction, const Target& /*target*/) {
  if (!instruction.valu().is_sdwa()) return;
  const SdwaFields& sdwa = instruction.valu().sdwa;
  if (selects_destination(instruction)) {
    print_selection(text, sdwa_words[destination_word], sdwa.destination, first_byte_of(instruction.definition()));
    if (instruction.definition().bytes() < 4) text.append(" ").append(sdwa_words[preserve_word]);
  }
  for (size_t i = 0; i < std::min<size_t>(2, instruction.operands().size()); ++i)
    print_selection(text, sdwa_words[i], sdwa.sources[i], first_byte_of(instruction.operand(i)));
}

/// A selection that is not written covers its whole value.
void make_sdwa(Instruction& instruction) {
  const auto whole = [](unsigned bytes) { return bytes <= 2 ? Selection::part(0, bytes) : Selection::dword(); };
  SdwaFields sdwa{{Selection::dword(), Selection::dword()}, Selection::dword()};
  for (size_t i = 0; i < std::min<size_t>(2, instruction.operands().size()); ++i)
    if (instruction.operand(i).is_value()) sdwa.sources[i] = whole(instruction.operand(i).bytes());
  if (selects_destination(instruction)) sdwa.destination = whole(instruction.definition().bytes());
  instruction.valu().set_sdwa(sdwa);
}

bool parse_sdwa(Cursor& cursor, Instruction& instruction, const Target& /*target*/) {
  const Location place = cursor.location();
  const std::optional<unsigned> which = cursor.accept_one_of(sdwa_words);
  if (!which) return false;
  if (!instruction.valu().is_sdwa()) {
    require_plain(cursor, place, instruction);
    make_sdwa(instruction);
  }
  SdwaFields& sdwa = instruction.valu().sdwa;
  if (*which < destination_word ? *which >= instruction.operands().size() : !selects_destination(instruction))
    cursor.fail_at(place, "{} has nothing for '{}' to select", instruction.name(), sdwa_words[*which]);
  else if (*which < destination_word)
    sdwa.sources[*which] = parse_selection(cursor, first_byte_of(instruction.operand(*which)));
  else if (*which == destination_word)
    sdwa.destination = parse_selection(cursor, first_byte_of(instruction.definition()));
  else if (instruction.definition().bytes() >= 4)
    cursor.fail_at(place, "only a result of less than a dword preserves the rest of its register");
  return true;
}

}  // namespace

constexpr Notation dpp_control{print_dpp, parse_dpp, dpp_words};
constexpr Notation sdwa_selections{print_sdwa, parse_sdwa, sdwa_words};

}  // namespace aco::notation
