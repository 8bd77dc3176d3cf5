#include "compiler/syntax/nir_locations.h"

#include <algorithm>
#include <charconv>

#include "compiler/ir/names.h"
#include "compiler/support/spelling.h"

namespace aco::nir {
namespace {

using Stages = Flags<SoftwareStage, uint16_t>;

/// One location, or a series whose names differ in a number.
struct Series {
  uint8_t first;
  std::string_view name;
  uint8_t count = 1;
  std::string_view suffix = {};
  /// Some stages give a location a meaning of their own. Any stage may use that name; these print it.
  Stages only_in = {};
};

/// The first series is that of the program's own inputs or outputs.
struct Space {
  std::string_view prefix;
  std::span<const Series> series;
};

using enum SoftwareStage;

constexpr Series attributes[] = {
    {15, "GENERIC", 16}, {0, "POS"},    {1, "NORMAL"},      {2, "COLOR", 2},  {4, "FOG"},
    {5, "COLOR_INDEX"},  {6, "TEX", 8}, {14, "POINT_SIZE"}, {31, "EDGEFLAG"},
};
constexpr Series results[] = {{4, "DATA", 8}, {0, "DEPTH"}, {1, "STENCIL"}, {2, "COLOR"}, {3, "SAMPLE_MASK"}};
// clang-format off
constexpr Series varyings[] = {
    {32, "VAR", 32}, {64, "PATCH", 32}, {96, "VAR", 16, "_16BIT"},
    {24, "FACE", 1, "", Fragment}, {26, "PRIMITIVE_COUNT", 1, "", Mesh}, {27, "PRIMITIVE_INDICES", 1, "", Mesh},
    {28, "CULL_PRIMITIVE", 1, "", Mesh}, {28, "TASK_COUNT", 1, "", Task},
    {0, "POS"}, {1, "COL", 2}, {3, "FOGC"}, {4, "TEX", 8}, {12, "PSIZ"}, {13, "BFC", 2}, {15, "EDGE"},
    {16, "CLIP_VERTEX"}, {17, "CLIP_DIST", 2}, {19, "CULL_DIST", 2}, {21, "PRIMITIVE_ID"}, {22, "LAYER"},
    {23, "VIEWPORT"}, {24, "PRIMITIVE_SHADING_RATE"}, {25, "PNTC"}, {26, "TESS_LEVEL_OUTER"}, {27, "TESS_LEVEL_INNER"},
    {28, "BOUNDING_BOX", 2}, {30, "VIEW_INDEX"}, {31, "VIEWPORT_MASK"},
};
// clang-format on

Space space_of(Op op, SoftwareStage stage) {
  const bool is_output = info_of(op).name.ends_with("output");
  if (stage == Vertex && !is_output) return {"VERT_ATTRIB_", attributes};
  if (stage == Fragment && is_output) return {"FRAG_RESULT_", results};
  return {"VARYING_SLOT_", varyings};
}

struct Qualifier {
  std::string_view name;
  IoSemantics semantics;

