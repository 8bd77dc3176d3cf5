// How classes, registers, temporaries and blocks are called, in the text and in messages.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compiler/ir/program.h"

namespace aco {

/// A register with a name of its own. `bytes` is 0 where the name does not tell the size.
struct NamedRegister {
  std::string_view name;
  PhysReg reg;
  unsigned bytes;
};
std::span<const NamedRegister> named_registers();

void append_number(std::string& text, int64_t number);
/// "v2b"
void append_name(std::string& text, RegClass reg_class);
/// "s[4-5]", "v[1][16:32]", "vcc"
void append_name(std::string& text, RegRange range);
/// "%7", "%sum"; "%0" for no temporary.
void append_name(std::string& text, const Program& program, TempId temp);
/// "BB3", "loop"
void append_name(std::string& text, const Block& block);

/// Any of the names above, as a string of its own.
template <typename... Subject>
std::string spell(const Subject&... subject) {
  std::string text;
  append_name(text, subject...);
  return text;
}

}  // namespace aco
