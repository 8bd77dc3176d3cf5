// nir-lcssa: a value leaves a loop only through a phi at the loop's exit.
//
// Lanes leave a loop at different times, and such a phi keeps for each what it saw last. A value that is the same in
// every iteration needs none, unless it is a boolean.
//
// One sweep visits the reads in order, so the loops that lie between a value and its reader only ever grow in number.
// Each value remembers its latest phi, and the time is linear in the size of the result, however deep the nest is.
#include "compiler/nir/setup/lcssa.h"

#include "compiler/nir/builder.h"
#include "compiler/nir/setup/variance.h"

namespace aco::nir {
namespace {

class LoopClosing {
public:
  LoopClosing(Shader& shader, Arena& scratch)
      : shader_(shader),
        structure_(shader, scratch),
        variance_(shader, structure_, scratch),
        latest_(scratch, shader.id_count()),
        new_phis_(scratch, structure_.block_count()),
        scratch_(scratch) {}

  void run() {
    for (size_t index = 0; index < structure_.block_count(); ++index) {
      const BlockId block(index);
      if (structure_[block].is_reachable) for_each_read(structure_, block, [&](Source& read) { close(read, block); });
    }
    if (has_changed_) insert_phis();
  }

private:
  /// What stands for a value in the current block, and the loop that it cannot leave.
  struct StandIn {
    Instruction* value = nullptr;
    BlockId loop;
  };
  struct Link {
    Instruction* phi = nullptr;
    Link* next = nullptr;
  };
  struct PhiList {
    Link* first = nullptr;
    Link* last = nullptr;
  };

  void close(Source& read, BlockId block) {
    StandIn& latest = latest_[read->id];
    if (!latest.value) latest = {read.value, variance_.confinement_of(*read)};
    while (latest.loop && !structure_.is_in_loop(block, latest.loop)) {
      const BlockId exit = structure_[latest.loop].after;
      latest = {&add_phi(exit, *latest.value), structure_[exit].loop};
    }
    read.value = latest.value;
  }

  Instruction& add_phi(BlockId exit, Instruction& value) {
    const std::span<const BlockId> preds = structure_[exit].preds;
    Instruction& phi = shader_.create(Op::phi, preds.size(), value.bits, value.components);
    phi.line = value.line;
    for (size_t i = 0; i < preds.size(); ++i)
      phi.sources[i] = structure_[preds[i]].is_reachable ? value : undefined_like(value);

    PhiList& list = new_phis_[exit];
    Link* link = scratch_.make_array<Link>(1, {&phi}).data();
    (list.last ? list.last->next : list.first) = link;
    list.last = link;
    has_changed_ = true;
    return phi;
  }

  /// A value need not dominate a break that nothing reaches.
  Instruction& undefined_like(const Instruction& value) {
    Builder builder(shader_, body_);
    builder.set_line(value.line);
    return builder.undefined(value.bits, value.components);
  }

  void insert_phis() {
    for (Instruction* instruction : shader_.body) {
      body_.push_back(instruction);
      if (!instruction->is(Op::end_loop)) continue;
      for (const Link* link = new_phis_[structure_.block_of(*instruction)].first; link; link = link->next)
        body_.push_back(link->phi);
    }
    shader_.body.swap(body_);
    shader_.has_divergence = false;
  }

  Shader& shader_;
  Structure structure_;
  Variance variance_;
  IdTable<ValueId, StandIn> latest_;
  IdTable<BlockId, PhiList> new_phis_;
  Arena& scratch_;
  std::vector<Instruction*> body_;
  bool has_changed_ = false;
};

}  // namespace

void close_loops(Program& program, PassContext& context) {
  for (Shader& shader : shaders_of(program))
    if (has_loop(shader)) LoopClosing(shader, context.scratch).run();
}

}  // namespace aco::nir
