#include "compiler/syntax/modifiers.h"

#include <algorithm>
#include <array>

#include "compiler/ir/names.h"
#include "compiler/support/spelling.h"
#include "compiler/syntax/notation.h"

namespace aco {
namespace {

using enum Format;
using Formats = Flags<Format, uint32_t>;

enum class Style : uint8_t {
  Flag,      // glc
  Number,    // offset:16
  Hex,       // row_mask:0xa
  Word,      // scope:device
  BareWord,  // 2darray
  WordSet,   // storage:buffer,image
  Custom,
};

/// Reads and writes one field of an instruction as a number.
struct Field {
  int64_t (*get)(const Instruction&);
  void (*set)(Instruction&, int64_t);
};

struct Modifier {
  Formats formats;
  Style style;
  std::string_view name;
  Field field;
  /// The value that is not printed.
  int64_t usual = 0;
  int64_t min = 0;
  int64_t max = 0;
  Words words;
  const Notation* notation = nullptr;
  /// Narrows `formats`.
  bool (*condition)(const Instruction&) = nullptr;

  constexpr Modifier only_if(bool (*narrower)(const Instruction&)) const {
    Modifier copy = *this;
    copy.condition = narrower;
    return copy;
  }
  bool applies_to(const Instruction& instruction) const { return !condition || condition(instruction); }
};

constexpr int64_t always_printed = -1;

constexpr Modifier flag(Formats formats, std::string_view name, Field field) {
  return {formats, Style::Flag, name, field};
}
constexpr Modifier number(Formats formats, std::string_view name, Field field, int64_t min, int64_t max,
                          int64_t usual = 0) {
  return {formats, Style::Number, name, field, usual, min, max};
}
constexpr Modifier lane_mask(Formats formats, std::string_view name, Field field) {
  return {formats, Style::Hex, name, field, 0xf, 0, 0xf};
}
constexpr Modifier word(Formats formats, std::string_view name, Field field, Words words, int64_t usual = 0) {
  return {formats, name.empty() ? Style::BareWord : Style::Word, name, field, usual, 0, 0, words};
}
constexpr Modifier word_set(Formats formats, std::string_view name, Field field, Words words) {
  return {formats, Style::WordSet, name, field, 0, 0, 0, words};
}
constexpr Modifier custom(Formats formats, const Notation& notation) {
  return {.formats = formats, .style = Style::Custom, .notation = &notation};
}

// ---- Fields ----

// clang-format off
#define FIELD(path) Field{ \
    [](const Instruction& i) { return static_cast<int64_t>(i.path); }, \
    [](Instruction& i, int64_t value) { i.path = static_cast<decltype(i.path)>(value); }}
#define BIT(path, bit) Field{ \
    [](const Instruction& i) -> int64_t { return i.path >> (bit) & 1; }, \
    [](Instruction& i, int64_t value) { i.path |= value << (bit); }}
#define MEMORY(member) Field{ \
    [](const Instruction& i) -> int64_t { return i.memory().has(MemoryFlag::member); }, \
    [](Instruction& i, int64_t) { i.memory().flags.set(MemoryFlag::member); }}
// clang-format on

MemorySync& sync_of(Instruction& instruction) {
  if (instruction.is_memory()) return instruction.memory().sync;
  return instruction.format() == LdsDir ? instruction.attribute().sync : instruction.barrier().sync;
}

constexpr Field storage{
    [](const Instruction& i) -> int64_t { return i.sync().storage.bits(); },
    [](Instruction& i, int64_t bits) { sync_of(i).storage = Flags<Storage>::from_bits(static_cast<uint8_t>(bits)); }};
constexpr Field semantics{[](const Instruction& i) -> int64_t { return i.sync().semantics.bits(); },
                          [](Instruction& i, int64_t bits) {
                            sync_of(i).semantics = Flags<Semantic>::from_bits(static_cast<uint8_t>(bits));
                          }};
constexpr Field scope{[](const Instruction& i) { return static_cast<int64_t>(i.sync().scope); },
                      [](Instruction& i, int64_t value) { sync_of(i).scope = static_cast<Scope>(value); }};

// ---- Conditions ----

