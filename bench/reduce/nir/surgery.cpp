#include "bench/reduce/nir/surgery.h"

#include <algorithm>

#include "compiler/nir/structure.h"

namespace aco::reduce {
namespace {

using nir::Op;

std::vector<const nir::Instruction*> exits_into(const nir::Structure& structure, BlockId block) {
  std::vector<const nir::Instruction*> exits;
  for (const BlockId pred : structure[block].preds) {
    const nir::Instruction* jump = structure.jump_of(pred);
    exits.push_back(jump ? jump : structure[BlockId(pred.index() + 1)].marker);
  }
  return exits;
}

}  // namespace

Surgery::Surgery(nir::Shader& shader, bool prefers_uniform)
    : shader_(shader), prefers_uniform_(prefers_uniform), fates_(shader.id_count()) {
  Arena scratch;
  const nir::Structure structure(shader, scratch);
  for (const nir::Instruction* instruction : shader.body)
    if (instruction->is(Op::phi))
      fates_[instruction->id].exits = exits_into(structure, structure.block_of(*instruction));
}

void Surgery::remove_and_observe(const nir::Instruction& instruction) {
  remove(instruction);
  // A phi's sources are not available where it stands.
  fates_[instruction.id].leaves_sinks = !instruction.is(Op::phi);
}

void Surgery::replace(const nir::Instruction& value, nir::Instruction& replacement) {
  remove(value);
  // Phis may read each other in a ring.
  if (&resolve(replacement) != &value) fates_[value.id].replacement = &replacement;
}

nir::Instruction* Surgery::incoming(const nir::Instruction& phi, const nir::Instruction* exit) const {
  const std::vector<const nir::Instruction*>& exits = fates_[phi.id].exits;
  const size_t position = std::ranges::find(exits, exit) - exits.begin();
  return position < std::min(exits.size(), phi.sources.size()) ? phi.sources[position].value : nullptr;
}

nir::Instruction& Surgery::resolve(nir::Instruction& value) const {
  nir::Instruction* current = &value;
  while (is_original(*current) && fates_[current->id].replacement)
    current = fates_[current->id].replacement;
  return *current;
}

IdVector<nir::ValueId, bool> Surgery::find_read_values() {
  IdVector<nir::ValueId, bool> is_read(shader_.id_count());
  for (const nir::Instruction* instruction : shader_.body)
    if (!fates_[instruction->id].is_removed)
      for (const nir::Source& source : instruction->sources)
        is_read[resolve(*source).id] = true;
  return is_read;
}

nir::Instruction& Surgery::emit_source(nir::Builder& builder, const nir::Instruction& like) const {
  const bool is_divergent = shader_.has_divergence ? like.is_divergent() : !prefers_uniform_;
  const Op op = is_divergent ? Op::unit_test_divergent_amd : Op::unit_test_uniform_amd;
  nir::Instruction& source = builder.emit(op, {}, like.bits, like.components);
  source.marks.set(nir::Mark::Divergent, like.is_divergent());
  return source;
}

void Surgery::leave_behind(nir::Builder& builder, nir::Instruction& removed, IdVector<nir::ValueId, bool>& is_read) {
  Fate& fate = fates_[removed.id];
  for (const nir::Source& source : removed.sources) {
    if (!fate.leaves_sinks || fates_[source->id].is_removed || source->sources.empty() || is_read[source->id]) continue;
    builder.emit(Op::unit_test_amd, {*source});
    is_read[source->id] = true;
  }
  for (nir::Instruction* value : fate.observed)
    if (!fates_[value->id].is_removed) builder.emit(Op::unit_test_amd, {*value});
  if (fate.replacement && !is_original(*fate.replacement))
    builder.append(*fate.replacement);
  else if (!fate.replacement && is_read[removed.id])
    fate.replacement = &emit_source(builder, removed);
}

void Surgery::commit() {
  IdVector<nir::ValueId, bool> is_read = find_read_values();
  std::vector<nir::Instruction*> body;
  // What stands in for a phi must wait until its block's other phis are past.
  std::vector<nir::Instruction*> waiting;
  nir::Builder builder(shader_, waiting);
  for (nir::Instruction* instruction : shader_.body) {
    const bool is_removed = fates_[instruction->id].is_removed;
    if (is_removed) leave_behind(builder, *instruction, is_read);
    if (!is_removed) (instruction->is(Op::phi) ? body : waiting).push_back(instruction);
    if (instruction->is(Op::phi)) continue;
    body.insert(body.end(), waiting.begin(), waiting.end());
    waiting.clear();
  }
  body.insert(body.end(), waiting.begin(), waiting.end());
  for (const nir::Instruction* instruction : body)
    for (nir::Source& source : instruction->sources)
      source.value = &resolve(*source);
  shader_.body = std::move(body);
  mend_phis();
}

void Surgery::mend_phis() {
  Arena scratch;
  const nir::Structure structure(shader_, scratch);
  std::vector<nir::Instruction*> opening;
  nir::Builder builder(shader_, opening);
  for (nir::Instruction* phi : shader_.body) {
    if (!phi->is(Op::phi)) continue;
    const std::vector<const nir::Instruction*> exits = exits_into(structure, structure.block_of(*phi));
    if (exits == fates_[phi->id].exits) continue;
    const std::span<nir::Source> sources = shader_.create(Op::phi, exits.size()).sources;
    for (size_t position = 0; position < exits.size(); ++position) {
      nir::Instruction* value = incoming(*phi, exits[position]);
      sources[position] = value ? *value : emit_source(builder, *phi);
    }
    phi->sources = sources;
  }
  shader_.body.insert(shader_.body.begin(), opening.begin(), opening.end());
}

}  // namespace aco::reduce
