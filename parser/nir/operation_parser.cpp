#include "parser/nir/operation_parser.h"

#include <algorithm>

#include "compiler/nir/sources.h"
#include "compiler/support/plural.h"
#include "compiler/support/spelling.h"
#include "compiler/syntax/nir_indices.h"
#include "compiler/syntax/nir_keywords.h"

namespace aco::nir {
namespace {

bool at_end_of_statement(Cursor& cursor) { return cursor.at_end() || cursor.peek() == '}'; }

/// Markers and jumps have rows in the table, but are written as braces and keywords.
bool is_written_by_name(Op op) { return op > Op::jump_continue; }

[[gnu::cold]] void fail_for_unknown(Cursor& cursor, std::string_view name, Location place, std::string_view what) {
  if (name.empty()) cursor.fail_expecting("an operation");
  NearestName nearest(name);
  for (size_t row = 0; row < op_count; ++row)
    if (is_written_by_name(static_cast<Op>(row))) nearest.consider(op_table[row].name);
  cursor.fail_at(place, "unknown {} '{}'{}", what, name, nearest.suggestion());
}

bool is_fixed(uint8_t size) { return size != Slot::shared && size != Slot::any; }

unsigned first_of(unsigned preferred, unsigned fallback) { return preferred ? preferred : fallback; }

/// The size of a constant that is written in a slot.
unsigned bits_in(Slot slot, WrittenSize shared) {
  return is_fixed(slot.bits) ? slot.bits : slot.bits == Slot::shared ? first_of(shared.bits, 32) : 32;
}

}  // namespace

OperationParser::OperationParser(Shader& shader, ShaderScope& scope, const Declarations& declarations,
                                 const Target& target, size_t text_size, Diagnostics& diagnostics)
    : shader_(shader),
      scope_(scope),
      declarations_(declarations),
      target_(target),
      diagnostics_(diagnostics),
      builder_(shader),
      values_(shader, declarations, text_size / 8),
      reader_(values_, diagnostics) {}

Instruction* OperationParser::parse(Cursor& cursor) {
  builder_.set_line(cursor.location().line);
  size_ = accept_size(cursor);
  const Location label_place = cursor.location();
  std::string_view label;
  if (size_.bits || cursor.peek() == '%') {
    label = read_label(cursor);
    cursor.skip_spaces();
    if (!cursor.accept('=')) cursor.fail_expecting("'='");
    cursor.skip_spaces();
  }
  Instruction* instruction = parse_operation(cursor, !label.empty());
  if (!at_end_of_statement(cursor)) cursor.expect_end();
  if (cursor.failed()) instruction = nullptr;
  if (instruction) builder_.append(*instruction);
  if (!label.empty()) values_.define(label, instruction, label_place, diagnostics_);
  return instruction;
}

Instruction* OperationParser::parse_condition(Cursor& cursor) {
  builder_.set_line(cursor.location().line);
  WrittenSource written = reader_.read(cursor);
  if (cursor.failed() || !reader_.resolve(written)) return nullptr;
  return &reader_.make_whole(written, BaseType::Bool, 1, builder_);
}

void OperationParser::parse_parameter(Cursor& cursor, uint32_t position) {
  const WrittenSize size = accept_size(cursor);
  place_ = cursor.location();
  const std::string_view label = read_label(cursor);
  if (cursor.failed()) return;
  Instruction& load = create(Op::load_param, 0, size.bits ? size : WrittenSize{32, 1}).set(Index::base, position);
  values_.define(label, &builder_.append(load), place_, diagnostics_);
}

Instruction* OperationParser::parse_operation(Cursor& cursor, bool has_label) {
  std::optional<ScalarType> type;
  if (cursor.accept('(')) {
    type = read_scalar_type(cursor);
    cursor.expect(")");
    cursor.skip_spaces();
  }
  const std::optional<Op> op = read_op(cursor);
  if (!op) return nullptr;
  const OpInfo& info = info_of(*op);
  if (has_label && !info.has_result) cursor.fail_at(place_, "{} has no result", info.name);
  if (type && info.family != Family::Texture) cursor.fail_at(place_, "only a texture operation has a type before it");
  sources_.clear();
  if (info.family == Family::Alu) return parse_alu(cursor, *op);
  cursor.skip_spaces();
  if (op == Op::call) return parse_call(cursor);
  if (info.is_intrinsic()) return parse_intrinsic(cursor, *op);
  if (info.family == Family::Texture) return parse_texture(cursor, *op, type);
  if (op == Op::load_const) return parse_constant(cursor);
  if (op == Op::phi) return parse_phi(cursor);
  return &create(Op::undefined, 0, size_.bits ? size_ : WrittenSize{32, 1});
}

std::optional<Op> OperationParser::read_op(Cursor& cursor) {
  const bool has_at_sign = cursor.accept('@');
  place_ = cursor.location();
  const std::string_view name = cursor.word();
  const std::optional<Op> op = find_op(name);
  if (op && is_written_by_name(*op)) {
    if (has_at_sign && !info_of(*op).is_intrinsic())
      cursor.fail_at(place_, "{} is no intrinsic, so it has no '@'", name);
    return op;
  }
  fail_for_unknown(cursor, name, place_, has_at_sign ? "intrinsic" : "operation");
  return std::nullopt;
}

Instruction& OperationParser::create(Op op, size_t sources, WrittenSize size) {
  Instruction& instruction = shader_.create(op, sources, size.bits, size.components);
  instruction.line = place_.line;
  return instruction;
}

// ---- Sources and sizes ----

void OperationParser::read_sources(Cursor& cursor) {
  do {
    sources_.push_back(reader_.read(cursor));
  } while (cursor.accept_comma());
}

void OperationParser::read_enclosed_sources(Cursor& cursor) {
  if (!cursor.accept('(')) cursor.fail_expecting("the sources, in parentheses");
  cursor.skip_spaces();
  if (cursor.peek() != ')') read_sources(cursor);
  if (!cursor.accept(')')) cursor.fail_expecting("',' or ')'");
  cursor.skip_spaces();
}

/// Whether there are as many as the operation takes, and all are defined.
bool OperationParser::check_sources(Cursor& cursor, Op op) {
  const OpInfo& info = info_of(op);
  const size_t wanted = info.has(Property::Gathers) ? info.result.components : info.source_count;
  if (sources_.size() != wanted && info.family != Family::Texture && op != Op::call)
    cursor.fail_at(place_, "{} takes {}, not {}", info.name, counted(wanted, "source"), sources_.size());
  return !cursor.failed() && std::ranges::all_of(sources_, [&](WrittenSource& each) { return reader_.resolve(each); });
}

/// What the result and the sources show of the size that the table leaves to them. 0 where they show nothing.
WrittenSize OperationParser::shared_size(const OpInfo& info) const {
  WrittenSize size;
  if (info.result.bits == Slot::shared) size.bits = size_.bits;
  if (info.result.components == Slot::shared) size.components = size_.components;
  for (size_t position = 0; position < sources_.size(); ++position) {
    const WrittenSource& source = sources_[position];
    const Slot slot = info.source(position);
    if (slot.bits == Slot::shared && !size.bits) size.bits = source.bits;
    if (slot.components == Slot::shared && !size.components && (source.value || source.count))
      size.components = static_cast<uint8_t>(source.components());
  }
  return size;
}

// ---- The kinds of operation ----

/// "(0x3f800000 = 1.000000)", "(1, 2)". What follows an equals sign repeats the value.
Instruction* OperationParser::parse_constant(Cursor& cursor) {
  cursor.expect("(");
  cursor.skip_spaces();
  read_sources(cursor);
  if (cursor.peek() == '=') cursor.advance(std::min(cursor.rest().find(')'), cursor.rest().size()));
  cursor.expect(")");
  if (cursor.at(" = (")) cursor.advance(cursor.rest().size());
  if (sources_.size() > max_components || (size_.bits && size_.components != sources_.size()))
    cursor.fail_at(place_, "there {} {} for a result of {}", sources_.size() == 1 ? "is" : "are",
                   counted(sources_.size(), "constant"), first_of(size_.components, max_components));
  if (cursor.failed()) return nullptr;

  const auto bits = static_cast<uint8_t>(first_of(size_.bits, first_of(sources_[0].bits, 32)));
  Instruction& constant = create(Op::load_const, 0, {bits, static_cast<uint8_t>(sources_.size())});
  for (size_t component = 0; component < sources_.size(); ++component)
    constant.data[component] = reader_.constant_for(sources_[component], BaseType::Untyped, bits).value_or(0);
  return &constant;
}

Instruction* OperationParser::parse_alu(Cursor& cursor, Op op) {
  Flags<Mark> marks;
  while (cursor.peek() == '!' || cursor.peek() == '.') {
    const auto* suffix = std::ranges::find_if(keywords::suffixes, [&](auto each) { return cursor.accept(each.text); });
    if (suffix == std::end(keywords::suffixes))
      cursor.fail_expecting("'.nsw' or '.nuw'");
    else
      marks.set(suffix->mark);
  }
  if (!at_end_of_statement(cursor)) read_sources(cursor);
  if (!check_sources(cursor, op)) return nullptr;

  const OpInfo& info = info_of(op);
  const WrittenSize shared = shared_size(info);
  if (!size_.bits)
    size_ = {static_cast<uint8_t>(bits_in(info.result, shared)),
             static_cast<uint8_t>(first_of(info.result.components, first_of(shared.components, 1)))};
  Instruction& instruction = create(op, sources_.size(), size_);
  instruction.marks = marks;
  for (size_t position = 0; position < sources_.size(); ++position) {
    const WrittenSource& written = sources_[position];
    const Slot slot = info.source(position);
    const unsigned wanted = first_of(slot.components, size_.components);
    if ((written.value || written.count) && written.components() != wanted)
      cursor.fail_at(written.place, "{} reads {} here, not {}", info.name, counted(wanted, "component"),
                     written.components());
    instruction.sources[position] = reader_.make_swizzled(written, slot.base, bits_in(slot, shared), builder_);
  }
  return &instruction;
}

void OperationParser::read_index_once(Cursor& cursor, Instruction& instruction, IndexSet& given) {
  const Location place = cursor.location();
  const std::optional<Index> index = read_index(cursor, instruction, shader_.stage);
  if (!index) return;
  if (given.has(*index)) cursor.fail_at(place, "'{}' is given twice", name_of(*index));
  given.set(*index);
}

/// "(%1, %2) (base=0, wrmask=x)"
Instruction* OperationParser::parse_intrinsic(Cursor& cursor, Op op) {
  const OpInfo& info = info_of(op);
  if (info.source_count) read_enclosed_sources(cursor);
  if ((op == Op::load_local || op == Op::store_local) && sources_.size() + 1 == info.source_count)
    sources_.emplace_back().kind = WrittenSource::Kind::Integer;  // An offset of 0.
  if (!check_sources(cursor, op)) return nullptr;

  const WrittenSize shared = shared_size(info);
  Instruction& instruction = create(op, sources_.size(), info.has_result ? WrittenSize{32, 1} : WrittenSize{});
  IndexSet given;
  if (cursor.accept('(')) {
    cursor.skip_spaces();
    for (bool has_more = cursor.peek() != ')'; has_more; has_more = cursor.accept_comma())
      read_index_once(cursor, instruction, given);
    if (!cursor.accept(')')) cursor.fail_expecting("',' or ')'");
  }
  for (size_t position = 0; position < sources_.size(); ++position) {
    const Slot slot = info.source(position);
    instruction.sources[position] = reader_.make_whole(sources_[position], slot.base, bits_in(slot, shared), builder_);
  }
  if (info.has_result && !size_.bits) {
    size_ = usual_size(instruction, declarations_.arguments(), target_, scope_.shader->is_portable());
    if (info.result.bits != Slot::any) size_.bits = bits_in(info.result, shared);
    if (info.result.components != Slot::any)
      size_.components = first_of(info.result.components, first_of(shared.components, size_.components));
    // A result of any size that has as many components as a source is that source, changed.
    for (size_t position = 0; position < sources_.size() && info.result.bits == Slot::any; ++position)
      if (info.source(position).components == Slot::shared) size_.bits = instruction.sources[position]->bits;
  }
  instruction.bits = size_.bits;
  instruction.components = size_.components;
  set_default_indices(instruction, given, shader_.stage);
  if (op == Op::variable) {
    if (!given.has(Index::base)) instruction.set(Index::base, scope_.next_variable);
    scope_.next_variable = std::max(scope_.next_variable, instruction.get(Index::base) + 1);
  }
  return &instruction;
}

/// "square (%x, %result)"
Instruction* OperationParser::parse_call(Cursor& cursor) {
  const std::string_view name = cursor.peek_word();
  const auto callee = scope_.functions.find(name);
  if (name.empty()) cursor.fail_expecting("the name of a function");
  if (callee == scope_.functions.end()) {
    NearestName nearest(name);
    for (const Shader& function : scope_.shader->functions)
      if (&function != &shader_) nearest.consider(function.name);
    if (name == shader_.name) cursor.fail("a function cannot call itself");
    cursor.fail("no function '{}' is defined above{}", name, nearest.suggestion());
    return nullptr;
  }
  cursor.advance(name.size());
  if (!at_end_of_statement(cursor)) read_enclosed_sources(cursor);
  if (!check_sources(cursor, Op::call)) return nullptr;
  Instruction& call = create(Op::call, sources_.size(), {}).set(Index::base, callee->second);
  for (size_t position = 0; position < sources_.size(); ++position)
    call.sources[position] = reader_.make_whole(sources_[position], BaseType::Untyped, 32, builder_);
  return &call;
}

/// "%1 (texture_handle), %2 (coord), 0 (texture), sparse, 2D array"
Instruction* OperationParser::parse_texture(Cursor& cursor, Op op, std::optional<ScalarType> type) {
  // The number of sources, and so the instruction's room, is known only at the end of the line.
  uint64_t words[OpInfo::max_indices] = {};
  Instruction indices;
  indices.op = op;
  indices.data = std::span(words, info_of(op).index_count);
  IndexSet given = {Index::is_shadow, Index::is_sparse, Index::image_array, Index::access};
  if (type) indices.set(Index::dest_type, *type);
  given.set(Index::dest_type, type.has_value());
  roles_.clear();
  do {
    read_texture_item(cursor, indices, given);
  } while (cursor.accept_comma());
  if (!check_sources(cursor, op)) return nullptr;

  Instruction& texture = create(op, sources_.size(), {32, 1});
  std::ranges::copy(indices.data, texture.data.begin());
  for (size_t position = 0; position < sources_.size(); ++position) {
    texture.sources[position] =
        reader_.make_whole(sources_[position], type_of_source(op, roles_[position]), 32, builder_);
    texture.set_role(position, roles_[position]);
  }
  if (texture.source_for(TextureRole::Comparator)) texture.set(Index::is_shadow, 1);
  if (!size_.bits) size_ = usual_size(texture, declarations_.arguments(), target_, false);
  texture.bits = size_.bits;
  texture.components = size_.components;
  set_default_indices(texture, given, shader_.stage);
  return &texture;
}

void OperationParser::read_texture_item(Cursor& cursor, Instruction& indices, IndexSet& given) {
  if (cursor.peek() != '%' && accept_texture_word(cursor, indices, given)) return;
  if (is_letter(cursor.peek()) && cursor.peek(cursor.peek_word().size()) == '=') {
    IndexSet named;
    read_index_once(cursor, indices, named);
    given |= named;
    return;
  }
  const WrittenSource source = reader_.read(cursor);
  cursor.skip_spaces();
  if (!cursor.accept('(')) return cursor.fail_expecting("the source's role, such as (coord)");
  constexpr std::string_view numbered[] = {"texture", "sampler", "gather_component"};
  constexpr Index numbered_indices[] = {Index::texture_index, Index::sampler_index, Index::component};
  if (const std::optional<unsigned> which = cursor.accept_one_of(numbered)) {
    const std::optional<uint64_t> number = reader_.constant_for(source, BaseType::Uint, 32);
    indices.set(numbered_indices[*which], static_cast<uint32_t>(number.value_or(0)));
    given.set(numbered_indices[*which]);
  } else {
    sources_.push_back(source);
    roles_.push_back(static_cast<TextureRole>(cursor.one_of(keywords::texture_roles, "role")));
  }
  cursor.expect(")");
}

bool OperationParser::accept_texture_word(Cursor& cursor, Instruction& indices, IndexSet& given) {
  struct Word {
    std::string_view text;
    Index index;
    uint32_t bits = 1;
  };
  constexpr uint32_t non_uniform = to_word(AccessFlags(Access::NonUniform));
  constexpr Word words[] = {{"sparse", Index::is_sparse},
                            {"shadow", Index::is_shadow},
                            {"array", Index::image_array},
                            {"implicit lod", Index::implicit_lod},
                            {"texture non-uniform", Index::access, non_uniform},
                            {"sampler non-uniform", Index::access, non_uniform}};
  const std::optional<SamplerDim> dimension = accept_dimension(cursor);
  if (dimension) {
    indices.set(Index::image_dim, *dimension);
    given.set(Index::image_dim);
    cursor.skip_spaces();
  }
  for (const Word& word : words) {
    if (!indices.has(word.index) || !cursor.accept_word(word.text)) continue;
    indices.set(word.index, indices.get(word.index) | word.bits);
    given.set(word.index);
    return true;
  }
  return dimension.has_value();
}

// ---- Phis ----

/// "b1: %3, b2: %4", or without the labels.
Instruction* OperationParser::parse_phi(Cursor& cursor) {
  const size_t first = incoming_.size();
  for (bool has_more = !at_end_of_statement(cursor); has_more; has_more = cursor.accept_comma()) {
    std::optional<uint32_t> label;
    if (cursor.accept('b')) {
      label = static_cast<uint32_t>(cursor.number(0, INT32_MAX, "the block"));
      cursor.expect(":");
      cursor.skip_spaces();
    }
    if (incoming_.size() > first && label.has_value() != incoming_.back().label.has_value())
      cursor.fail("either all sources of a phi name their blocks, or none does");
    incoming_.push_back({sources_.emplace_back(reader_.read(cursor)), label});
  }
  if (cursor.failed()) return nullptr;
  const WrittenSize size = shared_size(info_of(Op::phi));
  Instruction& phi =
      create(Op::phi, sources_.size(),
             {static_cast<uint8_t>(first_of(size.bits, 32)), static_cast<uint8_t>(first_of(size.components, 1))});
  if (at_end_of_statement(cursor)) phis_.push_back({&phi, first});
  return &phi;
}

/// Puts sources that name their blocks in the order of the predecessors.
bool OperationParser::place_incoming(const Phi& phi, const Structure& structure, const BlockLabels& labels) {
  const std::span<Incoming> incoming =
      std::span(incoming_).subspan(phi.first_incoming, phi.instruction->sources.size());
  if (incoming.empty() || !incoming[0].label) return true;
  const std::span<const BlockId> preds = structure[structure.block_of(*phi.instruction)].preds;
  for (Incoming& each : incoming) {
    const auto found = labels.find(*each.label);
    const BlockId block = labels.empty() ? BlockId(*each.label) : found != labels.end() ? found->second : BlockId();
    if (!std::ranges::binary_search(preds, block)) {
      diagnostics_.error(each.source.place, "b{} is not a predecessor of this phi's block", *each.label);
      return false;
    }
    each.label = block.index();
  }
  std::ranges::sort(incoming, {}, [](const Incoming& each) { return std::pair(each.label, each.source.place.column); });
  const auto twice = std::ranges::adjacent_find(incoming, {}, &Incoming::label);
  if (twice != incoming.end())
    diagnostics_.error(twice[1].source.place, "the phi already has a source from this block");
  return twice == incoming.end();
}

void OperationParser::finish(const BlockLabels& labels) {
  if (phis_.empty()) return values_.finish();
  Arena scratch;
  const Structure structure(shader_, scratch);
  // What is written in a source's place is computed at the end of its predecessor.
  std::vector<std::pair<uint32_t, Instruction*>> insertions;
  std::vector<Instruction*> made;
  Builder builder(shader_, made);
  for (const Phi& phi : phis_) {
    if (diagnostics_.error_count() > max_errors || !place_incoming(phi, structure, labels)) continue;
    const std::span<const BlockId> preds = structure[structure.block_of(*phi.instruction)].preds;
    builder.set_line(phi.instruction->line);
    for (size_t position = 0; position < phi.instruction->sources.size(); ++position) {
      WrittenSource& written = incoming_[phi.first_incoming + position].source;
      if (!reader_.resolve(written)) break;
      phi.instruction->sources[position] =
          reader_.make_whole(written, BaseType::Untyped, phi.instruction->bits, builder);
      if (made.empty()) continue;
      const BlockId pred = position < preds.size() ? preds[position] : BlockId(0);
      for (Instruction* instruction : made)
        insertions.emplace_back(structure[pred].end - (structure.jump_of(pred) != nullptr), instruction);
      made.clear();
    }
  }

  if (!insertions.empty()) {
    std::ranges::stable_sort(insertions, {}, [](const auto& insertion) { return insertion.first; });
    auto copied = shader_.body.begin();
    for (const auto& [position, instruction] : insertions) {
      made.insert(made.end(), copied, shader_.body.begin() + position);
      copied = shader_.body.begin() + position;
      made.push_back(instruction);
    }
    made.insert(made.end(), copied, shader_.body.end());
    shader_.body = std::move(made);
  }
  values_.finish();
}

}  // namespace aco::nir