bool is_dpp16(const Instruction& instruction) { return instruction.valu().variant == Variant::Dpp16; }
bool is_dpp8(const Instruction& instruction) { return instruction.valu().variant == Variant::Dpp8; }
bool is_atomic(const Instruction& instruction) { return instruction.has(Trait::Atomic); }
bool is_load(const Instruction& instruction) { return !is_atomic(instruction) && !instruction.definitions().empty(); }
bool is_store(const Instruction& instruction) { return !is_atomic(instruction) && instruction.definitions().empty(); }

// ---- Words ----

constexpr std::string_view storages[] = {"buffer",       "gds",         "image",   "shared",
                                         "task_payload", "vmem_output", "scratch", "vgpr_spill"};
constexpr std::string_view semantic_names[] = {"acquire", "release", "volatile", "private", "reorder", "atomic", "rmw"};
constexpr std::string_view scopes[] = {"invocation", "subgroup", "workgroup", "queuefamily", "device"};
constexpr std::string_view dimensions[] = {"1d", "2d", "3d", "cube", "1darray", "2darray", "2dmsaa", "2darraymsaa"};
constexpr std::string_view cache_scopes[] = {"", "se", "device", "memory"};
constexpr std::string_view load_hints[] = {"",
                                           "non_temporal",
                                           "high_temporal",
                                           "last_use_discard",
                                           "near_non_temporal_far_regular_temporal",
                                           "near_regular_temporal_far_non_temporal",
                                           "near_non_temporal_far_high_temporal",
                                           "reserved"};
constexpr std::string_view store_hints[] = {"",
                                            load_hints[1],
                                            load_hints[2],
                                            "high_temporal_stay_dirty",
                                            load_hints[4],
                                            load_hints[5],
                                            load_hints[6],
                                            "near_non_temporal_far_writeback"};
constexpr std::string_view data_formats[] = {"invalid",     "8",        "16",          "8_8",        "32",      "16_16",
                                             "10_11_11",    "11_11_10", "10_10_10_2",  "2_10_10_10", "8_8_8_8", "32_32",
                                             "16_16_16_16", "32_32_32", "32_32_32_32", "reserved15"};
constexpr std::string_view number_formats[] = {"unorm", "snorm", "uscaled",   "sscaled",
                                               "uint",  "sint",  "snorm_ogl", "float"};

// ---- The table, in the order of printing ----

constexpr Formats extensible{Vop1, Vop2, Vopc, Vop3, Vop3p};
constexpr Formats valu = extensible | Vinterp;
constexpr Formats buffer{Mubuf, Mtbuf};
constexpr Formats flat_like{Flat, Global, Scratch};
constexpr Formats vmem = buffer | flat_like | Mimg;
constexpr Formats cached = vmem | Smem;
constexpr Formats ordered = cached | Formats{Ds, LdsDir, PseudoBarrier};

