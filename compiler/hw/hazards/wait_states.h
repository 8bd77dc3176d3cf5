// The hazards that distance cures: one instruction is the cause, and its victim must stay some wait states away.
#pragma once

#include <algorithm>
#include <array>

#include "compiler/hw/hazards/cure.h"
#include "compiler/hw/hazards/recent_events.h"

namespace aco::hazards {

enum class Cause : uint8_t {
  ValuWritesSgpr,
  ValuWritesVgpr,
  InterpolationWritesVgpr,
  SaluWritesSgpr,
  SaluWritesM0,
  SaluWritesExec,
  WideStoreReadsData,
  SetsHardwareRegister,
  SetsVskip,
  SmemAccess,
  SmemWritesMemory,
  WriteLane,
  FloatAtomic,
  Count,
};

constexpr const char* reason_for(Cause cause) {
  switch (cause) {
  case Cause::ValuWritesSgpr: return "a VALU has just written an SGPR that it depends on";
  case Cause::ValuWritesVgpr: return "a VALU has just written a VGPR that it reads through DPP";
  case Cause::InterpolationWritesVgpr: return "an interpolation has just written a VGPR that it reads";
  case Cause::SaluWritesSgpr: return "the SALU has just written an SGPR that it reads";
  case Cause::SaluWritesM0: return "the SALU has just written m0";
  case Cause::SaluWritesExec: return "the SALU has just written exec";
  case Cause::WideStoreReadsData: return "a wide store has yet to read a VGPR that it overwrites";
  case Cause::SetsHardwareRegister: return "a hardware register has just been set";
  case Cause::SetsVskip: return "vskip has just been set";
  case Cause::SmemAccess: return "it writes memory directly after an SMEM access";
  case Cause::SmemWritesMemory: return "an SMEM instruction has just written memory";
  case Cause::WriteLane: return "it directly follows v_writelane";
  default: return "a float atomic has just issued";
  }
}

enum class Victim : uint8_t {
  VmemReadsSgpr,
  SelectsLane,
  DivFmasReadsVcc,
  ReadsZeroFlag,
  OverwritesStoreData,
  AccessesHardwareRegister,
  VectorInstruction,
  SendsM0,
  SmemReadsSgpr,
  BufferLoadReadsSgpr,
  ReadsLane,
  DppUsesExec,
  DppReadsVgpr,
  ReturnsFromTrap,
  SmemAfterWrite,
  SmemWriteAfterAccess,
  IndexesWithM0,
  NsaImage,
  LongNsaImageUsesExec,
  SetsDenormMode,
  Count,
};

struct DistanceRule {
  LevelRange levels;
  Cause cause;
  Victim victim;
  /// The wait states that must lie between the two.
  uint8_t states;
};

// clang-format off
/// In the order of their victims.
inline constexpr DistanceRule distance_rules[] = {
    {{Level::Gfx6,  Level::Gfx9},    Cause::ValuWritesSgpr,          Victim::VmemReadsSgpr,            5},
    {{Level::Gfx6,  Level::Gfx9},    Cause::ValuWritesSgpr,          Victim::SelectsLane,              4},
    {{Level::Gfx6,  Level::Gfx9},    Cause::ValuWritesSgpr,          Victim::DivFmasReadsVcc,          4},
    {{Level::Gfx6,  Level::Gfx9},    Cause::ValuWritesSgpr,          Victim::ReadsZeroFlag,            5},
    {{Level::Gfx6,  Level::Gfx9},    Cause::WideStoreReadsData,      Victim::OverwritesStoreData,      1},
    {{Level::Gfx6,  Level::Gfx9},    Cause::SetsHardwareRegister,    Victim::AccessesHardwareRegister, 2},
    {{Level::Gfx6,  Level::Gfx9},    Cause::SetsVskip,               Victim::VectorInstruction,        2},
    {{Level::Gfx6,  Level::Gfx9},    Cause::SaluWritesM0,            Victim::SendsM0,                  1},
    {{Level::Gfx6,  Level::Gfx6},    Cause::ValuWritesSgpr,          Victim::SmemReadsSgpr,            4},
    {{Level::Gfx6,  Level::Gfx6},    Cause::SaluWritesSgpr,          Victim::BufferLoadReadsSgpr,      4},
    {{Level::Gfx6,  Level::Gfx6},    Cause::InterpolationWritesVgpr, Victim::ReadsLane,                1},
    {{Level::Gfx8,  Level::Gfx9},    Cause::ValuWritesSgpr,          Victim::DppUsesExec,              5},
    {{Level::Gfx8,  Level::Gfx9},    Cause::ValuWritesVgpr,          Victim::DppReadsVgpr,             2},
    {{Level::Gfx8,  Level::Gfx9},    Cause::SetsHardwareRegister,    Victim::ReturnsFromTrap,          1},
    {{Level::Gfx8,  Level::Gfx9},    Cause::SmemWritesMemory,        Victim::SmemAfterWrite,           1},
    {{Level::Gfx8,  Level::Gfx9},    Cause::SmemAccess,              Victim::SmemWriteAfterAccess,     1},
    {{Level::Gfx9,  Level::Gfx9},    Cause::SaluWritesM0,            Victim::IndexesWithM0,            1},
    {{Level::Gfx10, Level::Gfx10},   Cause::WriteLane,               Victim::NsaImage,                 1},
    {{Level::Gfx10, Level::Gfx10_3}, Cause::SaluWritesExec,          Victim::LongNsaImageUsesExec,     1},
    {{Level::Gfx10, Level::Gfx10_3}, Cause::FloatAtomic,             Victim::SetsDenormMode,           3},
};
// clang-format on

/// The table as one generation sees it. A zero turns a rule or a cause off.
struct Distances {
  std::array<uint8_t, static_cast<size_t>(Victim::Count)> states{};
  /// The longest distance that any victim keeps from a cause.
  std::array<uint8_t, static_cast<size_t>(Cause::Count)> reach{};
};

inline constexpr std::array<Distances, level_count> distances_by_level = [] {
  std::array<Distances, level_count> result{};
  for (unsigned level = 0; level < level_count; ++level) {
    for (const DistanceRule& rule : distance_rules) {
      if (!rule.levels.contains(static_cast<Level>(level))) continue;
      result[level].states[static_cast<size_t>(rule.victim)] = rule.states;
      uint8_t& reach = result[level].reach[static_cast<size_t>(rule.cause)];
      reach = std::max(reach, rule.states);
    }
  }
  return result;
}();

static_assert(std::size(distance_rules) == static_cast<size_t>(Victim::Count) &&
              std::ranges::is_sorted(distance_rules, std::ranges::less_equal(), &DistanceRule::victim));

/// Interprets the table. A family says which instructions are causes and victims, and through which registers.
class WaitStates {
public:
  WaitStates(Arena& arena, Level level) : events_(arena), distances_(&distances_by_level[static_cast<size_t>(level)]) {}

