#include "compiler/wave/exec/lane_masks.h"

namespace aco {

using enum MaskOp;

bool LaneMasks::is_first_if_of_loop() const {
  return frames_.size() > 1 && !frames_.back().loop && frames_[frames_.size() - 2].loop;
}

bool LaneMasks::if_spans_loop() const { return is_first_if_of_loop() && !current.has_continued; }

Operand LaneMasks::known_exec() const {
  if (frames_.empty()) return current.alive;
  return frames_.back().loop && !current.has_continued ? current.looping : Operand();
}

// ---- Constructs ----

void LaneMasks::push(Frame frame) {
  frame.jumps = jumps_;
  frame.discards = discards_;
  if (frames_.empty()) current.alive = frame.saved;
  frames_.push_back(frame);
}

void LaneMasks::begin_if(Operand condition, BlockId invert, Operand copy_of_exec, bool is_within_exec) {
  Operand saved = known_exec();
  if (saved.is_undefined()) saved = copy_of_exec;
  if (saved.is_undefined())
    saved = builder_.save_and_narrow_exec(condition);
  else if (is_within_exec || builder_.is_same(saved, builder_.all_lanes()))
    builder_.set_exec(condition);
  else
    builder_.set_exec(And, saved, condition);
  if (loop()) current.running = saved;
  push({.end = invert, .saved = saved});
}

std::array<Operand, 2> LaneMasks::lanes_of_construct() const {
  const Frame& frame = frames_.back();
  if (frames_.size() == 1) return {current.alive, {}};
  if (is_first_if_of_loop()) return {current.running, {}};
  if (!frame.loop && frame.jumps != jumps_) return {frame.saved, current.running};
  return {frame.saved, frame.discards != discards_ ? current.alive : Operand()};
}

void LaneMasks::begin_else(BlockId merge, bool sets_exec) {
  const auto [saved, remaining] = lanes_of_construct();
  Frame& frame = frames_.back();
  frame.end = merge;
  frame.saved = remaining.is_undefined() ? saved : builder_.compute(And, saved, remaining).mask;
  frame.jumps = jumps_;
  frame.discards = discards_;
  if (sets_exec) builder_.set_exec(AndNot, frame.saved, builder_.exec());
}

void LaneMasks::begin_loop(const DivergentLoop& loop, Operand lanes) {
  push({.loop = &loop, .end = loop.exit, .saved = lanes, .outer = current});
  current.looping = loop.has_continue ? lanes : Operand();
  current.running = {};
  current.has_continued = false;
}

Operand LaneMasks::end_construct(bool sets_exec) {
  const Frame& frame = frames_.back();
  Operand restored;
  // Without a divergent break, all lanes leave a loop together.
  if (sets_exec && (!frame.loop || frame.loop->has_break)) {
    const auto [saved, remaining] = lanes_of_construct();
    if (remaining.is_undefined()) {
      builder_.set_exec(saved);
      restored = saved;
    } else {
      builder_.set_exec(And, saved, remaining);
    }
  }
  if (frame.loop) {
    jumps_ = frame.jumps;
    current.looping = frame.outer.looping;
    current.running = frame.outer.running;
    current.has_continued = frame.outer.has_continued;
    if (frame.discards != discards_) {
      drop_dead_lanes(current.looping);
      drop_dead_lanes(current.running);
    }
  } else if (is_first_if_of_loop()) {
    current.running = {};
  }
  frames_.pop_back();
  if (frames_.empty() && !current.alive.is_constant()) current.alive = {};
  return restored;
}

// ---- Jumps ----

Operand LaneMasks::remove_active_from_iteration() {
  ++jumps_;
  if (current.running.is_undefined()) return builder_.set_exec(AndNot, builder_.exec(), builder_.exec()).any;
  const auto [rest, any] = builder_.compute(AndNot, current.running, builder_.exec());
  current.running = rest;
  return any;
}

Operand LaneMasks::break_out() {
  if (!current.has_continued && !current.running.is_undefined()) {
    const Operand any = remove_active_from_iteration();
    if (!current.looping.is_undefined()) current.looping = current.running;
    return any;
  }
  if (current.looping.is_undefined()) return remove_active_from_iteration();
  if (!current.running.is_undefined()) remove_active_from_iteration();
  const auto [rest, any] = builder_.compute(AndNot, current.looping, builder_.exec());
  current.looping = rest;
  return any;
}

Operand LaneMasks::continue_loop() {
  current.has_continued = true;
  return remove_active_from_iteration();
}

Operand LaneMasks::break_and_end_if() {
  const bool keeps_mask = !current.looping.is_undefined();
  const Operand any = keeps_mask ? break_out() : builder_.set_exec(AndNot, current.running, builder_.exec()).any;
  end_construct(keeps_mask);
  return any;
}

// ---- Helpers ----

void LaneMasks::start_helpers(bool saves_live_lanes) {
  if (saves_live_lanes) current.live = builder_.save_exec();
  builder_.set_exec(WholeQuads, builder_.exec());
  runs_helpers_ = true;
}

void LaneMasks::stop_helpers(bool sets_exec) {
  if (sets_exec) builder_.set_exec(current.live);
  current.live = current.alive = {};
  runs_helpers_ = false;
}

Operand LaneMasks::suspend_helpers() {
  if (is_exec_whole_quads()) {
    builder_.set_exec(current.live);
    return {};
  }
  const Operand known = known_exec();
  if (known.is_undefined()) return builder_.save_and_narrow_exec(current.live);
  builder_.set_exec(And, known, current.live);
  return known;
}

void LaneMasks::resume_helpers(Operand suspended) {
  if (suspended.is_undefined())
    builder_.set_exec(WholeQuads, current.live);
  else
    builder_.set_exec(suspended);
}

// ---- Discards ----

void LaneMasks::drop_dead_lanes(Operand& mask) {
  if (!mask.is_undefined()) mask = builder_.compute(And, mask, current.alive).mask;
}

void LaneMasks::discard_and_stop_helpers(Operand condition) {
  builder_.set_exec(AndNot, current.live, condition);
  exit_unless(builder_.exec());
  stop_helpers(false);
}

void LaneMasks::discard(Operand condition, bool is_within_exec, bool leaves_helpers) {
  ++discards_;
  const Operand exec = builder_.exec();
  if (frames_.empty()) current.alive = {};
  if (frames_.empty() && !runs_helpers_) {
    builder_.set_exec(AndNot, exec, condition);
    return exit_unless(exec);
  }

  const Operand lanes = is_within_exec || frames_.empty() ? condition : builder_.compute(And, condition, exec).mask;
  Operand& survivors = runs_helpers_ ? current.live : current.alive;
  const auto [rest, any] = builder_.compute(AndNot, survivors, lanes);
  survivors = rest;
  if (runs_helpers_ && is_exec_whole_quads()) {
    builder_.set_exec(WholeQuads, current.live);
    return exit_unless(exec);
  }
  exit_unless(any);

  if (runs_helpers_) {
    // A demoted lane goes on as a helper while its quad has a live lane.
    const Operand other = leaves_helpers ? builder_.compute(WholeQuads, current.live).mask : lanes;
    const MaskOp op = leaves_helpers ? And : AndNot;
    if (frames_.empty()) {
      builder_.set_exec(op, exec, other);
      return;
    }
    current.alive = survey_.terminates ? builder_.compute(op, current.alive, other).mask : other;
  }
  const bool are_one_mask = builder_.is_same(current.looping, current.running);
  drop_dead_lanes(current.running);
  if (are_one_mask)
    current.looping = current.running;
  else
    drop_dead_lanes(current.looping);
  builder_.set_exec(And, exec, current.alive);
}

}  // namespace aco
