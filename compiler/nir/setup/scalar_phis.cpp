// nir-scalar-phis: gives each component of a vector phi a phi of its own, where that is better.
//
// Each component can then be uniform, unused or in any register. A phi stays whole if all its sources are made whole,
// as by loads, if it is only read whole, or if its components share one register. One of booleans never does.
#include "compiler/nir/setup/scalar_phis.h"

#include <algorithm>

#include "compiler/nir/builder.h"
#include "compiler/nir/structure.h"

namespace aco::nir {
namespace {

bool is_vector_phi(const Instruction* instruction) { return instruction->is(Op::phi) && instruction->components > 1; }

class PhiSplitting {
public:
  PhiSplitting(Shader& shader, PassContext& context, bool splits_all)
      : shader_(shader),
        context_(context),
        splits_all_(splits_all),
        structure_(shader, context.scratch),
        pieces_(context.scratch, shader.id_count()),
        is_read_in_pieces_(context.scratch, shader.id_count()),
        rewriter_(shader) {}

  void run() {
    find_readers();
    bool splits_any = false;
    for (const Instruction* phi : shader_.body) {
      if (!is_vector_phi(phi) || !should_split(*phi)) continue;
      create_pieces(*phi);
      splits_any = true;
    }
    if (!splits_any) return;
    for (size_t index = 0; index < structure_.block_count(); ++index)
      copy_block(BlockId(index));
    rewriter_.commit();
    shader_.has_divergence = false;
  }

private:
  bool is_split(const Instruction& value) const { return !pieces_[value.id].empty(); }

  /// From the end, so that a phi passes on what its own readers want.
  void find_readers() {
    for (size_t position = shader_.body.size(); position-- > 0;) {
      const Instruction& reader = *shader_.body[position];
      if (reader.family() != Family::Alu && !(reader.is(Op::phi) && is_read_in_pieces_[reader.id])) continue;
      for (const Source source : reader.sources)
        is_read_in_pieces_[source->id] = true;
    }
  }

  bool should_split(const Instruction& phi) const {
    if (splits_all_ || phi.bits == 1) return true;
    const auto is_made_in_pieces = [&](Source source) {
      return source->family() == Family::Alu || source->is(Op::load_const) || is_split(*source);
    };
    return phi.bytes() > 4 && is_read_in_pieces_[phi.id] && std::ranges::any_of(phi.sources, is_made_in_pieces) &&
           context_.allow_rewrite("split-phi", phi.location());
  }

  void create_pieces(const Instruction& phi) {
    pieces_[phi.id] = context_.scratch.make_array<Source>(phi.components);
    for (Source& piece : pieces_[phi.id]) {
      piece = shader_.create(Op::phi, phi.sources.size(), phi.bits, 1);
      piece->line = phi.line;
    }
  }

  void copy_block(BlockId block) {
    if (Instruction* marker = structure_[block].marker) rewriter_.append(*marker);
    const std::span<Instruction* const> phis = structure_.phis(block);
    for (Instruction* phi : phis) {
      if (!is_split(*phi)) rewriter_.append(*phi);
      for (const Source piece : pieces_[phi->id])
        rewriter_.append(*piece);
    }
    for (const Instruction* phi : phis) {
      rewriter_.set_line(phi->line);
      if (is_split(*phi)) rewriter_.replace(*phi, rewriter_.vector(pieces_[phi->id]));
    }
    const std::span<Instruction* const> rest = structure_.instructions(block).subspan(phis.size());
    for (Instruction* instruction : rest)
      if (!instruction->is_jump()) rewriter_.append(*instruction);
    for (const BlockId successor : structure_[block].succs)
      if (successor) feed_pieces(successor, structure_.position_among_preds(block));
    if (structure_.jump_of(block)) rewriter_.append(*rest.back());
  }

  void feed_pieces(BlockId block, size_t position) {
    for (const Instruction* phi : structure_.phis(block)) {
      rewriter_.set_line(phi->line);
      for (unsigned i = 0; i < pieces_[phi->id].size(); ++i)
        pieces_[phi->id][i]->sources[position] = scalar_for(phi->sources[position].component(i));
    }
  }

  Instruction& scalar_for(Source source) {
    if (source->has(Property::Gathers)) source = source->sources[source.swizzle[0]];
    if (source->components == 1) return *source;
    const unsigned component = source.swizzle[0];
    if (is_split(*source)) return *pieces_[source->id][component];
    if (source->is(Op::undefined)) return rewriter_.undefined(source->bits);
    if (source->is(Op::load_const)) return rewriter_.constant(source->data[component], source->bits);
    return rewriter_.emit(Op::mov, {source}, source->bits, 1);
  }

  Shader& shader_;
  PassContext& context_;
  bool splits_all_;
  Structure structure_;
  /// Empty for all but the phis that are split.
  IdTable<ValueId, std::span<Source>> pieces_;
  IdTable<ValueId, bool> is_read_in_pieces_;
  Rewriter rewriter_;
};

}  // namespace

void split_phis(Program& program, PassContext& context) {
  for (Shader& shader : shaders_of(program))
    if (std::ranges::any_of(shader.body, is_vector_phi)) PhiSplitting(shader, context, false).run();
}

void split_all_phis(Shader& shader, PassContext& context) {
  if (std::ranges::any_of(shader.body, is_vector_phi)) PhiSplitting(shader, context, true).run();
}

}  // namespace aco::nir
