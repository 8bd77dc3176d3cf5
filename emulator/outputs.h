// What a run shows to the world outside.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "emulator/dense_map.h"
#include "emulator/dword.h"

namespace aco::emulator {

enum class OutputKind : uint8_t {
  Store,  ///< `place` is a dword's address.
  Image,  ///< `place` stands for a texel's channel.
  Lds,    ///< LDS that a later stage reads.
  Gds,
  Export,     ///< `place` is the target times 4, plus the channel.
  Alive,      ///< The pixel reached an export, so it was not discarded.
  Message,    ///< `place` counts the wave's messages.
  Test,       ///< `place` is `test_place`.
  Jump,       ///< `place` is a dword of the address of the next part.
  Handover,   ///< `place` is the index of a register that the next part gets.
  ExportEnd,  ///< Never recorded, but it names a difference. `place` is an `ExportFault`.
};

enum class ExportFault : uint8_t { Missing, NotDone, NoValidMask, AfterDone, PrimitiveNotDone };

/// How far a wave has come with the exports that `done` ends: its positions, or its pixels.
struct ExportHistory {
  std::optional<uint32_t> last_line;
  /// The bits of that export.
  bool is_done = false;
  bool has_valid_mask = false;
  std::optional<uint32_t> line_after_done;
  std::optional<uint32_t> unfinished_primitive_line;
};

/// For dword `dword` of operand `operand` of the `ordinal`th p_unit_test that the invocation reaches.
constexpr uint64_t test_place(uint64_t ordinal, unsigned operand, unsigned dword) {
  return ordinal << 24 | operand << 8 | dword;
}
constexpr unsigned tested_operand(uint64_t place) { return place >> 8 & 0xffff; }

struct OutputKey {
  /// Of a value that the wave has only once.
  static constexpr uint8_t no_lane = 0xff;

  OutputKind kind;
  uint8_t lane;
  uint32_t wave;
  uint64_t place;

  bool operator==(const OutputKey&) const = default;
  /// "channel y of export mrt0 in lane 3 of wave 0"
  std::string describe() const;
};

/// The last value that an invocation gave to a place.
struct Output {
  Dword value;
  /// The bits that were written at all.
  uint32_t written = 0;
  /// Of the instruction that wrote last.
  uint32_t line = 0;
  /// Orders the outputs of a run by their first write.
  uint32_t sequence = 0;
};

class Outputs {
public:
  struct Hash {
    size_t operator()(const OutputKey& key) const {
      return mix(key.place, static_cast<uint64_t>(key.kind) << 40 | uint64_t{key.wave} << 8 | key.lane);
    }
  };
  using Map = DenseMap<OutputKey, Output, Hash>;

  void record(const OutputKey& key, Dword value, uint32_t mask, uint32_t line);
  const Map& all() const { return outputs_; }

  ExportHistory exports_of(unsigned wave) const { return wave < exports_.size() ? exports_[wave] : ExportHistory(); }
  void set_exports(unsigned wave, const ExportHistory& history) {
    if (wave >= exports_.size()) exports_.resize(wave + 1);
    exports_[wave] = history;
  }

  /// Machine code does not say which registers the next part reads, so all were recorded.
  bool hands_over_all_registers = false;
  /// A bit for each target that something was exported to.
  uint64_t export_targets = 0;

private:
  Map outputs_;
  std::vector<ExportHistory> exports_;
};

}  // namespace aco::emulator
