#include "tools/aco-run/tool.h"

int main(int argc, char** argv) { return aco::run_tool({"aco-run"}, argc, argv); }
