// Look-ups in the opcode table. Everything here is constant data, the hash table of names included.
#include "compiler/ir/opcode.h"

#include <algorithm>
#include <array>
#include <bit>

#include "compiler/ir/opcode_numbers.h"

namespace aco {
namespace {

/// A part of `name_pool`.
struct PooledName {
  uint16_t offset;
  uint8_t length;
};

/// What LLVM calls an opcode from a generation on, or on the chips with a feature. Sorted by opcode.
struct Mnemonic {
  Opcode opcode;
  Level since;
  std::optional<Feature> feature;
  PooledName name;

  bool holds_on(const Chip& chip) const { return chip.level >= since && (!feature || chip.has(*feature)); }
};

/// Within this generation, only the chips with the feature have the opcode. Sorted by opcode.
struct Requirement {
  Opcode opcode;
  Level level;
  Feature feature;
};

}  // namespace

#include "compiler/ir/opcode_tables.inc"

namespace {

constexpr std::string_view text_of(PooledName name) { return {name_pool + name.offset, name.length}; }

template <typename Entry, size_t count>
std::span<const Entry> entries_for(Opcode opcode, const Entry (&entries)[count]) {
  return std::ranges::equal_range(entries, opcode, {}, &Entry::opcode);
}

/// Compiles to one load, and unlike `memcpy` works in constant expressions.
constexpr uint64_t word_at(const char* text) {
  return std::bit_cast<uint64_t>(std::array{text[0], text[1], text[2], text[3], text[4], text[5], text[6], text[7]});
}

constexpr unsigned bucket_bits = 13;
constexpr size_t bucket_count = size_t{1} << bucket_bits;
static_assert(opcode_count < bucket_count / 2);

/// A multiplicative hash of eight characters at a time. The last word overlaps the one before.
constexpr size_t first_bucket(std::string_view name) {
  constexpr size_t word_size = sizeof(uint64_t);
  uint64_t hash = name.size();
  const auto mix = [&](uint64_t word) { hash = (std::rotl(hash, 29) ^ word) * 0x9e3779b97f4a7c15; };
  if (name.size() < word_size) {
    for (const char letter : name)
      mix(static_cast<uint8_t>(letter));
  } else {
    for (size_t at = 0; at + word_size < name.size(); at += word_size)
      mix(word_at(&name[at]));
    mix(word_at(&name[name.size() - word_size]));
  }
  return hash >> (64 - bucket_bits);
}

constexpr size_t next_bucket(size_t bucket) { return (bucket + 1) % bucket_count; }

constexpr std::array<Opcode, bucket_count> buckets = [] {
  std::array<Opcode, bucket_count> table{};
  table.fill(Opcode::none);
  for (unsigned index = 0; index < opcode_count; ++index) {
    size_t bucket = first_bucket(text_of(names[index]));
    while (table[bucket] != Opcode::none)
      bucket = next_bucket(bucket);
    table[bucket] = static_cast<Opcode>(index);
  }
  return table;
}();

}  // namespace

std::string_view name_of(Opcode opcode) { return text_of(names[static_cast<unsigned>(opcode)]); }

std::optional<Opcode> find_opcode(std::string_view name) {
  for (size_t bucket = first_bucket(name); buckets[bucket] != Opcode::none; bucket = next_bucket(bucket))
    if (name_of(buckets[bucket]) == name) return buckets[bucket];
  return std::nullopt;
}

std::optional<Opcode> find_opcode(Format format, unsigned number, const Chip& chip) {
  const auto level = static_cast<unsigned>(chip.level);
  const auto number_of = [&](Opcode opcode) -> unsigned { return info_of(opcode).numbers[level]; };
  for (const Opcode opcode : std::ranges::equal_range(by_number[level], number, {}, number_of))
    if (info_of(opcode).format == format && is_available(opcode, chip)) return opcode;
  return std::nullopt;
}

std::string_view llvm_name_of(Opcode opcode, const Chip& chip) {
  constexpr std::string_view long_suffix = "_e64";
  std::string_view name = name_of(opcode);
  if (name.ends_with(long_suffix)) name.remove_suffix(long_suffix.size());
  for (const Mnemonic& mnemonic : entries_for(opcode, mnemonics))
    if (mnemonic.holds_on(chip)) name = text_of(mnemonic.name);
  return name;
}

std::optional<Opcode> find_llvm_opcode(std::string_view name, const Chip& chip) {
  for (unsigned index = 0; index < opcode_count; ++index) {
    const auto opcode = static_cast<Opcode>(index);
    const bool is_machine_code = !name_of(opcode).starts_with("p_");
    if (is_machine_code && is_available(opcode, chip) && llvm_name_of(opcode, chip) == name) return opcode;
  }
  return std::nullopt;
}

bool meets_requirements(Opcode opcode, const Chip& chip) {
  return std::ranges::all_of(entries_for(opcode, requirements), [&](const Requirement& requirement) {
    return requirement.level != chip.level || chip.has(requirement.feature);
  });
}

}  // namespace aco
