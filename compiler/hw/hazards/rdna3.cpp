// The hazards of gfx11 and later, which dependency counters cure. This file hands instructions to the groups of rules,
// and knows which instructions wait on those counters without saying so.
#include "compiler/hw/hazards/curer.h"
#include "compiler/hw/hazards/families.h"
#include "compiler/hw/hazards/last_valu.h"
#include "compiler/hw/hazards/lds_direct.h"
#include "compiler/hw/hazards/scalar_forwarding.h"
#include "compiler/hw/hazards/vector_forwarding.h"

namespace aco::hazards {
namespace {

constexpr uint16_t vector_results = depctr::va_vdst.wait_for(0);
constexpr uint16_t scalar_results =
    depctr::sa_sdst.wait_for(0) & depctr::va_sdst.wait_for(0) & depctr::va_vcc.wait_for(0);

/// For an instruction of neither ALU.
uint16_t implied_wait(const Instruction& instruction) {
  if (instruction.is_vmem()) return vector_results & scalar_results;
  switch (instruction.format()) {
  case Format::Smem: return scalar_results;
  case Format::LdsDir: return depctr::va_vdst.wait_for(instruction.attribute().wait_vdst);
  default: return vector_results;
  }
}

class Rdna3Rules {
public:
  explicit Rdna3Rules(const Setting& setting)
      : target_(&setting.target),
        watches_lds_direct_(setting.map.contains(Format::LdsDir) || setting.map.leaves_part()),
        scalar_(setting.target, setting.follows_part),
        vector_(setting.scratch, setting.target) {}

  void check(const Instruction& instruction, Cure& cure) const {
    scalar_.check(instruction, cure);
    if (instruction.is_valu()) {
      vector_.check(instruction, cure);
      last_valu_.check(instruction, cure);
    } else if (instruction.format() == Format::LdsDir) {
      lds_direct_.check(instruction, *target_, cure);
    }
  }

  void check_exit(Cure& cure, unsigned /*given*/) const {
    lds_direct_.check_exit(cure);
    vector_.check_exit(cure);
    last_valu_.check_exit(cure);
    scalar_.check_exit(cure);
  }

  void execute(const Instruction& instruction) {
    if (instruction.is_valu()) {
      if (scalar_.applies()) scalar_.execute_valu(instruction);
      vector_.execute_valu(instruction);
      last_valu_.execute(instruction);
      if (watches_lds_direct_) lds_direct_.execute_valu(instruction);
      return;
    }
    if (instruction.is(Opcode::s_waitcnt_depctr)) return await(instruction.salu().immediate);
    if (instruction.is_salu()) {
      if (scalar_.applies()) scalar_.execute_salu(instruction);
      vector_.execute_salu(instruction);
    } else {
      await(implied_wait(instruction));
    }
    if (watches_lds_direct_) lds_direct_.execute_other(instruction, *target_);
  }

  void await(uint16_t immediate) {
    scalar_.await(immediate);
    if (depctr::va_vdst.read(immediate) == 0) {
      vector_.finish_valus();
      lds_direct_.finish_valus();
    }
    if (depctr::vm_vsrc.read(immediate) == 0) lds_direct_.finish_memory_reads();
  }

  bool join(const Rdna3Rules& other) {
    bool changed = scalar_.join(other.scalar_);
    changed |= vector_.join(other.vector_);
    changed |= last_valu_.join(other.last_valu_);
    return lds_direct_.join(other.lds_direct_) || changed;
  }

private:
  const Target* target_;
  /// Noting every VGPR of every instruction is the costliest part, and most programs can do without.
  bool watches_lds_direct_;
  ScalarForwarding scalar_;
  VectorForwarding vector_;
  LastValu last_valu_;
  LdsDirectOverwrite lds_direct_;
};

}  // namespace

void cure_rdna3(Program& program, const PassContext& context) { cure_with<Rdna3Rules>(program, context); }

}  // namespace aco::hazards
