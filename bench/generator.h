// Writes random programs in the Selected form, to test and to time the passes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "compiler/target/target.h"

namespace aco::gen {

/// What a program's control flow and register pressure are like.
struct Shape {
  /// What stands outside all braces.
  enum class Outline : uint8_t {
    Free,
    Nests,  ///< Constructs of `max_arm` instructions, in which each inner one takes all that are left.
    Loop,   ///< One loop, which has a jump in most of its ifs: its phis grow with the program.
  };

  std::string_view name;
  Outline outline;
  unsigned open_percent;  ///< How often a step opens an if or a loop.
  unsigned max_depth;
  unsigned max_arm;   ///< Instructions in an arm or a body.
  unsigned max_phis;  ///< Of one block.
  unsigned max_pool;  ///< Values of one type that an arm or a body keeps at hand.
};

/// The first is the default.
std::span<const Shape> all_shapes();

enum class Stage : uint8_t { Compute, Pixel, Vertex };
inline constexpr std::string_view stage_names[] = {"compute", "pixel", "vertex"};

struct Request {
  Target target;
  const Shape* shape;
  Stage stage;
  uint64_t seed;
  /// Roughly how many instructions, without markers and branches.
  unsigned size;
  /// Whether to limit the registers to somewhere between the least that the program can take and its demand.
  bool is_tight;
};

/// The text depends on the request alone. The program ends, and nothing that it shows is undefined.
std::string generate(const Request& request);

}  // namespace aco::gen
