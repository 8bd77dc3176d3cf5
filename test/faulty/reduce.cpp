#include <algorithm>
#include <new>

#include "test/faulty/faults.h"
#include "tools/aco-reduce/tool.h"

namespace {

/// Never gets past a product. Only a tool with a time limit can be given this.
void spin(aco::Program& program, aco::PassContext& /*context*/) {
  for (const aco::Block& block : program.blocks) {
    const volatile bool has_product =
        std::ranges::count(block.instructions, aco::Opcode::v_mul_f32, &aco::Instruction::opcode) != 0;
    while (has_product) {
    }
  }
}

void hoard(aco::Program& /*program*/, aco::PassContext& /*context*/) { throw std::bad_alloc(); }

}  // namespace

int main(int argc, char** argv) {
  std::vector<aco::Pass> passes = aco::faulty_passes();
  passes.push_back(aco::make_added_pass("spin", spin, *aco::find_pass("isel"), "Never end"));
  passes.push_back(aco::make_added_pass("hoard", hoard, *aco::find_pass("isel"), "Run out of memory"));
  return aco::run_reducer({"aco-faulty", "--fault", passes}, argc, argv);
}