// clang-format off
constexpr Modifier modifiers[] = {
    custom({Sopp, Sopk}, notation::immediate),
    custom(Sop1, notation::returning_message),

    number(Vinterp, "wait_exp", FIELD(valu().wait_exp), 0, 7, 7),
    custom(valu, notation::output_modifier),
    flag(valu, "clamp", FIELD(valu().clamp)),
    flag(valu.without(Vop3p), "opsel_hi", BIT(valu().opsel, 3)),
    custom(extensible, notation::dpp_control),
    lane_mask(extensible, "row_mask", FIELD(valu().dpp16.row_mask)).only_if(is_dpp16),
    lane_mask(extensible, "bank_mask", FIELD(valu().dpp16.bank_mask)).only_if(is_dpp16),
    number(extensible, "bound_ctrl", FIELD(valu().dpp16.bound_ctrl), 0, 1).only_if(is_dpp16),
    flag(extensible, "fi", FIELD(valu().dpp16.fetch_inactive)).only_if(is_dpp16),
    flag(extensible, "fi", FIELD(valu().dpp8.fetch_inactive)).only_if(is_dpp8),
    number(Vop3, "bound_ctrl", BIT(valu().opsel, 1), 0, 1).only_if(has_lane_flags_in_opsel),
    flag(Vop3, "fi", BIT(valu().opsel, 0)).only_if(has_lane_flags_in_opsel),
    custom({Vop1, Vop2, Vopc}, notation::sdwa_selections),
    flag({Vop1, Vop2, Vopc}, "e64", FIELD(valu().force_vop3)),

    custom({Vintrp, LdsDir}, notation::attribute),
    flag(Vintrp, "high", FIELD(attribute().high)),
    number(LdsDir, "wait_vdst", FIELD(attribute().wait_vdst), 0, 15, 15),
    number(LdsDir, "wait_vsrc", FIELD(attribute().wait_vsrc), 0, 1, 1),

    custom(Export, notation::export_mask),
    flag(Export, "compr", FIELD(exported().compressed)),
    flag(Export, "done", FIELD(exported().done)),
    flag(Export, "vm", FIELD(exported().valid_mask)),
    custom(Export, notation::export_destination),
    flag(Export, "row_en", FIELD(exported().row_enable)),

    number(Ds, "offset0", FIELD(memory().offset), 0, 0xffff),
    number(Ds, "offset1", FIELD(memory().offset1), 0, 0xff),
    flag(Ds, "gds", MEMORY(Gds)),
    word(Mtbuf, "dfmt", FIELD(memory().data_format), data_formats, always_printed),
    word(Mtbuf, "nfmt", FIELD(memory().number_format), number_formats, always_printed),
    number(buffer | flat_like, "offset", FIELD(memory().offset), INT32_MIN, INT32_MAX),
    flag(buffer, "offen", MEMORY(Offen)),
    flag(buffer, "idxen", MEMORY(Idxen)),
    flag(buffer, "addr64", MEMORY(Addr64)),
    custom(Mimg, notation::channel_mask),
    word(Mimg, "", FIELD(memory().dim), dimensions, always_printed),
    flag(Mimg, "unrm", MEMORY(Unrm)),
    flag(cached, "glc", MEMORY(Glc)),
    flag(cached, "slc", MEMORY(Slc)),
    flag(cached, "dlc", MEMORY(Dlc)),
    flag(cached, "atomic_return", BIT(memory().temporal_hint, 0)).only_if(is_atomic),
    flag(cached, "non_temporal", BIT(memory().temporal_hint, 1)).only_if(is_atomic),
    flag(cached, "accum_deferred_scope", BIT(memory().temporal_hint, 2)).only_if(is_atomic),
    word(cached, "", FIELD(memory().temporal_hint), load_hints).only_if(is_load),
    word(cached, "", FIELD(memory().temporal_hint), store_hints).only_if(is_store),
    word(cached, "", FIELD(memory().cache_scope), cache_scopes),
    flag(cached, "swizzled", MEMORY(Swizzled)),
    flag(buffer | Mimg, "tfe", MEMORY(Tfe)),
    flag(Mimg, "da", MEMORY(Da)),
    flag(Mimg, "lwe", MEMORY(Lwe)),
    flag(Mimg, "r128", MEMORY(R128)),
    flag(Mimg, "a16", MEMORY(A16)),
    flag(Mimg, "d16", MEMORY(D16)),
    flag(flat_like | Mubuf, "lds", MEMORY(Lds)),
    flag(flat_like | Smem, "nv", MEMORY(Nv)),
    flag(vmem, "disable_wqm", MEMORY(DisableWqm)),

    word_set(ordered, "storage", storage, storages),
    word_set(ordered, "semantics", semantics, semantic_names),
    word(ordered, "scope", scope, scopes),
    word(PseudoBarrier, "exec_scope", FIELD(barrier().exec_scope), scopes, always_printed),

    custom(PseudoReduction, notation::reduce_op),
    number(PseudoReduction, "cluster_size", FIELD(reduction().cluster_size), 0, 64),
    flag(PseudoBranch, "rarely_taken", FIELD(branch().rarely_taken)),
    flag(PseudoBranch, "never_taken", FIELD(branch().never_taken)),
};
// clang-format on

#undef FIELD
#undef BIT
#undef MEMORY

/// The stretch of the table that holds each format's rows.
constexpr auto stretches = [] {
  std::array<std::span<const Modifier>, static_cast<size_t>(Scratch) + 1> result;
  for (size_t format = 0; format < result.size(); ++format) {
    std::span<const Modifier> rows = modifiers;
    while (!rows.empty() && !rows.front().formats.has(static_cast<Format>(format)))
      rows = rows.subspan(1);
    while (!rows.empty() && !rows.back().formats.has(static_cast<Format>(format)))
      rows = rows.first(rows.size() - 1);
    result[format] = rows;
  }
  return result;
}();

std::span<const Modifier> stretch_of(Format format) { return stretches[static_cast<size_t>(format)]; }

// ---- Its interpreter ----

