#include "emulator/scenario/stated_inputs.h"

#include <algorithm>

namespace aco::emulator {

StatedInputs::StatedInputs(const Program& program, const Scenario& scenario)
    : scenario_(scenario),
      wave_size_(program.target.wave_size()),
      has_trap_memory_register_(program.target.level() < Level::Gfx9),
      workgroup_{wave_size_, 1, 1} {
  if (program.info.workgroup_size()) std::ranges::copy(program.info.workgroup, workgroup_.begin());
  if (!scenario.abi) return;
  if (const std::optional<unsigned> lanes = abi_.emplace(program, scenario).lane_count()) workgroup_ = {*lanes, 1, 1};
}

LaunchSize StatedInputs::launch_size() const {
  const auto [x, y, z] = scenario_.groups;
  return {x * y * z, divide_rounding_up(invocation_count(), wave_size_)};
}

unsigned StatedInputs::lane_count(unsigned index_in_group) const {
  return std::min(invocation_count() - index_in_group * wave_size_, wave_size_);
}

Variables StatedInputs::variables_of(const Wave& wave, unsigned lane) const {
  const unsigned local = wave.index_in_group * wave_size_ + lane;
  const std::array<uint32_t, 3>& groups = scenario_.groups;
  return {wave.group * invocation_count() + local,
          lane,
          wave.index_in_group,
          local % workgroup_[0],
          local / workgroup_[0] % workgroup_[1],
          local / workgroup_[0] / workgroup_[1],
          wave.group % groups[0],
          wave.group / groups[0] % groups[1],
          wave.group / groups[0] / groups[1]};
}

void StatedInputs::set(Wave& wave, const Scenario::Argument& argument, unsigned lane) {
  const Item& item = argument.items[lane % argument.items.size()];
  const unsigned bytes = argument.range.bytes / item.parts.size();
  const PhysReg first = argument.range.first;
  const Variables variables = variables_of(wave, lane);
  unsigned offset = first.byte();
  for (const Expression& part : item.parts) {
    const std::optional<Number> stated = part.evaluate(variables);
    if (!stated && !division_by_zero_ && lane < lane_count(wave)) division_by_zero_ = {part.location(), wave.id, lane};
    const Qword value = stated.value_or(Number()).in_bytes(bytes);
    for (unsigned byte = 0; byte < bytes; ++byte, ++offset) {
      const unsigned number = first.number() + offset / 4;
      if (first.is_vgpr() && number >= wave.vgpr_count()) return;  // The program never names it.
      Dword& dword = first.is_vgpr() ? wave.vgpr(number)[lane] : wave.sgpr(number);
      dword = dword.with_field(offset % 4 * 8, 8, value.dword(byte / 4).field(byte % 4 * 8, 8));
    }
  }
}

void StatedInputs::launch(Wave& wave) {
  LaneMask lanes = low_bits(lane_count(wave));
  if (abi_) {
    std::vector<Variables> variables(wave_size_);
    for (unsigned lane = 0; lane < wave_size_; ++lane)
      variables[lane] = variables_of(wave, lane);
    abi_->set_arguments(wave, variables, launch_size().waves_per_group);
    lanes = abi_->active_lanes(wave, lanes);
  }
  wave.set_exec(lanes);
  if (constexpr PhysReg tma(110); scenario_.trap_memory_address && has_trap_memory_register_)
    wave.write_mask({tma, rc::s2}, {*scenario_.trap_memory_address});
  for (const Scenario::Argument& argument : scenario_.arguments)
    for (const unsigned lane : LanesIn(argument.range.first.is_vgpr() ? wave.all_lanes() : 1))
      set(wave, argument, lane);
  wave.invocations = wave.exec() & lanes;
}

std::optional<Dword> StatedInputs::parameter(unsigned attribute, unsigned channel, unsigned which) const {
  std::optional<Dword> last;
  for (const Scenario::Attribute& stated : scenario_.attributes)
    if (stated.number == attribute && stated.channel == channel && which < stated.parameters.size())
      last = stated.parameters[which];
  return last;
}

Dword StatedInputs::dword_at(Space space, uint64_t address) const {
  const std::optional<size_t> index = space == Space::Global ? scenario_.buffer_at(address) : std::nullopt;
  if (!index) return space == Space::Global && scenario_.abi ? scenario_.abi->tables.read(address) : Dword::poison();
  return scenario_.buffers[*index].contents[static_cast<uint32_t>(address - scenario_.places[*index].address) / 4];
}

}  // namespace aco::emulator
