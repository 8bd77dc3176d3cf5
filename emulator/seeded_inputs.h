// Inputs for a shader of which nothing is known. Every argument and every dword of memory is a hash of the seed and
// its place, shaped by what the program does with it: a first run finds out which loads feed floats, addresses or
// counts, and the next one gets values to suit.
#pragma once

#include <vector>

#include "emulator/dense_map.h"
#include "emulator/goals.h"

namespace aco::emulator {

/// What has been learnt of one program's inputs, by origin.
class Shapes {
public:
  Shape operator[](Origin origin) const { return origin < shapes_.size() ? shapes_[origin] : Shape::Unknown; }
  /// Of several uses, the later member of `Shape` wins. True if that is this one.
  bool raise(Origin origin, Shape shape);

private:
  std::vector<Shape> shapes_;
};

/// What sets a run's inputs apart, beyond its seed.
struct Recipe {
  /// In the order of their origins.
  std::vector<Aim> aims;
  /// Arguments stay tame even if the seed is wild.
  bool has_bounded_arguments = false;
  /// Some floats are NaN or infinite.
  bool has_special_floats = false;
};

class SeededInputs : public Inputs {
public:
  /// `invocations` is the size of a full workgroup. Seeds differ in how many of them there are.
  SeededInputs(const Program& program, Shapes& shapes, uint64_t seed, unsigned invocations, Recipe recipe);

  LaunchSize launch_size() const override;
  void launch(Wave& wave) override;
  uint32_t value_at(Space space, uint64_t key, Origin origin) override;
  void notice_use(Origin origin, Shape shape) override;
  bool is_learning() const override { return is_learning_; }

  /// Whether the seed gives integers of any size and floats with long significands. Loops often do not end on these.
  static bool is_wild(uint64_t seed);

  /// Of the wild seeds, one makes scalar sums carry, and the other may have NaNs and infinities.
  static bool aims_at_carries(uint64_t seed);
  /// Whether the seed gives inputs the constants that they are compared with.
  static bool aims_at_comparisons(uint64_t seed);
  const Recipe& recipe() const { return recipe_; }

  /// Whether a run found uses for which the values that it got were ill-suited.
  bool has_learnt() const { return has_learnt_; }
  /// From now on, origins may be another program's. Values that were handed out stay.
  void stop_learning();

private:
  uint32_t shaped(uint64_t hash, Shape shape) const;
  uint32_t wildly_shaped(uint64_t hash, Shape shape) const;
  const Aim* aim_of(Origin origin, Shape shape) const;
  LaneMask choose_lanes(const Wave& wave) const;
  void set_compute_arguments(Wave& wave) const;
  void set_merged_arguments(Wave& wave) const;

  const Program& program_;
  Shapes& shapes_;
  /// As they were at the start, so that all waves and both programs get the same arguments.
  const Shapes first_shapes_;
  Recipe recipe_;
  uint64_t seed_;
  unsigned invocations_;
  bool is_learning_ = true;
  bool has_learnt_ = false;
  DenseMap<uint64_t, uint32_t> values_;
};

}  // namespace aco::emulator
