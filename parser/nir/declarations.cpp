#include "parser/nir/declarations.h"

#include <algorithm>

#include "compiler/ir/names.h"
#include "compiler/nir/abi/argument_order.h"
#include "compiler/syntax/nir_keywords.h"
#include "parser/values.h"

namespace aco::nir {
namespace {

/// There are not even as many registers.
constexpr size_t max_arguments = PhysReg::count;

RegClass class_for(char bank, unsigned dwords) { return bank == 'v' ? RegClass::vgpr(dwords) : RegClass::sgpr(dwords); }

bool is_vector_size(unsigned components) { return components <= 5 || components == 8 || components == 16; }

/// The class has no bytes if none is next.
RegClass accept_argument_class(Cursor& cursor) {
  const char bank = cursor.peek();
  if ((bank != 's' && bank != 'v') || !is_digit(cursor.peek(1))) return {};
  cursor.advance();
  const auto dwords = static_cast<unsigned>(cursor.number(1, max_components, "an argument's size"));
  if (is_word_character(cursor.peek())) cursor.fail("an argument has whole registers");
  cursor.skip_spaces();
  return class_for(bank, dwords);
}

}  // namespace

uint8_t read_bits(Cursor& cursor) {
  const Location place = cursor.location();
  const int64_t bits = cursor.number(0, INT32_MAX, "the size");
  if (bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64) return static_cast<uint8_t>(bits);
  cursor.fail_at(place, "a value has 1, 8, 16, 32 or 64 bits, not {}", bits);
  return 32;
}

WrittenSize accept_size(Cursor& cursor) {
  if (!is_digit(cursor.peek())) return {};
  WrittenSize size{read_bits(cursor), 1};
  if (cursor.accept('x'))
    size.components = static_cast<uint8_t>(cursor.number(1, max_components, "the number of components"));
  cursor.skip_spaces();
  return size;
}

std::string_view read_label(Cursor& cursor) {
  if (!cursor.accept('%') || !is_word_character(cursor.peek())) cursor.fail_expecting("a value, such as %7 or %sum");
  return cursor.word();
}

void Declarations::read_argument(Cursor& cursor) {
  cursor.skip_spaces();
  const Location place = cursor.location();
  if (module_.arguments.size() == max_arguments) return cursor.fail("there are too many arguments");
  Argument argument;
  argument.reg_class = accept_argument_class(cursor);
  const bool is_off = cursor.accept_word("off");
  if (!is_off && cursor.peek(1) == '[') {
    const RegRange range = read_register(cursor);
    argument.reg = range.first;
    if (!argument.reg_class.bytes()) argument.reg_class = class_for(range.first.is_vgpr() ? 'v' : 's', range.dwords());
    if (range.first.byte() || range.bytes != argument.reg_class.bytes() ||
        range.first.is_vgpr() != argument.reg_class.is_vgpr())
      cursor.fail_at(place, "{} is not of the class {}", spell(range), spell(argument.reg_class));
  }
  cursor.skip_spaces();
  if (is_letter(cursor.peek())) argument.role = static_cast<Role>(cursor.one_of(keywords::roles, "role"));
  if (!argument.reg_class.bytes() && argument.role != Role::none) argument.reg_class = class_of(argument.role);
  if (!argument.reg_class.bytes()) return cursor.fail_at(place, "an argument needs a class, registers or a role");
  if (argument.role != Role::none && argument.reg_class != class_of(argument.role))
    return cursor.fail_at(place, "{} has the class {}", name_of(argument.role), spell(class_of(argument.role)));
  if (argument.reg_class.dwords() > max_components)
    return cursor.fail_at(place, "an argument has at most {} registers", max_components);

  if (!argument.reg && !is_off) argument.reg = next_free(argument.reg_class);
  if (!argument.reg && !is_off) return cursor.fail_at(place, "no registers are left for this argument");
  if (argument.reg) {
    const RegRange range{argument.reg, argument.reg_class.bytes()};
    if (taken_.intersects(range)) cursor.fail_at(place, "{} holds an earlier argument", spell(range));
    taken_.add(range);
  }
  if (!cursor.at_end()) read_name(cursor, argument.reg_class);
  cursor.expect_end();
  module_.arguments.push_back(argument);
}

/// Above all earlier arguments of the bank. Pairs of SGPRs are aligned to two, and longer runs to four.
PhysReg Declarations::next_free(RegClass reg_class) const {
  unsigned number = 0;
  for (const Argument& earlier : module_.arguments)
    if (earlier.reg && (reg_class.is_vgpr() ? earlier.reg.is_vgpr() : earlier.reg < reg::vcc))
      number = std::max(number, earlier.reg.number() + earlier.reg_class.dwords());
  const unsigned dwords = reg_class.dwords();
  if (reg_class.is_vgpr())
    return number + dwords <= PhysReg::count - PhysReg::first_vgpr ? PhysReg::vgpr(number) : PhysReg();
  number = round_up(number, dwords == 2 ? 2 : dwords >= 4 ? 4 : 1);
  return number + dwords <= target_.chip().addressable_sgprs ? PhysReg::sgpr(number) : PhysReg();
}

void Declarations::read_name(Cursor& cursor, RegClass reg_class) {
  const Location place = cursor.location();
  WrittenSize size = accept_size(cursor);
  if (!size.bits) size = {32, static_cast<uint8_t>(reg_class.dwords())};
  const std::string_view label = read_label(cursor);
  if (divide_rounding_up(size.bits * size.components, 32) != reg_class.dwords() || !is_vector_size(size.components) ||
      (size.bits == 1 && size.components > 1))
    cursor.fail_at(place, "an argument of the class {} cannot be read as {}x{}", spell(reg_class), size.bits,
                   size.components);
  if (!label.empty() && is_digit(label[0])) cursor.fail_at(place, "an argument's name must start with a letter");
  if (find(label)) cursor.fail_at(place, "%{} is already defined", label);
  if (!cursor.failed()) named_.push_back({label, static_cast<uint32_t>(module_.arguments.size()), place.line, size});
}

const NamedArgument* Declarations::find(std::string_view label) const {
  const auto found = std::ranges::find(named_, label, &NamedArgument::label);
  return found == named_.end() ? nullptr : &*found;
}

Instruction& Declarations::load(const NamedArgument& argument, Builder& builder) const {
  const RegClass reg_class = module_.arguments[argument.position].reg_class;
  const auto [bits, components] = argument.size;
  builder.set_line(argument.line);
  Instruction& dwords =
      builder.emit(reg_class.is_vgpr() ? Op::load_vector_arg_amd : Op::load_scalar_arg_amd, {}, 32, reg_class.dwords());
  dwords.set(Index::base, argument.position);
  if (bits == 32) return dwords;
  if (bits == 1) return builder.alu(Op::ine, {dwords, builder.constant(0)});
  if (bits < 32 && components == 1) return builder.alu(bits == 8 ? Op::u2u8 : Op::u2u16, {dwords});

  std::vector<Source> parts;
  const Op convert = bits == 64 ? Op::pack_64_2x32 : bits == 16 ? Op::unpack_32_2x16 : Op::unpack_32_4x8;
  for (unsigned dword = 0; parts.size() < components; dword += bits == 64 ? 2 : 1) {
    Instruction& piece = builder.alu(convert, {Source(dwords, Swizzle::from(dword))});
    if (piece.components == components) return piece;
    for (unsigned component = 0; component < piece.components && parts.size() < components; ++component)
      parts.emplace_back(piece, Swizzle::from(component));
  }
  return builder.vector(parts);
}

}  // namespace aco::nir
