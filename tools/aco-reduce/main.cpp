#include "tools/aco-reduce/tool.h"

int main(int argc, char** argv) { return aco::run_reducer({"aco-run"}, argc, argv); }
