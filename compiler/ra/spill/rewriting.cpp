// Each reload gives its value a new name. Where the edges into a block bring a resident value under several names, or a
// back edge yet may, a new phi joins them. Those that turn out to join only one are removed at the end.
#include "compiler/ra/spill/rewriting.h"

#include <utility>

#include "compiler/analysis/replacements.h"
#include "compiler/ir/edges.h"

namespace aco::spill {
namespace {

class SpillRewriter {
public:
  SpillRewriter(const Plan& plan, SlotStorage& storage)
      : plan_(plan),
        program_(plan.program),
        storage_(storage),
        rewriter_(program_, plan.arena),
        names_(plan.arena, plan.values.size()),
        arrivals_(plan.arena, plan.blocks.size()),
        joins_(plan.arena),
        pieces_(plan.arena) {}

  void run() {
    for (Block& block : program_.blocks)
      rewrite(block);
    finish_joins();
    remove_unused();
  }

private:
  /// A new phi, for the value at `column` of the block's entry set.
  struct Join {
    BlockId block;
    uint32_t column;
    TempId name;
  };

  Definition make_value(RegClass reg_class) { return {program_.add_temp(reg_class), reg_class}; }
  TempId name_of(TempId value) const { return names_[value] ? names_[value] : value; }

  // ---- Stores and reloads ----

  /// Makes a value for each access that `whole` takes.
  void cut(RegClass whole) {
    pieces_.clear();
    const unsigned widest = storage_.widest_access_bytes();
    for (unsigned done = 0; done < whole.bytes(); done += widest)
      pieces_.push_back(make_value(whole.resized(std::min(widest, whole.bytes() - done))));
  }

  TempId join_pieces(RegClass whole) {
    Instruction& vector = rewriter_.emit_blank(Opcode::p_create_vector, 1, pieces_.size());
    std::ranges::transform(pieces_, vector.operands().begin(), [](Definition piece) { return Operand(piece); });
    vector.definition() = make_value(whole);
    return vector.definition().temp();
  }

  /// Returns the name under which the value goes on. One that is taken apart is put together again, since the pieces
  /// would take registers of their own if the whole outlived them.
  TempId store(uint32_t slot, TempId name) {
    const Operand whole(name, program_.class_of(name));
    if (whole.bytes() <= storage_.widest_access_bytes()) {
      storage_.store(rewriter_, slot, whole);
      return name;
    }
    cut(whole.reg_class());
    Instruction& split = rewriter_.emit_blank(Opcode::p_split_vector, pieces_.size(), 1);
    split.operand(0) = whole;
    std::ranges::copy(pieces_, split.definitions().begin());
    for (const Definition piece : pieces_)
      storage_.store(rewriter_, std::exchange(slot, slot + piece.dwords()), Operand(piece));
    return join_pieces(whole.reg_class());
  }

  /// Returns the new name.
  TempId reload(TempId value) {
    const RegClass reg_class = program_.class_of(value);
    if (const Instruction* recipe = plan_.values[value].recipe) {
      Definition& result = rewriter_.append(recipe->clone(program_.arena())).definition();
      result = make_value(reg_class);
      return result.temp();
    }
    cut(reg_class);
    uint32_t slot = plan_.values[value].slot;
    for (const Definition piece : pieces_)
      storage_.load(rewriter_, std::exchange(slot, slot + piece.dwords()), piece);
    return pieces_.size() == 1 ? pieces_.front().temp() : join_pieces(reg_class);
  }

  void move_slot(uint32_t from, uint32_t to, RegClass reg_class) {
    cut(reg_class);
    for (const Definition piece : pieces_) {
      storage_.load(rewriter_, std::exchange(from, from + piece.dwords()), piece);
      storage_.store(rewriter_, std::exchange(to, to + piece.dwords()), Operand(piece));
    }
  }

