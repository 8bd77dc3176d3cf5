#include "emulator/outputs.h"

#include "compiler/ir/names.h"
#include "compiler/syntax/export_targets.h"

namespace aco::emulator {
namespace {

std::string describe_place(OutputKind kind, uint64_t place) {
  switch (kind) {
  case OutputKind::Store: return fmt::format("the store to {:#x}", place);
  case OutputKind::Image: return fmt::format("channel {} of a stored texel", "xyzw"[place / 4 % 4]);
  case OutputKind::Lds: return fmt::format("the store to LDS at {:#x}", static_cast<uint32_t>(place));
  case OutputKind::Gds: return fmt::format("the store to GDS at {:#x}", place);
  case OutputKind::Export:
    return fmt::format("channel {} of export {}", "xyzw"[place % 4], export_target_name(place / 4));
  case OutputKind::Alive: return "the pixel's survival";
  case OutputKind::Message: return fmt::format("{} of message {}", place % 2 ? "m0" : "the kind", place / 2);
  case OutputKind::Test:
    return fmt::format("dword {} of operand {} of p_unit_test {}", place & 0xff, tested_operand(place) + 1,
                       (place >> 24) + 1);
  case OutputKind::ExportEnd: return "the end of the exports";
  case OutputKind::Jump: return "the address of the next part";
  case OutputKind::Handover: break;
  }
  return fmt::format("{} for the next part", spell(RegRange{PhysReg(place), 4}));
}

}  // namespace

std::string OutputKey::describe() const {
  const std::string in_lane = lane == no_lane ? "in" : fmt::format("in lane {} of", lane);
  return fmt::format("{} {} wave {}", describe_place(kind, place), in_lane, wave);
}

void Outputs::record(const OutputKey& key, Dword value, uint32_t mask, uint32_t line) {
  const auto sequence = static_cast<uint32_t>(outputs_.size());
  Output& output = outputs_.try_emplace(key, Output{.sequence = sequence}).first->second;
  output.value = output.value.merged(value, mask);
  output.written |= mask;
  output.line = line;
  if (key.kind == OutputKind::Export) export_targets |= uint64_t{1} << key.place / 4 % 64;
}

}  // namespace aco::emulator
