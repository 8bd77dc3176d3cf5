#include "driver/diff/pairing.h"

#include <deque>
#include <string>
#include <unordered_map>

#include "parser/nir/header.h"

namespace aco {
namespace {

/// In the order of compilation. "After Spilling" has exec masks but no registers, and there is no such form.
constexpr DumpKind executable_kinds[] = {DumpKind::AfterSelection, DumpKind::AfterRa, DumpKind::Final, DumpKind::Bare,
                                         DumpKind::Spirv,          DumpKind::RawCode, DumpKind::Elf};

std::vector<Side> executable_dumps(const Shader& shader) {
  std::vector<Side> sides;
  for (const DumpKind kind : executable_kinds)
    if (const Dump* dump = shader.text.find(kind)) sides.push_back({&shader, dump});
  // Final IR is the same code, and says more.
  if (const Dump* dump = shader.text.find(DumpKind::Disassembly); dump && !shader.text.find(DumpKind::Final))
    sides.push_back({&shader, dump});
  return sides;
}

/// The stages and their source hashes. Shaders that the driver builds have a hash of zero, and differ in their names.
std::string source_key(const Shader& shader) {
  std::string key = shader.text.stages();
  for (const Dump& dump : shader.text.dumps) {
    key += dump.symbol;
    if (dump.kind == DumpKind::Nir)
      for (const std::string_view field : {"source_blake3", "source_sha1", "name"})
        key += nir_header_field(dump.excerpt, field);
  }
  return key;
}

/// Tells apart the variants that pipelines make of one source.
std::string variant_key(const Shader& shader) {
  std::string key = shader.text.stages();
  for (const Dump& dump : shader.text.dumps)
    if (dump.kind == DumpKind::Nir) key += dump.excerpt.text;
  return key;
}

}  // namespace

Side last_dump_of(const Shader& shader) {
  const std::vector<Side> sides = executable_dumps(shader);
  return sides.empty() ? Side{&shader} : sides.back();
}

std::vector<Pairing> pair_dumps(std::span<const Shader> shaders, bool includes_nir) {
  std::vector<Pairing> pairings;
  for (const Shader& shader : shaders) {
    std::vector<Side> sides = executable_dumps(shader);
    if (const Dump* nir = shader.text.find(DumpKind::Nir); nir && includes_nir)
      sides.insert(sides.begin(), {&shader, nir});
    if (sides.size() < 2) pairings.push_back({last_dump_of(shader)});
    for (size_t i = 1; i < sides.size(); ++i)
      pairings.push_back({sides[i - 1], sides[i]});
  }
  return pairings;
}

std::vector<Pairing> pair_neighbours(std::span<const Shader> shaders) {
  std::vector<Pairing> pairings((shaders.size() + 1) / 2);
  for (size_t i = 0; i < shaders.size(); ++i)
    pairings[i / 2].sides[i % 2] = last_dump_of(shaders[i]);
  return pairings;
}

std::vector<Pairing> pair_by_source(std::span<const Shader> first, std::span<const Shader> second) {
  std::vector<Pairing> pairings;
  for (const Shader& shader : first)
    pairings.push_back({last_dump_of(shader)});

  std::vector<bool> is_paired(second.size());
  for (const auto key_of : {variant_key, source_key}) {
    std::unordered_map<std::string, std::deque<size_t>> waiting;
    for (size_t i = 0; i < second.size(); ++i)
      if (!is_paired[i]) waiting[key_of(second[i])].push_back(i);
    for (Pairing& pairing : pairings) {
      if (pairing.sides[1].shader) continue;
      std::deque<size_t>& candidates = waiting[key_of(pairing.shader())];
      if (candidates.empty()) continue;
      pairing.sides[1] = last_dump_of(second[candidates.front()]);
      is_paired[candidates.front()] = true;
      candidates.pop_front();
    }
  }
  for (size_t i = 0; i < second.size(); ++i)
    if (!is_paired[i]) pairings.push_back({Side{}, last_dump_of(second[i])});
  return pairings;
}

}  // namespace aco