  void copy_to_slot(const SlotCopy& copy) {
    const uint32_t slot = plan_.values[copy.result].slot;
    const TempId source = copy.source.temp();
    if (source && plan_.values[source].slot == slot) return;
    if (copy.is_resident) {
      names_[source] = store(slot, name_of(source));
    } else if (source && plan_.values[source].recipe) {
      store(slot, reload(source));
    } else if (plan_.bank.holds(copy.source)) {
      move_slot(plan_.values[source].slot, slot, copy.source.reg_class());
    } else if (!plan_.bank.is_vector() && copy.source.is_constant() && !copy.source.is_literal()) {
      storage_.store(rewriter_, slot, copy.source);
    } else {
      const Definition passing = make_value(program_.class_of(copy.result));
      rewriter_.emit(Opcode::p_parallelcopy, {passing}, {copy.source});
      store(slot, passing.temp());
    }
  }

  /// Resident sources go first, because that frees the registers which the rest needs.
  void emit_edge_code(const BlockPlan& code) {
    for (const bool is_resident : {true, false})
      for (const SlotCopy& copy : code.edge_copies)
        if (copy.is_resident == is_resident) copy_to_slot(copy);
    for (const TempId value : code.edge_reloads)
      names_[value] = reload(value);
  }

  // ---- Blocks ----

  void rewrite(Block& block) {
    storage_.enter(block);
    receive_names(block);
    const BlockPlan& code = plan_.blocks[block.id];
    auto next_store = code.stores.begin();
    auto next_reload = code.reloads.begin();
    for (uint32_t position = 0; position <= block.instructions.size(); ++position) {
      Instruction* instruction = position < block.instructions.size() ? block.instructions[position] : nullptr;
      if (instruction) rewriter_.set_origin(*instruction);
      for (; next_store != code.stores.end() && next_store->position <= position; ++next_store)
        names_[next_store->value] = store(plan_.values[next_store->value].slot, name_of(next_store->value));
      for (; next_reload != code.reloads.end() && next_reload->position <= position; ++next_reload)
        names_[next_reload->value] = reload(next_reload->value);
      if (position == code.tail) emit_edge_code(code);
      if (instruction) keep(*instruction);
    }
    rewriter_.commit(block);
    send_names(block);
  }

  void rename(Operand& operand) const {
    if (plan_.bank.holds(operand)) operand.set_temp(name_of(operand.temp()));
  }

  void keep(Instruction& instruction) {
    if (!instruction.is_phi()) {
      for (Operand& operand : instruction.operands())
        rename(operand);
    } else if (const Definition result = instruction.definition(); plan_.bank.holds(result)) {
      if (result.has(DefinitionFlag::Kill) || plan_.values[result.temp()].is_spilled_phi) return;
    }
    for (const Definition result : instruction.definitions())
      if (result.is_temp()) names_[result.temp()] = {};
    rewriter_.append(instruction);
  }

  /// The names that each edge brings, in a row for each edge and a column for each value of the entry set.
  std::span<TempId> arrivals_at(BlockId block) {
    const size_t rows = predecessors(program_.blocks[block], plan_.bank.cfg()).size();
    if (arrivals_[block].empty())
      arrivals_[block] = plan_.arena.make_array<TempId>(rows * plan_.blocks[block].entry.size());
    return arrivals_[block];
  }

  void send_names(const Block& block) {
    plan_.edges.for_each_exit(block, plan_.bank.cfg(), [&](BlockId successor, size_t edge) {
      const std::span<const TempId> entry = plan_.blocks[successor].entry;
      std::ranges::transform(entry, arrivals_at(successor).subspan(edge * entry.size()).begin(),
                             [&](TempId value) { return name_of(value); });
      for (Instruction* phi : phis_of(program_.blocks[successor]))
        if (cfg_of(*phi) == plan_.bank.cfg()) rename(phi->operand(edge));
    });
  }

  void receive_names(const Block& block) {
    const std::span<const TempId> entry = plan_.blocks[block.id].entry;
    const std::span<const TempId> arrivals = arrivals_at(block.id);
    for (uint32_t column = 0; column < entry.size() && !arrivals.empty(); ++column) {
      const TempId value = entry[column];
      if (!plan_.values[value].is_renamed || plan_.values[value].home == block.id) continue;
      TempId name = arrivals[column];
      for (size_t i = column; i < arrivals.size(); i += entry.size())
        if (arrivals[i] != name) name = {};
      if (!name) {
        name = program_.add_temp(program_.class_of(value));
        joins_.push_back({block.id, column, name});
      }
      names_[value] = name;
    }
  }

