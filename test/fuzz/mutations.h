// Changes to an input that leave most of its structure intact.
#pragma once

#include <string>
#include <string_view>

namespace aco {

/// Removes, repeats or moves a line, or replaces a word or a number.
std::string mutate_text(std::string_view input, unsigned seed);
/// Likewise for the dwords of machine code.
std::string mutate_words(std::string_view input, unsigned seed);
/// Likewise for the instructions and operands of a module.
std::string mutate_spirv(std::string_view input, unsigned seed);

}  // namespace aco
