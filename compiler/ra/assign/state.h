#pragma once

#include "compiler/analysis/demand.h"
#include "compiler/ir/program.h"
#include "compiler/ra/assign/register_file.h"

namespace aco::ra {

/// Whether the allocator can pass it by, as it can the markers of a block.
inline bool names_nothing(const Instruction* instruction) {
  return instruction->operands().empty() && instruction->definitions().empty();
}

/// Where a value is. A value is a temporary of the input. In SSA form a temporary has one register for life, so a value
/// that moves goes on under a new name.
struct Home {
  TempId name;
  PhysReg reg;
};

/// The registers that values may be given.
///
/// Linear VGPRs have an area of their own above the other VGPRs. While allocation runs it is counted down from v255,
/// whatever the limit is; at the end it slides down to just above the others.
struct Bounds {
  RegisterDemand limit;
  unsigned linear_vgprs = 0;

  Window window_for(RegClass reg_class) const {
    if (reg_class.is_sgpr()) return {0, static_cast<unsigned>(limit.sgprs)};
    if (reg_class.is_linear_vgpr()) return {PhysReg::count - linear_vgprs, PhysReg::count};
    return {PhysReg::first_vgpr, PhysReg::first_vgpr + limit.vgprs - linear_vgprs};
  }
};

/// The allocation at one point of the program.
class State {
public:
  State(Program& program, RegisterDemand limit, Arena& scratch)
      : bounds{limit}, program_(program), homes_(program.temp_count(), Home(), scratch) {}

  Bounds bounds;

  Program& program() const { return program_; }
  const RegisterFile& file() const { return file_; }
  RegClass class_of(TempId value) const { return program_.class_of(value); }
  /// It stays known after the value is released.
  Home home(TempId value) const { return homes_[value.index()]; }
  RegRange range_of(TempId value) const { return {home(value).reg, class_of(value).bytes()}; }
  Operand read(TempId value) const { return {home(value).name, class_of(value), home(value).reg}; }
  /// One more than the number of the highest ordinary VGPR that has been taken.
  unsigned vgprs_used() const { return vgprs_used_; }

  /// A temporary that can serve as a value or as a name.
  TempId add_temp(RegClass reg_class) {
    homes_.emplace_back();
    return program_.add_temp(reg_class);
  }

  /// Records a home, and leaves the file as it is.
  void remember(TempId value, Home home) { homes_[value.index()] = home; }
  void place(TempId value, Home home) {
    remember(value, home);
    take(home.reg, class_of(value), value);
  }
  /// Places a value where an earlier block had it.
  void restore(TempId value, Home home) {
    remember(value, home);
    file_.take({home.reg, class_of(value).bytes()}, value);
  }
  void take(PhysReg reg, RegClass reg_class, TempId owner) {
    file_.take({reg, reg_class.bytes()}, owner);
    if (reg.is_vgpr() && !reg_class.is_linear_vgpr())
      vgprs_used_ = std::max(vgprs_used_, reg.number() + reg_class.dwords());
  }
  void release(TempId value) { file_.release(range_of(value)); }
  void release(RegRange range) { file_.release(range); }
  void clear() { file_.clear(); }

private:
  Program& program_;
  RegisterFile file_;
  ArenaVector<Home> homes_;
  unsigned vgprs_used_ = 0;
};

}  // namespace aco::ra
