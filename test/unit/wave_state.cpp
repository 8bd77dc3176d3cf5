#include "test/unit/wave_state.h"

#include <gtest/gtest.h>

#include "emulator/run.h"

namespace aco::test {
namespace {

using Registers = std::vector<WaveState::Lanes>;

/// Calls `visit(dword, bits)` for every dword of the wave and its counterpart in `registers`.
template <typename Wave, typename Visitor>
void for_each_dword(Wave& wave, Registers& registers, Visitor visit) {
  for (unsigned number = 0; number < PhysReg::first_vgpr; ++number)
    visit(wave.sgpr(number), registers[number][0]);
  ASSERT_LE(PhysReg::first_vgpr + wave.vgpr_count(), registers.size()) << "the program takes too many VGPRs";
  for (unsigned number = 0; number < wave.vgpr_count(); ++number)
    for (unsigned lane = 0; lane < wave.size(); ++lane)
      visit(wave.vgpr(number)[lane], registers[PhysReg::first_vgpr + number][lane]);
}

/// Starts one wave with the registers, and takes them back when it ends.
class Harness final : public emulator::Inputs, public emulator::Tracer {
public:
  explicit Harness(Registers& registers) : registers_(registers) {}

  emulator::LaunchSize launch_size() const override { return {}; }
  void launch(emulator::Wave& wave) override {
    for_each_dword(wave, registers_, [](emulator::Dword& dword, uint32_t bits) { dword = {bits}; });
    wave.invocations = wave.exec();
  }
  uint32_t value_at(emulator::Space /*space*/, uint64_t /*key*/, emulator::Origin /*origin*/) override { return 0; }
  void notice_use(emulator::Origin /*origin*/, emulator::Shape /*shape*/) override {}
  bool is_learning() const override { return false; }

  void after(const Instruction& instruction, const emulator::Wave& wave, emulator::LaneMask /*exec*/) override {
    if (instruction.is(Opcode::s_endpgm))
      for_each_dword(wave, registers_, [](emulator::Dword dword, uint32_t& bits) { bits = dword.bits; });
  }

private:
  Registers& registers_;
};

}  // namespace

WaveState::WaveState(const Target& target, unsigned vgpr_count, std::mt19937_64& random)
    : wave_size_(target.wave_size()), registers_(PhysReg::first_vgpr + vgpr_count) {
  const uint64_t seed = random();
  for (unsigned index = 0; index < registers_.size(); ++index)
    for (unsigned lane = 0; lane < (index < PhysReg::first_vgpr ? 1 : wave_size_); ++lane)
      registers_[index][lane] = static_cast<uint32_t>(emulator::mix(seed, index << 8 | lane));
  write({reg::scc, 4}, random() % 2);
}

WaveState WaveState::after(const Program& program) const {
  WaveState state = *this;
  Harness harness(state.registers_);
  const emulator::Run run = emulator::run_program(program, harness, {.is_exact = true, .tracer = &harness});
  EXPECT_EQ(run.ending, emulator::Ending::Finished) << run.last->name();
  return state;
}

uint64_t WaveState::read(RegRange range, unsigned lane) const {
  uint64_t value = 0;
  for (unsigned byte = 0; byte < range.bytes; ++byte) {
    const PhysReg at = range.first.plus_bytes(static_cast<int>(byte));
    value |= uint64_t{lanes_of(at)[at.is_vgpr() ? lane : 0] >> 8 * at.byte() & 0xff} << 8 * byte;
  }
  return value;
}

void WaveState::write(RegRange range, uint64_t value, unsigned lane) {
  for (unsigned byte = 0; byte < range.bytes; ++byte) {
    const PhysReg at = range.first.plus_bytes(static_cast<int>(byte));
    uint32_t& dword = registers_.at(at.index())[at.is_vgpr() ? lane : 0];
    dword = (dword & ~(0xffU << 8 * at.byte())) | static_cast<uint32_t>(value >> 8 * byte & 0xff) << 8 * at.byte();
  }
}

}  // namespace aco::test