void print_value(std::string& text, const Modifier& row, int64_t value) {
  text += ' ';
  text += row.name;
  if (row.style != Style::Flag && row.style != Style::BareWord) text += ':';
  switch (row.style) {
  case Style::Number: append_number(text, value); break;
  case Style::Hex: text += fmt::format("{:#x}", value); break;
  case Style::Word:
  case Style::BareWord: text += row.words[value]; break;
  case Style::WordSet:
    for (size_t bit = 0; value; ++bit, value >>= 1) {
      if (value & 1) text.append(row.words[bit]).append(value > 1 ? "," : "");
    }
    break;
  case Style::Flag:
  case Style::Custom: break;
  }
}

std::optional<int64_t> parse_value(Cursor& cursor, const Modifier& row) {
  if (row.style == Style::BareWord) return cursor.accept_one_of(row.words);
  if (!cursor.accept_word(row.name)) return std::nullopt;
  if (row.style == Style::Flag) return 1;
  cursor.expect(":");
  if (row.style == Style::Word) return cursor.one_of(row.words, row.name);
  if (row.style != Style::WordSet) return cursor.number(row.min, row.max, row.name);
  int64_t members = 0;
  do {
    members |= int64_t{1} << cursor.one_of(row.words, row.name);
  } while (cursor.accept(','));
  return members;
}

[[gnu::noinline]] bool parse_one(Cursor& cursor, Instruction& instruction, const Target& target) {
  const Format format = instruction.format();
  const char initial = cursor.peek();
  for (const Modifier& row : stretch_of(format)) {
    if (!row.formats.has(format) || (!row.name.empty() && row.name.front() != initial) || !row.applies_to(instruction))
      continue;
    if (row.notation) {
      if (row.notation->parse(cursor, instruction, target)) return true;
    } else if (const std::optional<int64_t> value = parse_value(cursor, row)) {
      row.field.set(instruction, *value);
      return true;
    }
  }
  return false;
}

Words first_words_of(const Modifier& row) {
  if (row.notation) return row.notation->words;
  return row.style == Style::BareWord ? row.words : Words(&row.name, 1);
}

[[gnu::cold]] void report_unknown(Cursor& cursor, const Instruction& instruction) {
  const std::string_view found = cursor.peek_word();
  if (found.empty()) return cursor.fail_expecting("a modifier or the end of the line");
  NearestName nearest(found);
  bool fits_elsewhere = false;
  for (const Modifier& row : modifiers) {
    const bool fits_format = row.formats.has(instruction.format());
    for (std::string_view name : first_words_of(row)) {
      if (name == found && fits_format && (row.condition == is_dpp16 || row.condition == is_dpp8))
        return cursor.fail("'{}' must follow a DPP control, such as 'row_shr:1'", found);
      if (name == found)
        fits_elsewhere = true;
      else if (fits_format && !name.empty() && row.applies_to(instruction))
        nearest.consider(name);
    }
  }
  if (fits_elsewhere)
    cursor.fail("{} takes no '{}'{}", instruction.name(), found, nearest.suggestion());
  else
    cursor.fail("unknown modifier '{}'{}", found, nearest.suggestion());
}

}  // namespace

bool has_lane_flags_in_opsel(const Instruction& instruction) {
  return instruction.is(Opcode::v_permlane16_b32) || instruction.is(Opcode::v_permlanex16_b32) ||
         instruction.is(Opcode::v_permlane16_var_b32) || instruction.is(Opcode::v_permlanex16_var_b32);
}

void print_modifiers(std::string& text, const Instruction& instruction, const Target& target) {
  for (const Modifier& row : stretch_of(instruction.format())) {
    if (!row.formats.has(instruction.format()) || !row.applies_to(instruction)) continue;
    if (row.notation)
      row.notation->print(text, instruction, target);
    else if (const int64_t value = row.field.get(instruction); value != row.usual)
      print_value(text, row, value);
  }
}

void parse_modifiers(Cursor& cursor, Instruction& instruction, const Target& target) {
  // The implied mask depends on modifiers that come after it.
  constexpr uint8_t unstated_mask = 0xff;
  const bool is_image = instruction.format() == Mimg;
  if (is_image) instruction.memory().dmask = unstated_mask;

  while (!cursor.at_end() && !cursor.at("::"))
    if (!parse_one(cursor, instruction, target)) report_unknown(cursor, instruction);

  if (is_image && instruction.memory().dmask == unstated_mask)
    instruction.memory().dmask = notation::implied_channel_mask(instruction);
}

}  // namespace aco
