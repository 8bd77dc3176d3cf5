#include "compiler/nir/opt/flow_writer.h"

#include <algorithm>
#include <utility>

namespace aco::nir {

FlowWriter::FlowWriter(Shader& shader, IdTable<Register, uint32_t> last_reads, Arena& scratch)
    : Builder(shader, body_),
      scratch_(scratch),
      last_reads_(last_reads),
      registers_(scratch, last_reads.size()),
      history_(scratch),
      ifs_(scratch),
      loops_(scratch),
      arrivals_(scratch) {
  body_.reserve(shader.body.size());
}

void FlowWriter::assign(Register name, Instruction* value) {
  State& state = registers_[name];
  history_.push_back({name, std::exchange(state.value, value)});
  if (loops_.empty() || last_reads_[name] < loops_.back().end_time || state.loop == loops_.size()) return;
  loops_.back().results.push_back({name, std::exchange(state.loop, static_cast<uint32_t>(loops_.size()))});
}

Instruction& FlowWriter::truth(bool value) {
  if (!truths_[value]) truths_[value] = &Builder(shader(), prologue_).constant(value, 1);
  return *truths_[value];
}

void FlowWriter::begin_if(Instruction& condition, IfControl control) {
  emit(Op::begin_if, {condition}).set(Index::control, control);
  ifs_.push_back({history_.size()});
}

void FlowWriter::begin_else() {
  If& open = ifs_.back();
  open.then_values = scratch_.make_array<Assignment>(history_.size() - open.history_size);
  for (size_t i = 0; i < open.then_values.size(); ++i) {
    const Register name = history_[open.history_size + i].name;
    open.then_values[i] = {name, read(name)};
  }
  undo(open.history_size);
  open.then_reach = std::exchange(reach_, Reach::Reached);
  emit(Op::begin_else);
}

void FlowWriter::end_if(uint32_t time) {
  const If open = ifs_.back();
  ifs_.pop_back();
  emit(Op::end_if);

  // For a register that only the second arm assigns, the first has what that arm overwrote.
  ArenaVector<Assignment> joined(scratch_);
  ++visit_;
  for (const std::span<Assignment> from_then : {open.then_values, std::span(history_).subspan(open.history_size)}) {
    for (const auto& [name, value] : from_then) {
      if (last_reads_[name] < time || std::exchange(registers_[name].visit, visit_) == visit_) continue;
      const Arrival arrivals[] = {{open.then_reach, value}, {reach_, read(name)}};
      joined.push_back({name, join(arrivals)});
    }
  }
  undo(open.history_size);
  for (const auto& [name, value] : joined)
    assign(name, value);
  reach_ = is_reached() || open.then_reach == Reach::Reached ? Reach::Reached : Reach::Unreached;
}

void FlowWriter::begin_loop(std::span<const Register> carried, uint32_t end_time, LoopControl control) {
  Loop& loop = loops_.emplace_back(scratch_);
  loop.history_size = history_.size();
  loop.end_time = end_time;
  loop.carried = carried;
  loop.phis = scratch_.make_array<Instruction*>(carried.size());
  note_entry(loop);
  emit(Op::begin_loop).set(Index::control, control);
  for (size_t i = 0; i < carried.size(); ++i) {
    loop.phis[i] = &emit(Op::phi, {}, read(carried[i])->bits, read(carried[i])->components);
    assign(carried[i], loop.phis[i]);
  }
}

void FlowWriter::jump(Op op) {
  Loop& loop = loops_.back();
  if (op == Op::jump_continue) {
    note_entry(loop);
  } else {
    const std::span<Instruction*> values =
        loop.exits.emplace_back(scratch_.make_array<Instruction*>(loop.results.size()));
    std::ranges::transform(loop.results, values.begin(), [&](const Result& result) { return read(result.name); });
  }
  emit(op);
  reach_ = Reach::Jumped;
}

void FlowWriter::end_loop() {
  Loop loop = std::move(loops_.back());
  loops_.pop_back();
  if (reach_ != Reach::Jumped) note_entry(loop);
  for (size_t i = 0; i < loop.phis.size(); ++i) {
    arrivals_.clear();
    for (const std::span<Instruction*> values : loop.entries)
      arrivals_.push_back(values.empty() ? Arrival{Reach::Unreached, nullptr} : Arrival{Reach::Reached, values[i]});
    set_sources(*loop.phis[i], arrivals_);
  }

  emit(Op::end_loop);
  undo(loop.history_size);
  for (size_t i = 0; i < loop.results.size(); ++i) {
    const Register name = loop.results[i].name;
    registers_[name].loop = loop.results[i].outer_loop;
    arrivals_.clear();
    for (const std::span<Instruction*> values : loop.exits)
      arrivals_.push_back({Reach::Reached, i < values.size() ? values[i] : read(name)});
    assign(name, join(arrivals_));
  }
  reach_ = loop.exits.empty() ? Reach::Unreached : Reach::Reached;
}

void FlowWriter::commit() {
  body_.insert(body_.begin(), prologue_.begin(), prologue_.end());
  shader().body.swap(body_);
}

void FlowWriter::undo(size_t history_size) {
  for (; history_.size() > history_size; history_.pop_back())
    registers_[history_.back().name].value = history_.back().value;
}

void FlowWriter::note_entry(Loop& loop) {
  const std::span<Instruction*> values = scratch_.make_array<Instruction*>(is_reached() ? loop.carried.size() : 0);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = read(loop.carried[i]);
  loop.entries.push_back(values);
}

Instruction* FlowWriter::join(std::span<const Arrival> arrivals) {
  Instruction* known = nullptr;
  for (const auto& [reach, value] : arrivals)
    if (reach == Reach::Reached && value) known = value;
  const auto agrees = [&](const Arrival& arrival) { return arrival.reach != Reach::Reached || arrival.value == known; };
  if (!known || std::ranges::all_of(arrivals, agrees)) return known;
  Instruction& phi = emit(Op::phi, {}, known->bits, known->components);
  set_sources(phi, arrivals);
  return &phi;
}

void FlowWriter::set_sources(Instruction& phi, std::span<const Arrival> arrivals) {
  phi.sources = shader().create(Op::phi, arrivals.size()).sources;
  Instruction* undefined = nullptr;
  for (size_t i = 0; i < arrivals.size(); ++i) {
    const bool is_defined = arrivals[i].reach == Reach::Reached && arrivals[i].value;
    if (!is_defined && !undefined) undefined = &Builder(shader(), prologue_).undefined(phi.bits, phi.components);
    phi.sources[i] = is_defined ? *arrivals[i].value : *undefined;
  }
}

}  // namespace aco::nir
