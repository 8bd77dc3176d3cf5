// From gfx10 on, one number stands for a typed buffer access's data format and number format.
#pragma once

#include <optional>

#include "compiler/target/level.h"

namespace aco {

/// By their gfx6 codes.
struct BufferFormat {
  unsigned data;
  unsigned number;
};

/// Nothing if the generation lacks the combination.
std::optional<unsigned> unified_format(BufferFormat format, Level level);
/// The reverse. Nothing if the number stands for no format.
std::optional<BufferFormat> split_format(unsigned unified, Level level);

}  // namespace aco
