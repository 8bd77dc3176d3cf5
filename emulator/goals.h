// Values that inputs should take at least once, and that chance would seldom give them: the constants that they are
// compared with, the neighbours of those, and what makes a scalar sum carry.
#pragma once

#include <map>
#include <vector>

#include "emulator/inputs.h"

namespace aco::emulator {

/// What one seed gives the values from an origin, if they have this shape.
struct Aim {
  Origin origin;
  Shape shape;
  /// Lanes have values of their own, so they share out all of `values`. Otherwise there is just one.
  bool varies;
  std::vector<uint32_t> values;
};

class Goals {
public:
  explicit Goals(const Program& program);

  /// Before each instruction of the first program.
  void watch(const Instruction& instruction, const Wave& wave);

  /// For each origin, the values that no finished run has had. In the order of the origins.
  std::vector<Aim> open_comparisons() const;
  std::vector<Aim> carries() const;

  /// Forgets what an abandoned run has reached.
  void start_run();
  void finish_run();
  /// These are not to be tried again, whether or not they were reached.
  void give_up(const std::vector<Aim>& aims);
  /// Whether this run has met the first comparison of some origin with a number that is not tiny, or its first carry.
  bool has_new_comparison() const { return has_new_comparison_; }
  bool has_new_carry() const { return has_new_carry_; }

private:
  struct Goal {
    uint32_t value;
    bool is_neighbour;
    bool is_closed = false;
    bool is_reached = false;
  };
  struct Compared {
    Shape shape;
    bool varies = false;
    std::vector<Goal> goals;
  };

  void watch_comparison(const Instruction& instruction, const Wave& wave);
  void watch_carry(const Instruction& instruction, const Wave& wave);
  void compare(Source input, LaneMask lanes, Shape shape, uint32_t constant, bool wants_neighbours);

  /// What the program moves into registers, in order. Comparisons often cannot hold a literal themselves.
  std::vector<uint32_t> moved_constants_;
  std::map<Origin, Compared> compared_;
  std::map<Origin, uint32_t> carrying_;
  /// Of the sources of the latest scalar sum or difference.
  Origin low_halves_[2] = {};
  bool has_new_comparison_ = false;
  bool has_new_carry_ = false;
};

}  // namespace aco::emulator
