#include "printer/cycles_printer.h"

#include <fmt/core.h>

#include "compiler/analysis/cycles.h"
#include "compiler/analysis/resources.h"
#include "printer/ir_printer.h"

namespace aco {
namespace {

class CycleComments final : public Commentator {
public:
  explicit CycleComments(const Program& program) : waves_(occupancy(program.target, resources_of(program))) {
    Arena scratch;
    estimate_ = estimate_cycles(program, waves_, scratch, &blocks_);
  }

  void comment_on_program(std::string& text) const override {
    text += fmt::format("; latency: {}, inverse throughput: {}, waves: {}\n", estimate_.latency,
                        estimate_.inverse_throughput, waves_);
  }

  void comment_on_block(std::string& text, const Block& block) const override {
    const BlockCycles& cycles = blocks_[block.id];
    text += fmt::format("; cycles: {}, weight: {}\n", cycles.total, cycles.frequency);
  }

  std::string comment_on_instruction(const Block& block, size_t index) const override {
    const InstructionCycles& cycles = blocks_[block.id].instructions[index];
    return fmt::format("at {}: {} clk{}", cycles.start, cycles.stall + cycles.issue,
                       cycles.stall ? fmt::format(", {} stalled", cycles.stall) : "");
  }

private:
  unsigned waves_;
  IdVector<BlockId, BlockCycles> blocks_;
  CycleEstimate estimate_{};
};

}  // namespace

void print_with_cycles(std::string& text, const Program& program) {
  const CycleComments comments(program);
  print_program(text, program, &comments);
}

}  // namespace aco
