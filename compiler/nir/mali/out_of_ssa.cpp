// mali-out-of-ssa: replaces phis with registers. Each web of webs.h gets a `decl_reg`. A member is stored right after
// it is computed and loaded right before each use, so a back end can read and write the register in place. All other
// values stay in SSA.
//
// The sources of phis that are outside their webs are copied at the end of the predecessor, as if all at once.
#include <algorithm>

#include "compiler/nir/builder.h"
#include "compiler/nir/mali/mali.h"
#include "compiler/nir/mali/webs.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir::mali {
namespace {

class PhiRemoval {
public:
  explicit PhiRemoval(Transform& transform)
      : transform_(transform),
        structure_(transform.shader, transform.scratch()),
        webs_(find_webs(transform, structure_)),
        registers_(transform.scratch(), webs_.size()),
        copies_(transform.scratch()),
        builder_(transform.shader, body_) {}

  void run() {
    for (const Instruction* phi : transform_.shader.body)
      if (phi->is(Op::phi)) declare_register(*phi);
    for (size_t index = 0; index < structure_.block_count(); ++index) {
      const BlockId block(index);
      if (Instruction* marker = structure_[block].marker) add(*marker);
      const std::span<Instruction* const> instructions = structure_.instructions(block);
      for (Instruction* instruction : instructions)
        if (!instruction->is(Op::phi) && !instruction->is_jump()) add(*instruction);
      if (structure_[block].is_reachable) feed_phis(block);
      if (structure_.jump_of(block)) builder_.append(*instructions.back());
    }
    transform_.shader.body = std::move(body_);
  }

private:
  struct Register {
    Instruction* handle = nullptr;
    // During a parallel copy:
    /// What it is yet to get.
    Instruction* incoming = nullptr;
    /// How many copies have yet to read it.
    size_t readers = 0;
    /// Its old value, if it had to be written before that.
    Instruction* saved = nullptr;
  };

  Register* register_of(const Instruction& value) {
    return webs_[value.id] ? &registers_[webs_[value.id]->id] : nullptr;
  }

  void declare_register(const Instruction& phi) {
    transform_.apply("mali/phi", phi);
    Instruction*& handle = register_of(phi)->handle;
    builder_.set_line(phi.line);
    if (!handle)
      handle = &builder_.emit(Op::decl_reg, {}, 32, 1)
                    .set(Index::num_components, uint32_t{phi.components})
                    .set(Index::bit_size, uint32_t{phi.bits});
    Shader& shader = transform_.shader;
    if (shader.name_of(*handle).empty() && !shader.name_of(phi).empty()) shader.set_name(*handle, shader.name_of(phi));
  }

  Instruction& load(const Register& source) {
    Instruction& handle = *source.handle;
    return builder_.emit(Op::load_reg, {handle}, handle.get(Index::bit_size), handle.get(Index::num_components));
  }

  void store(Instruction& value, const Register& target) {
    builder_.emit(Op::store_reg, {value, *target.handle})
        .set(Index::wrmask, static_cast<uint32_t>(low_bits(value.components)));
  }

  void add(Instruction& instruction) {
    builder_.set_line(instruction.line);
    for (Source& source : instruction.sources)
      if (const Register* held = register_of(*source)) source.value = &load(*held);
    builder_.append(instruction);
    if (const Register* target = register_of(instruction)) store(instruction, *target);
  }

  void feed_phis(BlockId block) {
    const BlockId successor = structure_[block].succs[0];
    if (!successor) return;
    copies_.clear();
    for (const Instruction* phi : structure_.phis(successor)) {
      Instruction& value = *phi->sources[structure_.position_among_preds(block)];
      Register* target = register_of(*phi);
      Register* source = register_of(value);
      if (source == target || value.is(Op::undefined)) continue;
      target->incoming = &value;
      if (source) ++source->readers;
      copies_.push_back(target);
    }
    for (Register* target : copies_)
      copy_chain(target);
    // Only cycles remain.
    for (Register* target : copies_) {
      if (!target->incoming) continue;
      builder_.set_line(target->handle->line);
      target->saved = &load(*target);
      copy_chain(target);
      target->saved = nullptr;
    }
  }

  /// Writes a register if its old value is no longer needed, then the one that this frees, and so on.
  void copy_chain(Register* target) {
    while (target && target->incoming && (!target->readers || target->saved)) {
      Instruction& value = *std::exchange(target->incoming, nullptr);
      Register* source = register_of(value);
      builder_.set_line(target->handle->line);
      store(!source ? value : source->saved ? *source->saved : load(*source), *target);
      if (source) --source->readers;
      target = source;
    }
  }

  Transform& transform_;
  const Structure structure_;
  const IdTable<ValueId, const Instruction*> webs_;
  /// By the value that stands for the web.
  IdTable<ValueId, Register> registers_;
  ArenaVector<Register*> copies_;
  std::vector<Instruction*> body_;
  Builder builder_;
};

}  // namespace

void leave_ssa(Transform& transform) {
  if (std::ranges::any_of(transform.shader.body, [](const Instruction* each) { return each->is(Op::phi); }))
    PhiRemoval(transform).run();
}

}  // namespace aco::nir::mali
