// The meanings of the flags that the tools share. A function that takes the console reports misuse to it.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "driver/batch/jobs.h"
#include "driver/messages/console.h"

namespace aco {

std::optional<unsigned> to_number(std::string_view text);
/// A suggestion if there is one, or else the flag that lists the choices.
std::string hint(const std::string& suggestion, std::string_view list_flag);

void check_files(std::span<const std::string> files, Console& console);
std::optional<Pattern> to_pattern(std::string_view flag, const std::string& expression, Console& console);
ShaderFilter to_shader_filter(const std::string& text, Console& console);
std::optional<unsigned> to_wave_size(std::string_view text, Console& console);
/// Null unless the chip exists and has the wave size.
const Chip* to_chip(std::string_view name, std::optional<unsigned> wave_size, Console& console);
unsigned to_thread_count(std::string_view text, Console& console);

}  // namespace aco
