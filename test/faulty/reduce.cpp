#include "test/faulty/faults.h"
#include "tools/aco-reduce/tool.h"

int main(int argc, char** argv) {
  const std::vector<aco::Pass> passes = aco::faulty_passes();
  return aco::run_reducer({"aco-faulty", "--fault", passes}, argc, argv);
}
