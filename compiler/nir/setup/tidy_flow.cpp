// nir-tidy-flow: straightens the code around jumps, drops what nothing reaches, and gives every loop an exit.
//
// - If one arm of an if never reaches its end, the other arm's code moves after the if. The wave then need not switch
//   to the lanes of that arm and back.
// - A continue goes if nothing follows it in its loop but the end of its if.
// - A loop that nothing leaves starts with `if false { break }`, since the Selected form has no such loops.
//
// It copies the reachable blocks in their new order and notes each edge that it copies. Phis then keep the sources of
// those edges, and get undefined ones for edges that no lane can take.
#include "compiler/nir/setup/tidy_flow.h"

#include <algorithm>

#include "compiler/nir/arms.h"
#include "compiler/nir/builder.h"
#include "compiler/nir/setup/variance.h"

namespace aco::nir {
namespace {

BlockId after(BlockId block) { return BlockId(block.index() + 1); }
BlockId before(BlockId block) { return BlockId(block.index() - 1); }

/// Lets the arms of an if that ends a loop's body meet before they go round again, so that no lane continues apart.
class TailMerging {
public:
  TailMerging(Shader& shader, PassContext& context)
      : shader_(shader), context_(context), structure_(shader, context.scratch) {}

  void run() {
    for (size_t index = 1; index + 1 < structure_.block_count(); ++index)
      if (is_tail(BlockId(index))) merge(BlockId(index));
    if (changes_.size() == 0) return;
    std::vector<Instruction*> body;
    for (Instruction* instruction : shader_.body) {
      const Change& change = changes_[structure_.block_of(*instruction)];
      if (!instruction->is_jump() || !change.drops_continue) body.push_back(instruction);
      if (instruction->is_marker()) body.insert(body.end(), change.phis.begin(), change.phis.end());
    }
    shader_.body.swap(body);
    shader_.has_divergence = false;
  }

private:
  struct Change {
    bool drops_continue = false;
    std::span<Instruction*> phis;
  };

  bool is_tail(BlockId block) const {
    return structure_[block].starts_with(Op::end_if) && structure_.instructions(block).empty() &&
           structure_[after(block)].starts_with(Op::end_loop);
  }

  void merge(BlockId tail) {
    const BlockId header = structure_[tail].loop;
    const BlockId ends[] = {before(structure_[structure_[tail].partner].partner), before(tail)};
    const auto goes_round = [&](BlockId end) {
      return structure_[end].is_reachable && (structure_[end].succs[0] == header || structure_[end].succs[0] == tail);
    };
    if (!std::ranges::all_of(ends, goes_round) || structure_[tail].preds.size() == 2) return;
    if (!context_.allow_rewrite("trailing-continue", structure_[tail].marker->location())) return;
    if (changes_.size() == 0) changes_ = {context_.scratch, structure_.block_count()};
    for (const BlockId end : ends)
      changes_[end].drops_continue = true;

    const std::span<Instruction* const> phis = structure_.phis(header);
    const std::span<Instruction*> room = context_.scratch.make_array<Instruction*>(phis.size());
    size_t count = 0;
    for (Instruction* phi : phis) {
      const auto source_from = [&](BlockId end) {
        return phi->sources[structure_.position_among_preds(structure_.jump_of(end) ? end : tail)];
      };
      const Source sources[] = {source_from(ends[0]), source_from(ends[1])};
      drop_continues(*phi, header);
      phi->sources.back() = sources[0];
      if (sources[0].value == sources[1].value) continue;
      Instruction& joined = shader_.create(Op::phi, 2, phi->bits, phi->components);
      joined.line = phi->line;
      std::ranges::copy(sources, joined.sources.begin());
      phi->sources.back() = joined;
      room[count++] = &joined;
    }
    changes_[tail].phis = room.first(count);
  }

  void drop_continues(Instruction& phi, BlockId header) const {
    size_t kept = 0;
    for (size_t way = 0; way < phi.sources.size(); ++way)
      if (!changes_[structure_[header].preds[way]].drops_continue) phi.sources[kept++] = phi.sources[way];
    phi.sources = phi.sources.first(kept);
  }

