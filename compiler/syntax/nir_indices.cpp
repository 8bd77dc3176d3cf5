#include "compiler/syntax/nir_indices.h"

#include <algorithm>

#include "compiler/ir/names.h"
#include "compiler/nir/formats.h"
#include "compiler/nir/sources.h"
#include "compiler/support/spelling.h"
#include "compiler/syntax/nir_keywords.h"
#include "compiler/syntax/nir_locations.h"

namespace aco::nir {
namespace {

enum class Notation : uint8_t { Number, Word, Set, Mask, Type, Operation, Format, Io, Lanes, Feedback };

/// A member of an enumeration.
struct Member {
  template <typename Enum>
  constexpr Member(std::string_view name, Enum value) : name(name), value(static_cast<unsigned>(value)) {}

  std::string_view name;
  unsigned value;
};

// clang-format off
constexpr Member booleans[] = {{"false", false}, {"true", true}};
constexpr Member accesses[] = {
    {"coherent", Access::Coherent}, {"volatile", Access::Volatile}, {"restrict", Access::Restrict},
    {"readonly", Access::ReadOnly}, {"writeonly", Access::WriteOnly}, {"non-uniform", Access::NonUniform},
    {"reorderable", Access::Reorderable}, {"speculatable", Access::Speculatable}, {"non-temporal", Access::NonTemporal},
    {"include-helpers", Access::IncludeHelpers}, {"is-swizzled-amd", Access::Swizzled},
    {"uses-format-amd", Access::UsesFormat}, {"fmask-lowered-amd", Access::FmaskLowered},
    {"cp-ge-coherent-amd", Access::CpGeCoherent}, {"in-bounds-agx", Access::InBounds},
    {"keep-scalar", Access::KeepScalar}, {"smem-amd", Access::Smem},
};
constexpr Member modes[] = {
    {"system", Mode::System}, {"uniform", Mode::Uniform}, {"shader_in", Mode::ShaderIn},
    {"shader_out", Mode::ShaderOut}, {"image", Mode::Image}, {"shader_call_data", Mode::CallData},
    {"ray_hit_attrib", Mode::HitAttribute}, {"ubo", Mode::Ubo}, {"push_const", Mode::PushConstant},
    {"ssbo", Mode::Ssbo}, {"constant", Mode::Constant}, {"task_payload", Mode::TaskPayload},
    {"shader_temp", Mode::ShaderTemp}, {"function_temp", Mode::FunctionTemp}, {"shared", Mode::Shared},
    {"global", Mode::Global},
};
constexpr Member orderings[] = {
    {"ACQ", Ordering::Acquire}, {"REL", Ordering::Release}, {"AVAILABLE", Ordering::MakeAvailable},
    {"VISIBLE", Ordering::MakeVisible},
};
constexpr Member scopes[] = {
    {"NONE", MemoryScope::None}, {"INVOCATION", MemoryScope::Invocation}, {"SUBGROUP", MemoryScope::Subgroup},
    {"SHADER_CALL", MemoryScope::ShaderCall}, {"WORKGROUP", MemoryScope::Workgroup},
    {"QUEUE_FAMILY", MemoryScope::QueueFamily}, {"DEVICE", MemoryScope::Device},
};
constexpr Member atomics[] = {
    {"iadd", AtomicOp::IAdd}, {"imin", AtomicOp::IMin}, {"umin", AtomicOp::UMin}, {"imax", AtomicOp::IMax},
    {"umax", AtomicOp::UMax}, {"iand", AtomicOp::IAnd}, {"ior", AtomicOp::IOr}, {"ixor", AtomicOp::IXor},
    {"xchg", AtomicOp::Exchange}, {"cmpxchg", AtomicOp::CompareExchange}, {"fadd", AtomicOp::FAdd},
    {"fmin", AtomicOp::FMin}, {"fmax", AtomicOp::FMax}, {"fcmpxchg", AtomicOp::FCompareExchange},
    {"inc_wrap", AtomicOp::IncrementWrap}, {"dec_wrap", AtomicOp::DecrementWrap}, {"ordered_add", AtomicOp::OrderedAdd},
};
constexpr Member dimensions[] = {
    {"1D", SamplerDim::D1}, {"2D", SamplerDim::D2}, {"3D", SamplerDim::D3}, {"Cube", SamplerDim::Cube},
    {"Rect", SamplerDim::Rect}, {"Buf", SamplerDim::Buffer}, {"2D-MSAA", SamplerDim::Multisample},
    {"Subpass", SamplerDim::Subpass}, {"Subpass-MSAA", SamplerDim::SubpassMultisample},
};
constexpr Member interpolations[] = {
    {"INTERP_MODE_NONE", Interpolation::None}, {"INTERP_MODE_SMOOTH", Interpolation::Smooth},
    {"INTERP_MODE_FLAT", Interpolation::Flat}, {"INTERP_MODE_NOPERSPECTIVE", Interpolation::NoPerspective},
    {"INTERP_MODE_EXPLICIT", Interpolation::Explicit},
    {"none", Interpolation::None}, {"smooth", Interpolation::Smooth}, {"flat", Interpolation::Flat},
    {"noperspective", Interpolation::NoPerspective}, {"explicit", Interpolation::Explicit},
};
constexpr Member descriptors[] = {
    {"UBO", DescriptorType::Ubo}, {"SSBO", DescriptorType::Ssbo}, {"texture", DescriptorType::Texture},
    {"sampler", DescriptorType::Sampler}, {"image", DescriptorType::Image},
    {"texel-buffer", DescriptorType::TexelBuffer},
};
constexpr Member matrices[] = {{"A", 0}, {"B", 1}, {"C", 2}, {"Result", 3}};
// clang-format on
constexpr std::string_view base_types[] = {"invalid", "int", "uint", "float", "bool"};

struct Row {
  Index index;
  std::string_view name;
  Notation notation = Notation::Number;
  /// Of a word or a set, in the order in which they are printed.
  std::span<const Member> members = {};
  std::string_view empty_set = {};
};

#define INDEX(name) Index::name, #name

/// In the order of `Index`.
constexpr Row rows[] = {
    {INDEX(access), Notation::Set, accesses, "none"},
    {INDEX(align_mul)},
    {INDEX(align_offset)},
    {INDEX(arg_upper_bound_u32_amd)},
    {INDEX(atomic_op), Notation::Word, atomics},
    {INDEX(backend_flags)},
    {INDEX(base)},
    {INDEX(binding)},
    {INDEX(bit_size)},
    {INDEX(cluster_size)},
    {Index::cmat_signed_mask, "cmat_signed", Notation::Set, matrices, "0"},
    {INDEX(component)},
    {INDEX(control)},
    {INDEX(desc_set)},
    {INDEX(desc_type), Notation::Word, descriptors},
    {INDEX(dest_type), Notation::Type},
    {INDEX(execution_scope), Notation::Word, scopes},
    {INDEX(fetch_inactive)},
    {INDEX(flags)},
    {INDEX(format), Notation::Format},
    {INDEX(image_array), Notation::Word, booleans},
    {INDEX(image_dim), Notation::Word, dimensions},
    {INDEX(implicit_lod)},
    {INDEX(interp_mode), Notation::Word, interpolations},
    {Index::io_semantics, "io location", Notation::Io},
    {INDEX(is_shadow)},
    {INDEX(is_sparse)},
    {INDEX(mem_modes), Notation::Set, modes, "0"},
    {INDEX(mem_semantics), Notation::Set, orderings, "NONE"},
    {INDEX(memory_scope), Notation::Word, scopes},
    {INDEX(num_components)},
    {INDEX(offset0)},
    {INDEX(offset1)},
    {INDEX(range)},
    {INDEX(range_base)},
    {INDEX(reduction_op), Notation::Operation},
    {INDEX(sampler_index)},
    {INDEX(saturate)},
    {INDEX(src_type), Notation::Type},
    {INDEX(st64)},
    {INDEX(stream_id)},
    {INDEX(stride)},
    {INDEX(swizzle_mask), Notation::Lanes},
    {INDEX(texture_index)},
    {INDEX(ucp_id)},
    {INDEX(wrmask), Notation::Mask},
    {INDEX(xfb), Notation::Feedback},
    {INDEX(xfb2), Notation::Feedback},
};

constexpr bool has_each_index_in_order() {
  for (size_t row = 0; row < std::size(rows); ++row)
    if (rows[row].index != static_cast<Index>(row)) return false;
  return std::end(rows)[-1].index == Index::xfb2;
}
static_assert(has_each_index_in_order(), "each Index needs a row here");

const Row& row_of(Index index) { return rows[static_cast<unsigned>(index)]; }

// ---- Words and sets ----

void append_word(std::string& text, const Row& row, uint32_t value) {
  const auto found = std::ranges::find(row.members, value, &Member::value);
  text += found == row.members.end() ? "?" : found->name;
}

void append_set(std::string& text, const Row& row, uint32_t bits) {
  if (!bits) text += row.empty_set;
  for (const Member& member : row.members) {
    if (!(bits >> member.value & 1)) continue;
    bits ^= 1U << member.value;
    text.append(member.name).append(bits ? "|" : "");
  }
}

/// A word that may hold hyphens.
std::string_view peek_name(const Cursor& cursor) {
  size_t length = 0;
  while (is_word_character(cursor.peek(length)) || cursor.peek(length) == '-')
    ++length;
  return cursor.rest().substr(0, length);
}

std::optional<unsigned> accept_member(Cursor& cursor, std::span<const Member> members) {
  const std::string_view name = peek_name(cursor);
  for (const Member& member : members) {
    if (member.name.size() != name.size() || (member.name != name && !equal_ignoring_case(member.name, name))) continue;
    cursor.advance(name.size());
    return member.value;
  }
  return std::nullopt;
}

template <typename Candidates>
void fail_with_nearest(Cursor& cursor, const Row& row, const Candidates& candidates) {
  const std::string_view name = peek_name(cursor);
  if (name.empty()) return cursor.fail_expecting(fmt::format("a value for {}", row.name));
  NearestName nearest(name);
  for (const auto& candidate : candidates)
    nearest.consider(candidate.name);
  cursor.fail("unknown {} '{}'{}", row.name, name, nearest.suggestion());
}

uint32_t read_word(Cursor& cursor, const Row& row) {
  const std::optional<unsigned> value = accept_member(cursor, row.members);
  if (!value) fail_with_nearest(cursor, row, row.members);
  return value.value_or(0);
}

uint32_t read_set(Cursor& cursor, const Row& row) {
  uint32_t bits = 0;
  do {
    if (!cursor.accept_word(row.empty_set) && !cursor.accept_word("none")) bits |= 1U << read_word(cursor, row);
  } while (cursor.accept('|'));
  return bits;
}

/// The position of a row in a table of operations or formats.
template <typename Table, typename Position>
uint32_t read_row(Cursor& cursor, const Row& row, const Table& table,
                  std::optional<Position> (*find)(std::string_view)) {
  const std::optional<Position> found = find(cursor.peek_word());
  if (found)
    cursor.word();
  else
    fail_with_nearest(cursor, row, table);
  return static_cast<uint32_t>(found.value_or(Position{}));
}

// ---- Numbers and masks ----

uint32_t read_number(Cursor& cursor, const Row& row) {
  if (!is_digit(cursor.peek()))
    if (const std::optional<unsigned> truth = accept_member(cursor, booleans)) return *truth;
  return static_cast<uint32_t>(cursor.number(INT32_MIN, UINT32_MAX, row.name));
}

void append_mask(std::string& text, uint32_t mask, unsigned components) {
  const std::string_view letters = keywords::component_letters(mask > 0xf ? max_components : components);
  for (size_t component = 0; component < letters.size(); ++component)
    if (mask >> component & 1) text += letters[component];
}

uint32_t read_mask(Cursor& cursor) {
  if (is_digit(cursor.peek())) return cursor.number(0, UINT16_MAX, "the mask");
  const Location place = cursor.location();
  const std::string_view word = cursor.word();
  const std::string_view letters = keywords::component_letters(word < "w" ? max_components : 4);
  uint32_t mask = 0;
  for (const char letter : word) {
    if (const size_t component = letters.find(letter); component != std::string_view::npos)
      mask |= 1U << component;
    else
      cursor.fail_at(place, "a mask has the letters xyzw or a to p, unlike '{}'", word);
  }
  return mask;
}

// ---- The lanes that a swizzle reads ----

/// In a quad, a digit for each lane. Else a formula with three masks of five bits.
void append_lanes(std::string& text, Op op, uint32_t mask) {
  if (op == Op::quad_swizzle_amd)
    text += fmt::format("{}{}{}{}", mask & 3, mask >> 2 & 3, mask >> 4 & 3, mask >> 6 & 3);
  else
    text += fmt::format("((id & {}) | {}) ^ {}", mask & 31, mask >> 5 & 31, mask >> 10 & 31);
}

uint32_t read_lanes(Cursor& cursor, Op op) {
  const bool is_quad = op == Op::quad_swizzle_amd;
  if (cursor.rest().starts_with("0x") || (!is_quad && is_digit(cursor.peek())))
    return cursor.number(0, is_quad ? 0xff : 0x7fff, "the mask");
  uint32_t mask = 0;
  if (is_quad) {
    const std::string_view digits = cursor.peek_word();
    if (digits.size() != 4 || digits.find_first_not_of("0123") != std::string_view::npos)
      cursor.fail_expecting("four lanes from 0 to 3, such as 1032");
    for (unsigned shift = 0; const char digit : cursor.word())
      mask |= (digit - '0') << 2 * shift++;
    return mask;
  }
  constexpr std::string_view before_each[] = {"((id & ", ") | ", ") ^ "};
  for (unsigned part = 0; part < std::size(before_each); ++part) {
    cursor.expect(before_each[part]);
    mask |= cursor.number(0, 31, "a mask of lanes") << 5 * part;
  }
  return mask;
}

// ---- Transform feedback ----

/// What is captured from one component on. `xfb` has one for x and one for y, `xfb2` for z and w.
struct Capture {
  uint16_t count : 4;
  uint16_t buffer : 4;
  uint16_t dword : 8;
};

unsigned first_captured(Index index) { return index == Index::xfb ? 0 : 2; }

/// "(components=0..1 buffer=0 offset=16)"
void append_feedback(std::string& text, Index index, uint32_t word) {
  text += '(';
  for (unsigned half = 0; half < 2; ++half) {
    const auto capture = from_word<Capture>(word >> 16 * half);
    if (!capture.count) continue;
    const unsigned first = first_captured(index) + half;
    if (text.back() != '(') text += ", ";
    text += capture.count == 1 ? fmt::format("component={}", first)
                               : fmt::format("components={}..{}", first, first + capture.count - 1);
    text += fmt::format(" buffer={} offset={}", unsigned{capture.buffer}, 4 * capture.dword);
  }
  text += ')';
}

uint32_t read_feedback(Cursor& cursor, Index index) {
  const unsigned lowest = first_captured(index);
  uint32_t word = 0;
  cursor.expect("(");
  while (!cursor.failed() && !cursor.accept(')')) {
    if (!cursor.accept("components=")) cursor.expect("component=");
    const int64_t first = cursor.number(lowest, lowest + 1, "the first component");
    Capture capture{};
    capture.count = cursor.accept("..") ? cursor.number(first, 3, "the last component") - first + 1 : 1;
    cursor.expect(" buffer=");
    capture.buffer = cursor.number(0, 3, "the buffer");
    cursor.expect(" offset=");
    const Location place = cursor.location();
    const int64_t offset = cursor.number(0, 1020, "the offset");
    if (offset % 4) cursor.fail_at(place, "the offset must be a multiple of 4");
    capture.dword = offset / 4;
    word |= to_word(capture) << 16 * (first - lowest);
    cursor.accept_comma();
  }
  return word;
}

uint32_t read_value(Cursor& cursor, const Row& row, Op op, SoftwareStage stage) {
  switch (row.notation) {
  case Notation::Number: return read_number(cursor, row);
  case Notation::Word: return read_word(cursor, row);
  case Notation::Set: return read_set(cursor, row);
  case Notation::Mask: return read_mask(cursor);
  case Notation::Type: return to_word(read_scalar_type(cursor));
  case Notation::Operation: return read_row(cursor, row, std::span(op_table, op_count), find_op);
  case Notation::Format: return read_row(cursor, row, formats(), find_format);
  case Notation::Io: return to_word(read_io_semantics(cursor, op, stage));
  case Notation::Lanes: return read_lanes(cursor, op);
  case Notation::Feedback: return read_feedback(cursor, row.index);
  }
  return 0;
}

/// The `base` of a resume address is the number of the call, and Mesa names it so.
std::string_view name_in(const Instruction& instruction, Index index) {
  return instruction.is(Op::load_resume_shader_address_amd) ? "call_idx" : name_of(index);
}

void fail_for_unknown_index(Cursor& cursor, const OpInfo& info) {
  const std::string_view word = cursor.peek_word();
  if (word.empty()) return cursor.fail_expecting("the name of an index");
  NearestName nearest(word);
  std::string list;
  for (const Index index : info.indices()) {
    nearest.consider(name_of(index));
    list.append(list.empty() ? "; it has " : ", ").append(name_of(index));
  }
  cursor.fail("{} has no index '{}'{}", info.name, word, nearest.suggestion().empty() ? list : nearest.suggestion());
}

}  // namespace

std::string_view name_of(Index index) { return row_of(index).name; }

void append_index(std::string& text, const Instruction& instruction, Index index, SoftwareStage stage) {
  text += name_in(instruction, index);
  if (row_of(index).notation != Notation::Feedback) text += '=';
  append_index_value(text, instruction, index, stage);
}

void append_index_value(std::string& text, const Instruction& instruction, Index index, SoftwareStage stage) {
  const Row& row = row_of(index);
  const uint32_t word = instruction.get(index);
  switch (row.notation) {
  case Notation::Number: return append_number(text, static_cast<int32_t>(word));
  case Notation::Word: return append_word(text, row, word);
  case Notation::Set: return append_set(text, row, word);
  case Notation::Mask: return append_mask(text, word, masked_source(instruction).components);
  case Notation::Type: {
    const auto type = from_word<ScalarType>(word);
    text += base_types[static_cast<unsigned>(type.base)];
    if (type.bits) append_number(text, type.bits);
    return;
  }
  case Notation::Operation: text += info_of(from_word<Op>(word)).name; return;
  case Notation::Format: text += formats()[word].name; return;
  case Notation::Io: return append_io_semantics(text, from_word<IoSemantics>(word), instruction.op, stage);
  case Notation::Lanes: return append_lanes(text, instruction.op, word);
  case Notation::Feedback: return append_feedback(text, index, word);
  }
}

std::optional<Index> read_index(Cursor& cursor, Instruction& instruction, SoftwareStage stage) {
  const std::span<const Index> indices = instruction.info().indices();
  for (size_t place = 0; place < indices.size(); ++place) {
    const Row& row = row_of(indices[place]);
    const std::string_view alias = row.notation == Notation::Io ? "location" : name_in(instruction, row.index);
    if (!cursor.accept_word(row.name) && !cursor.accept_word(alias)) continue;
    if (row.notation != Notation::Feedback && !cursor.accept('=')) cursor.fail_expecting("'='");
    instruction.data[place] = read_value(cursor, row, instruction.op, stage);
    return row.index;
  }
  fail_for_unknown_index(cursor, instruction.info());
  return std::nullopt;
}

ScalarType read_scalar_type(Cursor& cursor) {
  constexpr Member sizes[] = {{"32", 32}, {"16", 16}, {"64", 64}, {"8", 8}, {"1", 1}, {"", 0}};
  for (unsigned base = 0; base < std::size(base_types); ++base) {
    Cursor rest = cursor;
    if (!rest.accept(base_types[base])) continue;
    if (const std::optional<unsigned> bits = accept_member(rest, sizes)) {
      cursor = rest;
      return {static_cast<BaseType>(base), static_cast<uint8_t>(*bits)};
    }
  }
  cursor.fail_expecting("a type, such as float32 or uint16");
  return {};
}

std::optional<SamplerDim> accept_dimension(Cursor& cursor) {
  const std::optional<unsigned> dimension = accept_member(cursor, dimensions);
  return dimension ? std::optional(static_cast<SamplerDim>(*dimension)) : std::nullopt;
}

}  // namespace aco::nir
