// The spellings of enumerations in the text, each in the order of its members.
#pragma once

#include <string_view>

namespace aco::keywords {

/// The version of the text format that the printer writes.
inline constexpr unsigned format_version = 1;

inline constexpr std::string_view block_kinds[] = {
    "uniform",           "top-level",     "loop-preheader", "loop-header", "loop-exit",          "continue", "break",
    "continue_or_break", "branch",        "merge",          "invert",      "discard_early_exit", "discard",  "resume",
    "export_end",        "end_with_regs",
};

inline constexpr std::string_view stage_line = "ACO shader stage:";
inline constexpr std::string_view software_stages[] = {"VS", "TCS", "TES", "GS", "FS", "CS", "TS", "MS", "RT"};
inline constexpr std::string_view hardware_stages[] = {
    "LOCAL_SHADER",           "HULL_SHADER",    "EXPORT_SHADER",
    "LEGACY_GEOMETRY_SHADER", "VERTEX_SHADER",  "NEXT_GEN_GEOMETRY_SHADER",
    "PIXEL_SHADER",           "COMPUTE_SHADER",
};

inline constexpr std::string_view roundings[] = {"nearest_even", "up", "down", "toward_zero"};
inline constexpr std::string_view denormals[] = {"flush", "keep_inputs", "keep_results", "keep"};

inline constexpr std::string_view constant_data_title = "/* constant data */";

inline constexpr std::string_view operand_flags[] = {"kill", "latekill", "is16bit", "is24bit"};
/// Mesa joins the three that preserve something into one word: `(SzInfNaNPreserve)`.
inline constexpr std::string_view definition_flags[] = {"precise", "Sz", "Inf", "NaN", "nuw", "noCSE", "kill"};
inline constexpr std::string_view preserve_suffix = "Preserve";

/// By `constant_code`, from its first float.
inline constexpr std::string_view inline_floats[] = {"0.5",  "-0.5", "1.0",  "-1.0",    "2.0",
                                                     "-2.0", "4.0",  "-4.0", "1/(2*PI)"};

}  // namespace aco::keywords
