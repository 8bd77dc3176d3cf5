// Finds the first optional rewrite after which a shader fails.
#pragma once

#include "driver/batch/batch.h"

namespace aco {

/// Reports on standard error. Each trial is a child process, so that it may crash; no other thread may be running.
/// `label` tells the shader from others, if there are any.
void bisect(const Batch& batch, const Job& job, const Source& source, std::string_view label, Console& console);

}  // namespace aco