  Shader& shader_;
  PassContext& context_;
  Structure structure_;
  /// Empty until there is one.
  IdTable<BlockId, Change> changes_;
};

class FlowTidying {
public:
  FlowTidying(Shader& shader, PassContext& context)
      : shader_(shader),
        context_(context),
        structure_(shader, context.scratch),
        rewriter_(shader),
        frames_(context.scratch),
        edges_(context.scratch) {}

  void run() {
    for (BlockId block(0); block;)
      block = copy_block(block);
    if (!has_changed_) return;
    std::vector<Instruction*> undefined;
    rebuild_phis(Builder(shader_, undefined));
    rewriter_.commit();
    shader_.body.insert(shader_.body.begin(), undefined.begin(), undefined.end());
    shader_.has_divergence = false;
  }

private:
  /// An arm or a body that is being copied.
  struct Frame {
    BlockId first;
    /// The arm of the same if whose code goes after the if, which may be this one.
    BlockId moved;
    /// In the copy, its code stands directly in a loop's body.
    bool is_in_body = false;
  };
  /// How the copy of an arm or a body ends: in a jump, or by going on from a block, or where no lane gets.
  struct Ending {
    bool jumps = false;
    BlockId from;
  };
  struct Edge {
    BlockId to;
    /// None if no lane takes it.
    BlockId from;
  };

  bool is_in_body() const { return !frames_.empty() && frames_.back().is_in_body; }
  void copy_marker(BlockId block) { rewriter_.append(*structure_[block].marker); }

  /// Copies a block's marker and phis.
  BlockId open(BlockId block) {
    copy_marker(block);
    for (Instruction* phi : structure_.phis(block))
      rewriter_.append(*phi);
    return block;
  }

  /// Makes a block go on from `pred` with no marker between them.
  BlockId attach(BlockId block, BlockId pred) {
    for (Instruction* phi : structure_.phis(block)) {
      rewriter_.visit(*phi);
      rewriter_.replace(*phi, *phi->sources[structure_.position_among_preds(pred)]);
    }
    return block;
  }

  bool is_needless_continue(const Instruction& instruction) {
    if (!instruction.is(Op::jump_continue) || !is_in_body()) return false;
    const bool is_allowed = context_.allow_rewrite("trailing-continue", instruction.location());
    has_changed_ |= is_allowed;
    return is_allowed;
  }

  // ---- Each of these returns the block to copy next ----

  BlockId copy_block(BlockId block) {
    for (Instruction* instruction : structure_.instructions(block).subspan(structure_.phis(block).size()))
      if (!is_needless_continue(*instruction)) rewriter_.append(*instruction);
    if (structure_.jump_of(block)) {
      edges_.push_back({structure_[block].succs[0], block});
      return end_frames({.jumps = true, .from = block});
    }
    const BlockId next = after(block);
    if (next.index() == structure_.block_count()) return {};
    if (structure_[next].starts_with(Op::begin_if)) return begin_if(next);
    if (structure_[next].starts_with(Op::begin_loop)) return begin_loop(next);
    return end_frames({.from = block});
  }

  BlockId begin_loop(BlockId header) {
    edges_.push_back({header, before(header)});
    frames_.push_back({header, {}, true});
    open(header);
    if (structure_[structure_[header].after].is_reachable) return header;
    rewriter_.set_line(structure_[header].marker->line);
    rewriter_.emit(Op::begin_if, {rewriter_.constant(0, 1)});
    for (const Op op : {Op::jump_break, Op::begin_else, Op::end_if})
      rewriter_.emit(op);
    has_changed_ = true;
    return header;
  }

  BlockId begin_if(BlockId then_arm) {
    const BlockId moved = arm_to_move(then_arm);
    const BlockId first = moved == then_arm ? structure_[then_arm].partner : then_arm;
    if (moved == then_arm) copy_marker(then_arm);
    frames_.push_back({first, moved});
    has_changed_ |= static_cast<bool>(moved);
    return open(first);
  }

