#pragma once

#include "compiler/hw/hazards/cure.h"
#include "compiler/hw/hazards/recent_events.h"
#include "compiler/hw/hazards/registers.h"

namespace aco::hazards {

/// gfx11 can forward a wrong VGPR value from one VALU instruction to another in two cases. The clock counts VALUs.
///
/// - A TRANS result is read too soon (gfx11.0).
/// - In wave64, an instruction reads two fresh results between whose writes SALU changed exec.
class VectorForwarding {
public:
  VectorForwarding(Arena& arena, const Target& target)
      : events_(arena),
        watches_trans_(target.has(Feature::TransForwardingBug)),
        watches_exec_(target.has(Feature::Wave64ForwardingBugs) && target.is_wave64()) {}

  void check(const Instruction& valu, Cure& cure) const {
    if (!events_.may_be_open()) return;
    const auto reads = [&](unsigned number) {
      return std::ranges::any_of(valu.operands(), [&](const Operand& source) {
        const unsigned offset = PhysReg::first_vgpr + number - source.reg().index();
        return offset == 0 || (offset < RegClass::max_size && source.is_value() && offset < source.range().dwords());
      });
    };
    for (Event kind : {Event::LastTrans, Event::EarlierTrans}) {
      if (!events_.is_open(kind)) continue;
      events_.for_each(kind, [&](unsigned number, unsigned) {
        if (reads(number)) cure.await(depctr::va_vdst, "it reads the result of a recent transcendental");
      });
    }
    if (!events_.is_open(Event::SplitPair)) return;
    events_.for_each(Event::SplitPair, [&](unsigned pair, unsigned) {
      if (reads(pair >> 8) && reads(pair & 0xff))
        cure.await(depctr::va_vdst, "it reads VGPRs that were written on both sides of a change of exec");
    });
  }

  void check_exit(Cure& cure) const {
    if (events_.longest_remaining() != 0) cure.await(depctr::va_vdst);
  }

  void execute_valu(const Instruction& instruction) {
    if (!watches_trans_ && !watches_exec_) return;
    const bool is_trans = watches_trans_ && instruction.has(Trait::Trans);
    if (events_.is_open(Event::WriteBeforeExec) || events_.is_open(Event::SplitPair)) [[unlikely]]
      pair_with_earlier_writes(instruction);
    events_.tick();
    if (is_trans) {
      events_.forget(Event::EarlierTrans);
      events_.relabel(Event::LastTrans, Event::EarlierTrans);
      for_each_result(instruction,
                      [&](unsigned number) { events_.record(Event::LastTrans, number, valus_after_trans); });
    }
    if (watches_exec_)
      for_each_result(instruction,
                      [&](unsigned number) { events_.record(Event::Write, number, valus_between_writes); });
  }

  void execute_salu(const Instruction& instruction) {
    if (events_.is_open(Event::Write) && writes_exec(instruction))
      events_.relabel(Event::Write, Event::WriteBeforeExec);
  }

  void finish_valus() { events_.clear(); }
  bool join(const VectorForwarding& other) { return events_.join(other.events_); }

private:
  /// The subject is a VGPR's number, or for a pair two of them.
  enum class Event : uint8_t { LastTrans, EarlierTrans, Write, WriteBeforeExec, SplitPair, Count };

  // How many VALUs end each hazard. Two more TRANS instructions end the first as well.
  static constexpr unsigned valus_after_trans = 6;
  static constexpr unsigned valus_between_writes = 3;
  static constexpr unsigned valus_after_pair = 5;

  template <typename Visitor>
  static void for_each_result(const Instruction& instruction, Visitor visit) {
    for (const Definition& result : instruction.definitions())
      for (unsigned i = 0; result.reg().is_vgpr() && i < result.range().dwords(); ++i)
        visit(result.reg().number() + i);
  }

  [[gnu::noinline]] void pair_with_earlier_writes(const Instruction& instruction) {
    // Only a register's newest value is ever forwarded.
    for_each_result(instruction, [&](unsigned number) {
      events_.forget(Event::WriteBeforeExec, [&](unsigned first) { return first == number; });
      events_.forget(Event::SplitPair, [&](unsigned pair) { return pair >> 8 == number || (pair & 0xff) == number; });
    });
    VectorSet earlier;
    events_.for_each(Event::WriteBeforeExec, [&](unsigned number, unsigned) { earlier.set(number); });
    for_each_result(instruction, [&](unsigned second) {
      earlier.for_each([&](unsigned first) {
        // The clock has yet to count this instruction.
        events_.record(Event::SplitPair, first << 8 | second, valus_after_pair + 1);
      });
    });
  }

  RecentEvents<Event> events_;
  bool watches_trans_;
  bool watches_exec_;
};

}  // namespace aco::hazards
