#pragma once

#include "driver/inspect/debug.h"
#include "include/aco/aco.h"

/// What a caller of the installed library has set.
struct aco_options {  // NOLINT(readability-identifier-naming): the public header names it.
  aco::Options compiler;
  aco::DebugOptions debug;
  bool records_ir = false;
  bool records_disassembly = false;
  aco_callback callback = nullptr;
  void* context = nullptr;
};