  BlockId end_frames(Ending ending) {
    while (!frames_.empty()) {
      const Frame frame = frames_.back();
      frames_.pop_back();
      const Structure::Block& first = structure_[frame.first];
      if (frame.moved == frame.first) {
        if (!ending.jumps && ending.from) return attach(first.after, ending.from);
        continue;
      }
      if (frame.moved) return begin_moved_arm(frame);
      if (!ending.jumps) edges_.push_back({first.starts_with(Op::begin_loop) ? frame.first : first.after, ending.from});
      if (first.starts_with(Op::begin_if)) {
        frames_.push_back({first.partner, {}});
        return open(first.partner);
      }
      if (structure_[first.after].is_reachable) return open(first.after);
      copy_marker(first.after);
      has_changed_ = true;
      ending = {};
    }
    return {};
  }

  BlockId begin_moved_arm(const Frame& kept) {
    if (kept.moved > kept.first) copy_marker(kept.moved);
    copy_marker(structure_[kept.first].after);
    frames_.push_back({kept.moved, kept.moved, is_in_body()});
    return attach(kept.moved, structure_[kept.moved].preds[0]);
  }

  // ---- Decisions ----

  BlockId arm_to_move(BlockId then_arm) const {
    const BlockId else_arm = structure_[then_arm].partner;
    if (reaches_end(structure_, then_arm) && reaches_end(structure_, else_arm)) return {};
    // Of two jumps, a continue gains more: it may then be the last of its body.
    const bool moves_then =
        reaches_end(structure_, then_arm) || (ends_with(structure_, then_arm, Op::jump_continue) &&
                                              ends_with(structure_, else_arm, Op::jump_break) && is_bare(else_arm));
    const BlockId moved = moves_then ? then_arm : else_arm;
    const BlockId kept = structure_[moved].partner;
    if (is_empty(structure_, moved) && structure_.phis(structure_[moved].after).empty()) return {};
    // The exit of an endless loop in the other arm would keep this arm's values from dominating what follows.
    if (reaches_end(structure_, moved) && !structure_[last_block(structure_, kept)].is_reachable) return moved;
    if (moves_then && !is_bare(else_arm)) return {};
    return context_.allow_rewrite("move-arm", structure_[then_arm].marker->location()) ? moved : BlockId();
  }

  /// Whether nothing can tell if the arm runs before or after the other.
  bool is_bare(BlockId arm) const {
    return last_block(structure_, arm) == arm &&
           std::ranges::none_of(structure_.instructions(arm), [](const Instruction* each) {
             return !each->is_jump() && (each->has(Property::Acts) || each->has(Property::Reads));
           });
  }

  void rebuild_phis(Builder start) {
    std::ranges::stable_sort(edges_, {}, &Edge::to);
    for (auto first = edges_.begin(); first != edges_.end();) {
      const BlockId block = first->to;
      const std::span<const Edge> edges(first, std::ranges::upper_bound(first, edges_.end(), block, {}, &Edge::to));
      first += std::ssize(edges);
      if (!structure_[block].is_reachable) continue;
      for (Instruction* phi : structure_.phis(block)) {
        const std::span<Source> sources = shader_.create(Op::phi, edges.size()).sources;
        start.set_line(phi->line);
        for (size_t i = 0; i < edges.size(); ++i)
          sources[i] = edges[i].from ? *phi->sources[structure_.position_among_preds(edges[i].from)]
                                     : start.undefined(phi->bits, phi->components);
        phi->sources = sources;
      }
    }
  }

  Shader& shader_;
  PassContext& context_;
  Structure structure_;
  Rewriter rewriter_;
  ArenaVector<Frame> frames_;
  ArenaVector<Edge> edges_;
  bool has_changed_ = false;
};

}  // namespace

void tidy_flow(Program& program, PassContext& context) {
  for (Shader& shader : shaders_of(program)) {
    if (!has_loop(shader)) continue;
    TailMerging(shader, context).run();
    FlowTidying(shader, context).run();
  }
}

}  // namespace aco::nir
