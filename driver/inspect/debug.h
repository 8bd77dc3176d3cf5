// The options of ACO_DEBUG, under Mesa's names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/pipeline/runner.h"
#include "driver/compiler.h"

namespace aco {

enum class DebugOption : uint8_t {
  ValidateIr,
  ValidateRa,
  NoValueNumbering,
  NoOptimizer,
  NoScheduler,
  NoIlp,
  NoVopd,
  PerfInfo,
  LiveInfo,
  PerfWarn,
};
using DebugOptions = Flags<DebugOption, uint16_t>;

/// Reads names that commas or spaces separate. Each unknown one gets a warning.
DebugOptions read_debug_options(std::string_view list, Diagnostics& diagnostics);

/// Turns off the passes, and turns on the verification, that `debug` asks for.
void apply_debug_options(DebugOptions debug, Options& options);

/// Does the rest: checks registers, warns of what makes code slow, and appends listings to `text`.
class DebugObserver final : public PassObserver {
public:
  DebugObserver(DebugOptions debug, std::string& text) : debug_(debug), text_(text) {}

  void before(const Pass& pass, const Program& program) override;
  void after(const Pass& pass, Program& program, PassContext& context) override;

private:
  DebugOptions debug_;
  std::string& text_;
  size_t copies_before_allocation_ = 0;
};

}  // namespace aco
