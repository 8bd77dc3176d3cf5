// Everything that a run gets from outside.
#pragma once

#include <cstdint>
#include <optional>

#include "emulator/wave.h"

namespace aco::emulator {

enum class Space : uint8_t {
  Global,  ///< Buffers and everything else with a 48-bit address.
  Image,   ///< A texel's four channels are four dwords, at a hash of the descriptor and the coordinates.
  Lds,     ///< One for each workgroup.
  Gds,
  Scratch,  ///< One for each lane.
};
inline constexpr unsigned space_count = 5;

/// Where the shader's constant data is. `p_constaddr` and `s_getpc_b64` both lead here.
inline constexpr uint64_t constant_data_address = 0x7000'0000'0000;

/// The 4 GiB that hold the buffers which directives state, and which RADV's 32-bit pointers reach.
inline constexpr uint64_t buffer_window = 0xffff'8000'0000'0000;

/// Code has no layout here. The resume blocks of a ray-tracing shader lie at these made-up places, in their order.
inline constexpr uint64_t first_resume_address = 0x6000'0000'0000;
inline constexpr uint32_t resume_block_distance = 0x100;

/// A kind of value that is plausible for a use.
enum class Shape : uint8_t {
  Unknown,
  Float,
  Halves,
  DoubleLow,
  DoubleHigh,
  Integer,  ///< Small, so that loops end and indices are in range.
  Address,  ///< Half a pointer, or part of a descriptor: unlike all others, so that buffers do not overlap.
};

/// Origins below this are the registers that the wave starts with, by `PhysReg::index` plus 1.
inline constexpr Origin first_loaded_origin = PhysReg::count + 1;

struct LaunchSize {
  unsigned groups = 1;
  unsigned waves_per_group = 1;
};

class Inputs {
public:
  Inputs() = default;
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;
  virtual ~Inputs() = default;

  virtual LaunchSize launch_size() const = 0;
  /// Gives a wave, which knows its place, its `invocations` and the first values of its real registers.
  virtual void launch(Wave& wave) = 0;

  /// The value that belongs to a key: an address that nothing wrote, or a hash of all that a sample depends on. It is
  /// the same whenever it is asked for. `origin` is the result that first receives it.
  virtual uint32_t value_at(Space space, uint64_t key, Origin origin) = 0;
  /// The bits of that value that are undefined.
  virtual uint32_t undefined_at(Space /*space*/, uint64_t /*key*/) const { return 0; }

  /// These two are given only where a test states them, and are otherwise sampled. `which` counts P0, P10 and P20.
  virtual std::optional<Dword> parameter(unsigned /*attribute*/, unsigned /*channel*/, unsigned /*which*/) const {
    return std::nullopt;
  }
  virtual std::optional<uint64_t> trap_memory_address() const { return std::nullopt; }

  /// Tells how a value from `origin` is used.
  virtual void notice_use(Origin origin, Shape shape) = 0;
  /// Whether it wants `notice_use` to be called.
  virtual bool is_learning() const = 0;
};

}  // namespace aco::emulator
