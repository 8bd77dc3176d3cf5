// What nearly every file includes. Reading these once halves the time of a build, and of clang-tidy.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"
