#pragma once

#include "compiler/nir/builder.h"

namespace aco::nir {

using Register = Id<struct RegisterTag>;

/// Writes a new body from ifs, loops and assignments to registers, and makes the phis where paths meet.
///
/// Each register has a time after which nothing reads it, and each if and loop a time at which it ends. Only the
/// registers that outlive it get phis. A register keeps its value round a back edge only if the loop carries it.
class FlowWriter : public Builder {
public:
  FlowWriter(Shader& shader, IdTable<Register, uint32_t> last_reads, Arena& scratch);
  FlowWriter(const FlowWriter&) = delete;
  FlowWriter& operator=(const FlowWriter&) = delete;

  /// Whether a path leads here. If none does, only ifs and loops may be closed.
  bool is_reached() const { return reach_ == Reach::Reached; }
  /// How many ifs are open.
  size_t depth() const { return ifs_.size(); }

  /// Null if it has no value.
  Instruction* read(Register name) const { return registers_[name].value; }
  void assign(Register name, Instruction* value);
  /// The same instruction each time, at the start of the body.
  Instruction& truth(bool value);

  void begin_if(Instruction& condition, IfControl control = IfControl::None);
  void begin_else();
  void end_if(uint32_t time);
  /// The carried registers must have values.
  void begin_loop(std::span<const Register> carried, uint32_t end_time, LoopControl control);
  void jump(Op op);
  void end_loop();

  /// Makes what was written the body.
  void commit();

private:
  /// A block that nothing reaches still has an edge, and so a source in each phi, unless it `Jumped`.
  enum class Reach : uint8_t { Reached, Jumped, Unreached };

  struct State {
    Instruction* value = nullptr;
    /// The last search that met it.
    uint32_t visit = 0;
    /// The depth of the loop that has it among its results.
    uint32_t loop = 0;
  };
  struct Assignment {
    Register name;
    Instruction* value;
  };
  /// What one path brings to a phi.
  struct Arrival {
    Reach reach;
    Instruction* value;
  };
  struct If {
    size_t history_size;
    Reach then_reach = Reach::Reached;
    std::span<Assignment> then_values;
  };
  struct Result {
    Register name;
    uint32_t outer_loop;
  };
  struct Loop {
    Loop(Arena& scratch) : results(scratch), exits(scratch), entries(scratch) {}

    size_t history_size = 0;
    uint32_t end_time = 0;
    std::span<const Register> carried;
    std::span<Instruction*> phis;
    /// The registers that it assigns and that outlive it.
    ArenaVector<Result> results;
    /// For each break, the values of the results so far.
    ArenaVector<std::span<Instruction*>> exits;
    /// For each edge to the header, the carried values. Empty if nothing reaches the edge.
    ArenaVector<std::span<Instruction*>> entries;
  };

  void undo(size_t history_size);
  void note_entry(Loop& loop);
  Instruction* join(std::span<const Arrival> arrivals);
  void set_sources(Instruction& phi, std::span<const Arrival> arrivals);

  Arena& scratch_;
  std::vector<Instruction*> body_;
  std::vector<Instruction*> prologue_;
  Instruction* truths_[2] = {};
  IdTable<Register, uint32_t> last_reads_;
  IdTable<Register, State> registers_;
  /// What each assignment on the current path overwrote.
  ArenaVector<Assignment> history_;
  ArenaVector<If> ifs_;
  ArenaVector<Loop> loops_;
  ArenaVector<Arrival> arrivals_;
  uint32_t visit_ = 0;
  Reach reach_ = Reach::Reached;
};

}  // namespace aco::nir