  // ---- The new phis ----

  bool remove_if_trivial(const Join& join) {
    const std::span<const TempId> arrivals = arrivals_[join.block];
    TempId other;
    for (size_t i = join.column; i < arrivals.size(); i += plan_.blocks[join.block].entry.size()) {
      const TempId name = replacements_.resolve(arrivals[i]);
      if (name == join.name) continue;
      if (other && name != other) return false;
      other = name;
    }
    replacements_.replace(join.name, other);
    return static_cast<bool>(other);
  }

  void emit_phi(const Join& join) {
    const size_t columns = plan_.blocks[join.block].entry.size();
    const size_t rows = arrivals_[join.block].size() / columns;
    const RegClass reg_class = program_.class_of(join.name);
    Instruction& phi = rewriter_.emit_blank(plan_.bank.is_vector() ? Opcode::p_phi : Opcode::p_linear_phi, 1, rows);
    phi.definition() = {join.name, reg_class};
    for (size_t row = 0; row < rows; ++row)
      phi.operand(row) = {arrivals_[join.block][row * columns + join.column], reg_class};
  }

  void finish_joins() {
    replacements_ = {plan_.arena, program_.temp_count()};
    // Backwards settles nested loops, and forwards what follows from them. One that is left over costs no copy.
    constexpr unsigned sweeps = 4;
    for (unsigned sweep = 0; sweep < sweeps; ++sweep) {
      std::ranges::reverse(joins_);
      erase_if(joins_, [&](const Join& join) { return remove_if_trivial(join); });
    }
    InstructionList& phis = rewriter_.list();
    for (auto join = joins_.begin(); join != joins_.end(); phis.clear()) {
      Block& block = program_.blocks[join->block];
      rewriter_.set_line(block.line);
      for (; join != joins_.end() && join->block == block.id; ++join)
        emit_phi(*join);
      block.instructions.insert(block.instructions.begin() + std::ssize(phis_of(block)), phis.begin(), phis.end());
    }
  }

  // ---- Cleaning up ----

  /// Whether the temporary comes from spill code, or is a constant whose uses may all have got their own.
  bool is_expendable(TempId temp) const {
    return temp.index() >= plan_.values.size() || (plan_.values[temp].recipe && plan_.values[temp].is_renamed);
  }

  void remove_unused() {
    IdTable<TempId, uint32_t> uses(plan_.arena, program_.temp_count());
    for (Block& block : program_.blocks) {
      for (Instruction* instruction : block.instructions) {
        for (Operand& operand : instruction->operands()) {
          if (!operand.is_temp()) continue;
          operand.set_temp(replacements_.resolve(operand.temp()));
          ++uses[operand.temp()];
        }
      }
    }
    for (auto block = program_.blocks.rbegin(); block != program_.blocks.rend(); ++block) {
      for (auto each = block->instructions.rbegin(); each != block->instructions.rend(); ++each) {
        const TempId result = (*each)->definitions().size() == 1 ? (*each)->definition().temp() : TempId();
        if (!result || uses[result] || !is_expendable(result)) continue;
        for (const Operand operand : std::exchange(*each, nullptr)->operands())
          if (operand.is_temp()) --uses[operand.temp()];
      }
      erase(block->instructions, nullptr);
    }
  }

  const Plan& plan_;
  Program& program_;
  SlotStorage& storage_;
  BlockRewriter rewriter_;
  IdTable<TempId, TempId> names_;  // None while a value has its own.
  IdTable<BlockId, std::span<TempId>> arrivals_;
  Replacements replacements_;
  ArenaVector<Join> joins_;
  ArenaVector<Definition> pieces_;
};

}  // namespace

void carry_out(const Plan& plan, SlotStorage& storage) { SpillRewriter(plan, storage).run(); }

}  // namespace aco::spill
