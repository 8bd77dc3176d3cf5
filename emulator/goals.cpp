#include "emulator/goals.h"

#include <algorithm>
#include <cmath>

#include "compiler/ir/opcode_set.h"
#include "emulator/alu/sources.h"

namespace aco::emulator {
namespace {

constexpr size_t max_goals_per_origin = 24;
/// Seeds give numbers below this often enough by themselves.
constexpr uint32_t least_rare_number = 4;

constexpr OpcodeSet moves = {Opcode::s_mov_b32, Opcode::v_mov_b32, Opcode::p_parallelcopy, Opcode::p_create_vector,
                             Opcode::v_dual_mov_b32};

/// Huge and tiny floats would only show how the programs overflow.
bool is_moderate_float(uint32_t bits) {
  const float size = std::abs(std::bit_cast<float>(bits));
  return bits == 0 || (size > 0x1p-24F && size < 0x1p24F);
}

}  // namespace

Goals::Goals(const Program& program) {
  for (const Block& block : program.blocks) {
    for (const Instruction* instruction : block.instructions) {
      if (instruction->is(Opcode::s_movk_i32))
        moved_constants_.push_back(static_cast<int16_t>(instruction->salu().immediate));
      if (!moves.contains(instruction->opcode())) continue;
      for (const Operand operand : instruction->operands())
        if (operand.is_constant()) moved_constants_.push_back(operand.bits());
    }
  }
  std::ranges::sort(moved_constants_);
}

void Goals::watch(const Instruction& instruction, const Wave& wave) {
  switch (instruction.format()) {
  case Format::Sop2: return watch_carry(instruction, wave);
  case Format::Vopc:
  case Format::Sopc:
  case Format::Sopk: return watch_comparison(instruction, wave);
  default: return;
  }
}

void Goals::watch_carry(const Instruction& instruction, const Wave& wave) {
  if (instruction.is(Opcode::s_add_u32) || instruction.is(Opcode::s_sub_u32)) {
    for (unsigned index = 0; index < 2; ++index)
      low_halves_[index] = wave.read(instruction.operand(index), 0).origin;
  } else if (instruction.is(Opcode::s_addc_u32) || instruction.is(Opcode::s_subb_u32)) {
    for (unsigned index = 0; index < 2; ++index) {
      const bool is_minuend = index == 0 && instruction.is(Opcode::s_subb_u32);
      if (low_halves_[index]) has_new_carry_ |= carrying_.try_emplace(low_halves_[index], is_minuend ? 0 : ~0U).second;
    }
  }
}

void Goals::watch_comparison(const Instruction& instruction, const Wave& wave) {
  const std::string_view name = instruction.name();
  const bool tests_bit = name.starts_with("s_bitcmp") && name.ends_with("32");
  const LaneMask lanes = instruction.is_valu() ? wave.exec() : 1;
  if (!lanes || !(tests_bit || name.substr(1).starts_with("_cmp"))) return;
  const ValueType type = instruction.info().operands()[0].type;
  if (is_float(type) && (type != ValueType::F32 || name.starts_with("v_cmp_class"))) return;
  const Shape shape = is_float(type) ? Shape::Float : Shape::Integer;

  if (instruction.format() == Format::Sopk) {
    const uint16_t immediate = instruction.salu().immediate;
    return compare(wave.source(instruction.operand(0)), lanes, shape,
                   name.ends_with("i32") ? static_cast<int16_t>(immediate) : immediate, true);
  }
  const unsigned lane = std::countr_zero(lanes);
  for (unsigned index = 0; index < (tests_bit ? 1 : 2); ++index) {
    const Operand input = instruction.operand(index);
    const Operand other = instruction.operand(1 - index);
    if (!input.is_value() || !wave.read(input, lane).origin) continue;
    const Qword value = AluSource(wave, other, type)[lane];
    const uint32_t low = value.dword(0).bits;
    if (!other.is_constant() && (wave.read(other, lane).origin || !std::ranges::binary_search(moved_constants_, low)))
      continue;
    compare(wave.source(input), lanes, shape, tests_bit ? 1U << low % 32 : low, !tests_bit);
    if (type == ValueType::I64) compare(wave.source(input, 1), lanes, shape, value.dword(1).bits, false);
  }
}

void Goals::compare(Source input, LaneMask lanes, Shape shape, uint32_t constant, bool wants_neighbours) {
  const Dword first = input[std::countr_zero(lanes)];
  if (!first.origin || (shape == Shape::Float && !is_moderate_float(constant))) return;
  Compared& compared = compared_.try_emplace(first.origin, Compared{.shape = shape}).first->second;
  std::vector<Goal>& goals = compared.goals;
  if (compared.shape != shape) return;
  has_new_comparison_ |= goals.empty() && constant >= least_rare_number;

  const auto add = [&](uint32_t value, bool is_neighbour) {
    if (goals.size() < max_goals_per_origin && std::ranges::find(goals, value, &Goal::value) == goals.end())
      goals.push_back({value, is_neighbour});
  };
  add(constant, false);
  if (wants_neighbours && (shape == Shape::Integer || constant != 0)) {
    // A float's neighbours have significands as short as those of other inputs.
    const uint32_t distance = shape == Shape::Float ? 1 << 16 : 1;
    add(constant + distance, true);
    // -1 would be a count that never ends.
    if (constant != 0) add(constant - distance, true);
  }

  if (std::ranges::all_of(goals, [](const Goal& goal) { return goal.is_closed || goal.is_reached; })) return;
  for (const unsigned lane : LanesIn(lanes)) {
    const uint32_t bits = input[lane].bits;
    compared.varies |= bits != first.bits;
    for (Goal& goal : goals)
      goal.is_reached |= goal.value == bits;
  }
}

std::vector<Aim> Goals::open_comparisons() const {
  std::vector<Aim> aims;
  for (const auto& [origin, compared] : compared_) {
    std::vector<uint32_t> values;
    for (const bool takes_neighbours : {false, true})
      for (const Goal& goal : compared.goals)
        if (!goal.is_closed && goal.is_neighbour == takes_neighbours && (compared.varies || values.empty()))
          values.push_back(goal.value);
    if (!values.empty()) aims.push_back({origin, compared.shape, compared.varies, std::move(values)});
  }
  return aims;
}

std::vector<Aim> Goals::carries() const {
  std::vector<Aim> aims;
  aims.reserve(carrying_.size());
  for (const auto& [origin, value] : carrying_)
    aims.push_back({origin, Shape::Integer, false, {value}});
  return aims;
}

void Goals::start_run() {
  has_new_comparison_ = has_new_carry_ = false;
  for (auto& [origin, compared] : compared_)
    for (Goal& goal : compared.goals)
      goal.is_reached = false;
}

void Goals::finish_run() {
  for (auto& [origin, compared] : compared_)
    for (Goal& goal : compared.goals)
      goal.is_closed |= goal.is_reached;
}

void Goals::give_up(const std::vector<Aim>& aims) {
  for (const Aim& aim : aims) {
    const auto found = compared_.find(aim.origin);
    if (found == compared_.end()) continue;
    for (Goal& goal : found->second.goals)
      goal.is_closed |= std::ranges::find(aim.values, goal.value) != aim.values.end();
  }
}

}  // namespace aco::emulator
