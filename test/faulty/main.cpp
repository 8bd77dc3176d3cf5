#include "test/faulty/faults.h"
#include "tools/aco-run/tool.h"

int main(int argc, char** argv) {
  const std::vector<aco::Pass> passes = aco::faulty_passes();
  return aco::run_tool({"aco-faulty", "--fault", passes}, argc, argv);
}