  /// Every machine instruction is a wait state for those before it, so this comes before `cause`.
  void pass(const Instruction& instruction) {
    // Not every chip reads more than three bits of the count.
    events_.tick(instruction.is(Opcode::s_nop) ? (instruction.salu().immediate & 7) + 1 : 1);
  }

  void cause(Cause cause, unsigned subject = 0, unsigned count = 1) {
    const unsigned reach = distances_->reach[static_cast<size_t>(cause)];
    for (unsigned i = 0; reach != 0 && i < count; ++i)
      events_.record(cause, subject + i, reach);
  }
  void cause(Cause cause, RegRange range) {
    if (distances_->reach[static_cast<size_t>(cause)] != 0) this->cause(cause, range.first.index(), range.dwords());
  }

  bool may_be_open() const { return events_.may_be_open(); }
  bool is_open(Cause cause) const { return events_.is_open(cause); }
  void forget(Cause cause) { events_.forget(cause); }
  void forget(Cause cause, RegRange range) {
    events_.forget(cause, [&](unsigned subject) { return subject - range.first.index() < range.dwords(); });
  }

  void protect(Victim victim, Cure& cure, unsigned subject = 0, unsigned count = 1) const {
    const Cause cause = distance_rules[static_cast<size_t>(victim)].cause;
    if (!events_.is_open(cause)) return;
    const unsigned slack =
        distances_->reach[static_cast<size_t>(cause)] - distances_->states[static_cast<size_t>(victim)];
    events_.for_each(cause, [&](unsigned event, unsigned remaining) {
      if (event - subject < count && remaining > slack) cure.pause(remaining - slack, reason_for(cause));
    });
  }
  void protect(Victim victim, Cure& cure, RegRange range) const {
    protect(victim, cure, range.first.index(), range.dwords());
  }

  /// Against any victim that comes `given` wait states later.
  void protect_all(Cure& cure, unsigned given) const {
    cure.pause(std::max(events_.longest_remaining(), given) - given);
  }

  bool join(const WaitStates& other) { return events_.join(other.events_); }

private:
  RecentEvents<Cause> events_;
  const Distances* distances_;
};

}  // namespace aco::hazards
