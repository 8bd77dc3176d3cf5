// Copies, constants and vectors. Nothing is deleted here: readers go straight to the source, and what is left dies.

#include <algorithm>

#include "compiler/opt/peephole/sources.h"
#include "compiler/opt/peephole/topics.h"

namespace aco::opt {
namespace {

using enum Opcode;

constexpr Origins forwardable{Origin::Constant, Origin::Scalar, Origin::Uniform};

Operand unpinned(Operand operand) { return operand.is_temp() ? Operand(operand.temp(), operand.reg_class()) : operand; }

/// A pseudo-instruction zero-extends a 64-bit literal.
std::optional<Operand> constant_to_copy(uint64_t bits, unsigned bytes, const Target& target) {
  if (bytes > 8 || bytes == 3 || (bytes > 4 && bytes != 8)) return std::nullopt;
  const Operand constant = Operand::constant(target, bits, bytes);
  return bytes == 8 && constant.is_literal() && bits >> 31 ? std::nullopt : std::optional(constant);
}

/// Lets an operand that is only moved be a constant, or come from the other bank.
void forward_operand(Editor& editor, size_t index, bool has_vector_result) {
  const Facts& facts = editor.facts();
  const Operand operand = editor.current().operand(index);
  if (!facts.is(operand, forwardable) || operand.reg_class().is_linear_vgpr()) return;
  if (const std::optional<uint64_t> bits = facts.constant_of(operand)) {
    if (const std::optional<Operand> constant = constant_to_copy(*bits, operand.bytes(), editor.target()))
      return static_cast<void>(editor.replace_operand("constant", index, *constant));
  }
  const std::optional<Operand> other = operand.is_vgpr()   ? scalar_behind(facts, operand)
                                       : has_vector_result ? vector_behind(facts, operand)
                                                           : std::nullopt;
  if (other && other->bytes() == operand.bytes()) editor.replace_operand("other-bank", index, *other);
}

void forward_phi(Editor& editor) {
  Facts& facts = editor.facts();
  const Instruction& phi = editor.current();
  if (!phi.definition().is_temp() || phi.is(p_boolean_phi)) return;
  const BlockId block = facts.block();
  const BlockList& preds = predecessors(facts.program().blocks[block], cfg_of(phi));
  // Each operand is read at the end of its predecessor.
  facts.set_in_logical_part(true);
  for (size_t i = 0; i < preds.size(); ++i) {
    if (!facts.is(phi.operand(i), forwardable)) continue;
    facts.move_to(preds[i]);
    // A copy on an edge that is otherwise empty would cost a branch.
    const bool is_made_elsewhere = facts[phi.operand(i).temp()].block != preds[i];
    if (is_made_elsewhere && phi.operand(i).reg_class() == phi.definition().reg_class() &&
        is_empty(facts.program().blocks[preds[i]]))
      continue;
    if (phi.operand(i).bytes() == phi.definition().bytes()) forward_operand(editor, i, phi.definition().is_vgpr());
  }
  facts.move_to(block);
  facts.set_in_logical_part(false);
}

// ---- Vectors ----

/// The operands of a p_create_vector that make up some of its bytes exactly, or the one that holds them all.
struct Cut {
  std::span<const Operand> parts;
  unsigned offset = 0;  ///< In the one that holds them.
  bool is_exact = false;
};

Cut cut_of(const Instruction& vector, unsigned offset, unsigned bytes) {
  const auto operands = vector.operands();
  size_t first = 0;
  for (; offset >= operands[first].bytes(); ++first)
    offset -= operands[first].bytes();
  size_t end = first;
  unsigned covered = 0;
  while (covered < offset + bytes)
    covered += operands[end++].bytes();
  const bool is_exact = offset == 0 && covered == bytes;
  if (!is_exact && (end != first + 1 || offset % bytes != 0)) return {};
  return {operands.subspan(first, end - first), offset, is_exact};
}

bool can_take_apart(const Facts& facts, Operand whole) {
  return !whole.is_temp() || facts.is(whole, {Origin::Constant, Origin::Uniform}) ||
         facts[whole.temp()].maker == p_create_vector;
}

/// An instruction that gives `result` those bytes of `whole` without reading `whole`, if there is one.
Instruction* take_apart(Editor& editor, Definition result, Operand whole, unsigned offset) {
  const Facts& facts = editor.facts();
  if (const std::optional<uint64_t> bits = facts.constant_of(whole)) {
    const std::optional<Operand> constant =
        constant_to_copy(*bits >> 8 * offset & low_bits(8 * result.bytes()), result.bytes(), editor.target());
    return constant ? &editor.make(p_parallelcopy, {result}, {&*constant, 1}) : nullptr;
  }
  const std::optional<Operand> lanes = result.is_vgpr() ? vector_behind(facts, whole) : std::nullopt;
  if (lanes && offset % result.bytes() == 0) {
    const Operand element[] = {*lanes, Operand::constant(offset / result.bytes())};
    return &editor.make(p_extract_vector, {result}, element);
  }
  const Instruction* vector = facts.look_through(whole, p_create_vector);
  if (!vector || whole.reg_class().is_linear_vgpr()) return nullptr;
  const Cut cut = cut_of(*vector, offset, result.bytes());
  const auto is_usable = [&](Operand part) {
    return (part.is_temp() && !part.has_reg() && !part.reg_class().is_linear_vgpr()) || part.is_constant();
  };
  if (cut.parts.empty() || !std::ranges::all_of(cut.parts, is_usable)) return nullptr;
  if (cut.is_exact) return &editor.make(cut.parts.size() == 1 ? p_parallelcopy : p_create_vector, {result}, cut.parts);
  if (cut.parts[0].is_constant()) return take_apart(editor, result, cut.parts[0], cut.offset);
  const Operand element[] = {cut.parts[0], Operand::constant(cut.offset / result.bytes())};
  return &editor.make(p_extract_vector, {result}, element);
}

void forward_split(Editor& editor) {
  Instruction& split = editor.current();
  if (split.definitions().size() == 1)
    return static_cast<void>(editor.replace_with_copy("whole-part", split.operand(0)));
  if (!can_take_apart(editor.facts(), split.operand(0))) return;
  unsigned offset = 0;
  for (Definition& part : split.definitions()) {
    Instruction* shortcut = part.is_temp() ? take_apart(editor, part, split.operand(0), offset) : nullptr;
    offset += part.bytes();
    if (!shortcut || !editor.allow("part-of-vector")) continue;
    editor.add_prelude(*shortcut);
    part = editor.facts().add_temp(part.reg_class());
  }
}

/// An instruction that picks from the low bytes of a VGPR can read the VGPR.
void skip_narrowing(Editor& editor) {
  const Operand part = editor.current().operand(0);
  const Instruction* narrowing = part.reg_class().is_subdword() ? editor.facts().look_through(part) : nullptr;
  if (!narrowing || !narrowing->is(p_extract_vector) || !narrowing->operand(1).is_constant(0)) return;
  const Operand whole = narrowing->operand(0);
  if (whole.is_temp() && whole.dwords() == 1 && !whole.reg_class().is_linear_vgpr() && !part.has_reg())
    editor.replace_operand("low-part", 0, unpinned(whole));
}

void forward_element(Editor& editor) {
  skip_narrowing(editor);
  const Instruction& extraction = editor.current();
  const Definition result = extraction.definition();
  const Operand whole = extraction.operand(0);
  if (whole.bytes() == result.bytes()) return static_cast<void>(editor.replace_with_copy("whole-part", whole));
  Instruction* shortcut = take_apart(editor, result, whole, extraction.operand(1).bits() * result.bytes());
  if (shortcut && editor.allow("part-of-vector")) editor.set_current(*shortcut);
}

/// A vector within a vector gives way to its members.
void flatten_vector(Editor& editor) {
  const Facts& facts = editor.facts();
  const Instruction& vector = editor.current();
  const auto inner_of = [&](Operand member) {
    const Instruction* inner = facts.look_through(member, p_create_vector);
    return inner && !member.reg_class().is_linear_vgpr() && std::ranges::none_of(inner->operands(), &Operand::has_reg)
               ? inner
               : nullptr;
  };
  if (std::ranges::none_of(vector.operands(), inner_of) || !editor.allow("nested-vector")) return;
  std::array<Operand, size_t{4} * RegClass::max_size> members;
  auto* end = members.begin();
  for (const Operand& member : vector.operands()) {
    const Instruction* inner = inner_of(member);
    end = std::ranges::copy(inner ? inner->operands() : std::span(&member, 1), end).out;
  }
  editor.set_current(editor.make(p_create_vector, {vector.definition()}, {members.begin(), end}));
}

void forward_operands(Editor& editor) {
  if (!editor.reads(forwardable)) return;
  const Instruction& instruction = editor.current();
  for (size_t i = 0; i < instruction.operands().size(); ++i) {
    const Definition result = instruction.definition(instruction.is(p_parallelcopy) ? i : 0);
    if (!result.reg_class().is_linear_vgpr()) forward_operand(editor, i, result.is_vgpr());
  }
}

/// A vector of SGPRs that is only a step on the way to VGPRs is built there.
void forward_copy(Editor& editor) {
  forward_operands(editor);
  const Instruction& copy = editor.current();
  if (copy.operands().size() != 1 || !copy.operand(0).is_sgpr() || copy.definition().reg_class().is_linear()) return;
  const Instruction* vector = editor.facts().look_through(copy.operand(0), p_create_vector);
  if (!vector || std::ranges::any_of(vector->operands(), &Operand::has_reg) || !editor.allow("other-bank")) return;
  editor.set_current(editor.make(p_create_vector, {copy.definition()}, vector->operands()));
  forward_operands(editor);
}

/// Reads a vector from the lanes dword by dword, so that readers which take VGPRs can skip their part of that.
void split_uniform(Editor& editor) {
  const Definition result = editor.current().definition();
  const Operand source = editor.current().operand(0);
  if (result.dwords() == 1 || !source.is_temp() || source.reg_class().is_linear() || !editor.allow("uniform-parts"))
    return;
  Facts& facts = editor.facts();
  Instruction& split =
      Instruction::create(facts.program().arena(), p_split_vector, result.dwords(), 1, editor.current().line());
  split.operand(0) = source;
  editor.add_prelude(split);
  std::array<Operand, RegClass::max_size> members;
  for (size_t i = 0; i < result.dwords(); ++i) {
    const Operand part(split.definition(i) = facts.add_temp(rc::v1));
    Instruction& read = editor.make(p_as_uniform, {facts.add_temp(rc::s1)}, {&part, 1});
    editor.add_prelude(read);
    members[i] = Operand(read.definition());
  }
  editor.set_current(editor.make(p_create_vector, {result}, std::span(members).first(result.dwords())));
}

/// A vector whose members are all scalar is uniform already.
void forward_uniform(Editor& editor) {
  forward_operands(editor);
  const Definition result = editor.current().definition();
  const Operand source = editor.current().operand(0);
  if (source.bytes() != result.bytes()) return;
  if (!source.is_vgpr()) return static_cast<void>(editor.replace_with_copy("already-uniform", source));
  const Instruction* vector = editor.facts().look_through(source);
  const auto is_scalar = [](Operand member) {
    return !member.is_vgpr() && !member.has_reg() && member.bytes() % 4 == 0;
  };
  if (vector && vector->is(p_create_vector) && std::ranges::all_of(vector->operands(), is_scalar) &&
      editor.allow("already-uniform"))
    editor.set_current(editor.make(p_create_vector, {result}, vector->operands()));
  else
    split_uniform(editor);
}

void forward_field(Editor& editor) {
  skip_narrowing(editor);
  const Instruction& field = editor.current();
  const std::optional<uint64_t> source = editor.facts().constant_of(field.operand(0));
  // Only readers of scc, which these merely clobber, could mind.
  if (!source || field.definition().bytes() == 3) return;
  const unsigned bits = field.operand(2).bits();
  const unsigned shift = field.operand(1).bits() * bits;
  uint64_t value = field.is(p_insert) ? (*source & low_bits(bits)) << shift : *source >> shift & low_bits(bits);
  if (field.is(p_extract) && field.operand(3).bits()) value = sign_extend(value, bits);
  if (field.definitions().size() == 1)
    editor.replace_with_copy("constant", Operand::constant(editor.target(), value, field.definition().bytes()));
}

void note_copy(Editor& editor, Definition result, Operand source) {
  Facts& facts = editor.facts();
  if (!result.is_temp() || result.reg_class().is_linear_vgpr() || result.has(DefinitionFlag::NoCse)) return;
  // scc keeps only whether the source is zero.
  if (result.reg() == reg::scc) return;
  Fact& fact = facts[result.temp()];
  if (const std::optional<uint64_t> bits = facts.constant_of(source))
    fact.set_constant(*bits & low_bits(8 * result.bytes()));
  if (source.is_temp() && source.reg_class() == result.reg_class() && !fact.twin && editor.allow("copy")) {
    fact.set_twin(source.temp());
    facts[source.temp()].readers |= fact.readers;
  }
}

void note_constant_vector(Facts& facts, const Instruction& vector) {
  const Definition result = vector.definition();
  if (!result.is_temp() || result.bytes() > 8 || result.reg_class().is_linear_vgpr()) return;
  uint64_t whole = 0;
  unsigned shift = 0;
  for (const Operand member : vector.operands()) {
    const std::optional<uint64_t> bits = facts.constant_of(member);
    if (!bits) return;
    whole |= (*bits & low_bits(8 * member.bytes())) << shift;
    shift += 8 * member.bytes();
  }
  facts[result.temp()].set_constant(whole);
}

}  // namespace

void forward_pseudo(Editor& editor) {
  switch (editor.current().opcode()) {
  case p_phi:
  case p_linear_phi: return forward_phi(editor);
  case p_parallelcopy: return forward_copy(editor);
  case p_as_uniform: return forward_uniform(editor);
  case p_split_vector: return forward_split(editor);
  case p_extract_vector: return forward_element(editor);
  case p_extract:
  case p_insert: return forward_field(editor);
  case p_discard_if:
  case p_demote_to_helper:
    if (editor.facts().constant_of(editor.current().operand(0))) forward_operand(editor, 0, false);
    return;
  case p_create_vector:
    if (editor.current().definition().reg_class().is_linear_vgpr()) return;
    flatten_vector(editor);
    forward_operands(editor);
    if (editor.current().operands().size() == 1 && !editor.current().operand(0).is_undefined())
      editor.replace_with_copy("whole-part", editor.current().operand(0));
    return;
  default: return;
  }
}

void note_copies(Editor& editor, const Instruction& instruction) {
  const auto operands = instruction.operands();
  if (instruction.is(p_parallelcopy)) {
    for (size_t i = 0; i < operands.size(); ++i)
      note_copy(editor, instruction.definition(i), operands[i]);
  } else if (instruction.is(p_create_vector)) {
    note_constant_vector(editor.facts(), instruction);
  } else if (instruction.is_phi() && !operands.empty() && !instruction.is(p_boolean_phi)) {
    // A phi of one value is that value, if both live on the same CFG.
    const auto is_first = [&](Operand each) {
      return each.is_temp() ? each.temp() == operands[0].temp()
                            : each.is_constant() && operands[0].is_constant() && each.bits64() == operands[0].bits64();
    };
    if (std::ranges::all_of(operands, is_first) &&
        cfg_of(instruction) == cfg_of(instruction.definition().reg_class()) &&
        operands[0].temp() != instruction.definition().temp())
      note_copy(editor, instruction.definition(), unpinned(operands[0]));
  }
}

bool rejoin_vector(Editor& editor) {
  const Facts& facts = editor.facts();
  const Instruction& vector = editor.current();
  if (vector.definition().reg_class().is_linear_vgpr()) return false;
  const Instruction* split = facts.look_through(vector.operand(0), p_split_vector);
  if (!split || !split->operand(0).is_temp()) return false;
  // While the parts have other readers, the whole would take registers beside them.
  const auto is_spent_part = [&](Operand member, Definition part) {
    return member.is_temp() && member.temp() == part.temp() && facts.uses_of(member) == 1;
  };
  return std::ranges::equal(vector.operands(), split->definitions(), is_spent_part) &&
         editor.replace_with_copy("rejoined-vector", split->operand(0));
}

}  // namespace aco::opt
