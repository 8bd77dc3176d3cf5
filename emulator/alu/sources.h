// Reading the operands of ALU instructions.
#pragma once

#include <optional>

#include "emulator/step.h"

namespace aco::emulator {

/// An operand's registers, or a constant as a slot of some type sees it.
class AluSource {
public:
  AluSource() : low_(Dword()), high_(Dword()) {}
  AluSource(const Wave& wave, Operand operand, ValueType type, bool is_signed = false) : AluSource() {
    if (operand.is_constant()) {
      const Qword value = constant_as(operand, type, is_signed);
      low_ = Source(value.dword(0));
      high_ = Source(value.dword(1));
      return;
    }
    low_ = wave.source(operand, 0);
    if (type == ValueType::I64 || type == ValueType::F64) high_ = wave.source(operand, 1);
  }

  const Dword& low(unsigned lane) const { return low_[lane]; }
  Qword operator[](unsigned lane) const { return Qword::of(low_[lane], high_[lane]); }

private:
  static Qword constant_as(Operand constant, ValueType type, bool is_signed);

  Source low_;
  Source high_;
};

/// Where a lane of a DPP instruction gets its first source.
struct DppChoice {
  enum class Kind : uint8_t { Lane, Zero, Disabled };
  Kind kind;
  unsigned lane;
};
DppChoice choose_dpp_lane(const ValuFields& valu, unsigned lane, LaneMask exec);

/// The lane that a DPP16 control names, if there is one.
std::optional<unsigned> dpp_source_lane(unsigned control, unsigned lane);

/// v_readlane, v_permlane, v_swap and their kin, which move values without computing. False for other opcodes.
bool move_between_lanes(Step& step);

}  // namespace aco::emulator
