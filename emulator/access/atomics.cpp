// Atomic operations. Every format spells them with the same few words.
#include <algorithm>

#include "emulator/access/transfer.h"
#include "emulator/alu/floats.h"

namespace aco::emulator {
namespace {

struct Values {
  uint64_t old;
  uint64_t data;
  uint64_t compared;
  unsigned bits;
  bool is_signed;
  /// Present for float operations.
  std::optional<FloatFormat> format;

  bool is_data_less() const { return is_signed ? sign_extend(data, bits) < sign_extend(old, bits) : data < old; }
  template <typename Function>
  uint64_t on_floats(Function function) const {
    return format->encode(function(format->decode(old), format->decode(data)));
  }
};

using V = const Values&;

uint64_t add(V v) {
  return v.format ? v.on_floats([&](double x, double y) { return v.format->add(x, y); }) : v.old + v.data;
}
uint64_t least(V v) { return v.format ? v.on_floats(min_number) : v.is_data_less() ? v.data : v.old; }
uint64_t greatest(V v) { return v.format ? v.on_floats(max_number) : v.is_data_less() ? v.old : v.data; }
uint64_t clamped_difference(V v) { return v.old - std::min(v.old, v.data); }
uint64_t compare_and_swap(V v) {
  const bool is_equal = v.format ? v.format->decode(v.old) == v.format->decode(v.compared) : v.old == v.compared;
  return is_equal ? v.data : v.old;
}

uint64_t next_turn(uint64_t data) { return (data + 1) & low_bits(12); }

/// The lower dword says which workgroup's turn it is, and the upper one counts.
uint64_t add_in_turn(V v) {
  if ((v.old ^ v.data) & UINT32_MAX) return v.old;
  return ((v.old >> 32) + (v.data >> 32)) << 32 | next_turn(v.data);
}

struct Atomic {
  std::string_view word;
  uint64_t (*apply)(V);
};

// The first word that a name has decides. Null: the emulator lacks it.
// clang-format off
constexpr Atomic atomics[] = {
    {"pk", nullptr}, {"src2", nullptr},
    {"ordered", add_in_turn},
    {"cond_sub", [](V v) { return v.old >= v.data ? v.old - v.data : v.old; }},
    {"sub_clamp", clamped_difference}, {"csub", clamped_difference},
    {"add", add},
    {"sub", [](V v) { return v.old - v.data; }},
    {"rsub", [](V v) { return v.data - v.old; }},
    {"inc", [](V v) { return v.old >= v.data ? 0 : v.old + 1; }},
    {"dec", [](V v) { return v.old == 0 || v.old > v.data ? v.data : v.old - 1; }},
    {"min", least}, {"smin", least}, {"umin", least}, {"fmin", least},
    {"max", greatest}, {"smax", greatest}, {"umax", greatest}, {"fmax", greatest},
    {"and", [](V v) { return v.old & v.data; }},
    {"or", [](V v) { return v.old | v.data; }},
    {"xor", [](V v) { return v.old ^ v.data; }},
    {"mskor", [](V v) { return (v.old & ~v.data) | v.compared; }},
    {"wrap", [](V v) { return v.old >= v.data ? v.old - v.data : v.old + v.compared; }},
    {"swap", [](V v) { return v.data; }}, {"wrxchg", [](V v) { return v.data; }},
    {"cmpswap", compare_and_swap}, {"fcmpswap", compare_and_swap}, {"cmpst", compare_and_swap},
};
// clang-format on

}  // namespace

uint64_t old_value_in_turn(uint64_t old, uint64_t data) {
  return (old & UINT32_MAX) == next_turn(data) ? old : old >> 32 << 32 | (data & UINT32_MAX);
}

std::optional<uint64_t> atomic_result(Opcode opcode, unsigned bits, uint64_t old, uint64_t data, uint64_t compared,
                                      FloatMode mode) {
  const std::string_view name = name_of(opcode);
  const auto has_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return has_word(name, word); });
  };
  const Atomic* atomic = std::ranges::find_if(atomics, [&](const Atomic& row) { return has_word(name, row.word); });
  if (atomic == std::end(atomics) || !atomic->apply || (bits != 32 && bits != 64)) return std::nullopt;
  Values values{old, data, compared, bits, has_any({"smin", "smax", "i32", "i64"}), std::nullopt};
  if (has_any({"f32", "f64", "flt", "fmin", "fmax", "fcmpswap"})) values.format.emplace(bits, mode);
  return atomic->apply(values) & low_bits(bits);
}

}  // namespace aco::emulator