  uint32_t bit() const { return to_word(semantics) ^ to_word(IoSemantics{}); }
};

constexpr Qualifier qualifiers[] = {
    {"explicit_strict", {.explicit_strict = 1}},
    {"dualsrc", {.dual_source = 1}},
    {"fbfetch", {.framebuffer_fetch = 1}},
    {"perview", {.per_view = 1}},
    {"mediump", {.medium_precision = 1}},
    {"high_16bits", {.high_16_bits = 1}},
    {"invariant", {.invariant = 1}},
    {"high_dvec2", {.high_dvec2 = 1}},
    {"no_varying", {.no_varying = 1}},
    {"no_sysval_output", {.no_sysval_output = 1}},
};

constexpr std::string_view stream_components[] = {"x", "y", "z", "w"};

void append_member(std::string& text, const Series& series, unsigned number) {
  text += series.name;
  if (series.count > 1) append_number(text, number);
  text += series.suffix;
}

void append_location(std::string& text, unsigned location, Space space, SoftwareStage stage) {
  const auto found = std::ranges::find_if(space.series, [&](const Series& series) {
    return location - series.first < series.count && (series.only_in.empty() || series.only_in.has(stage));
  });
  if (found == space.series.end()) return append_number(text, location);
  append_member(text += space.prefix, *found, location - found->first);
}

std::optional<unsigned> find_in(const Series& series, std::string_view name) {
  if (!name.starts_with(series.name)) return std::nullopt;
  const char* rest = name.begin() + series.name.size();
  unsigned number = 0;
  if (series.count > 1) {
    const auto [end, status] = std::from_chars(rest, name.end(), number);
    if (status != std::errc()) return std::nullopt;
    rest = end;
  }
  if (number >= series.count || std::string_view(rest, name.end()) != series.suffix) return std::nullopt;
  return series.first + number;
}

unsigned read_location(Cursor& cursor, Space space) {
  if (is_digit(cursor.peek())) return cursor.number(0, 127, "the location");
  const Location place = cursor.location();
  const std::string_view word = cursor.peek_word();
  const bool has_prefix = cursor.accept(space.prefix);
  const std::string_view name = cursor.word();
  for (const Series& series : space.series)
    if (const std::optional<unsigned> location = find_in(series, name)) return *location;

  NearestName nearest(word);
  for (const Series& series : space.series) {
    for (unsigned number = 0; number < series.count; ++number) {
      std::string candidate(has_prefix ? space.prefix : "");
      append_member(candidate, series, number);
      nearest.consider(candidate);
    }
  }
  cursor.fail_at(place, "'{}' is not one of the locations {}*{}", word, space.prefix, nearest.suggestion());
  return 0;
}

/// "x=0 y=1)"
unsigned read_streams(Cursor& cursor) {
  unsigned streams = 0;
  while (!cursor.failed() && !cursor.accept(')')) {
    const unsigned component = cursor.one_of(stream_components, "component");
    cursor.expect("=");
    streams |= cursor.number(0, 3, "a stream") << 2 * component;
    cursor.skip_spaces();
  }
  return streams;
}

uint32_t read_qualifier(Cursor& cursor) {
  for (const Qualifier& qualifier : qualifiers)
    if (cursor.accept_word(qualifier.name)) return qualifier.bit();
  NearestName nearest(cursor.peek_word());
  for (const Qualifier& qualifier : qualifiers)
    nearest.consider(qualifier.name);
  cursor.fail("unknown qualifier '{}'{}", cursor.peek_word(), nearest.suggestion());
  return 0;
}

}  // namespace

void append_io_semantics(std::string& text, IoSemantics semantics, Op op, SoftwareStage stage) {
  append_location(text, semantics.location, space_of(op, stage), stage);
  append_number(text += " slots=", semantics.slots);
  for (const Qualifier& qualifier : qualifiers)
    if (to_word(semantics) & qualifier.bit()) text.append(" ").append(qualifier.name);
  if (!semantics.gs_streams) return;
  for (unsigned component = 0; component < 4; ++component) {
    text.append(component ? " " : " gs_streams(").append(stream_components[component]);
    append_number(text += '=', semantics.gs_streams >> 2 * component & 3);
  }
  text += ')';
}

IoSemantics read_io_semantics(Cursor& cursor, Op op, SoftwareStage stage) {
  IoSemantics semantics{.location = read_location(cursor, space_of(op, stage))};
  for (cursor.skip_spaces(); is_letter(cursor.peek()); cursor.skip_spaces()) {
    if (cursor.accept("slots="))
      semantics.slots = cursor.number(0, 63, "the number of slots");
    else if (cursor.accept("gs_streams("))
      semantics.gs_streams = read_streams(cursor);
    else
      semantics = from_word<IoSemantics>(to_word(semantics) | read_qualifier(cursor));
  }
  return semantics;
}

unsigned first_generic_location(Op op, SoftwareStage stage) { return space_of(op, stage).series.front().first; }

}  // namespace aco::nir
