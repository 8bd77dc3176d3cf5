// An ELF64 object with the sections .text, .rela.text, .symtab and .strtab. The last also holds the sections' names.

#include "compiler/codec/elf.h"

#include <algorithm>
#include <vector>

#include "compiler/codec/addresses.h"
#include "compiler/codec/elf_format.h"
#include "compiler/codec/emit.h"

namespace aco {
namespace {

using namespace elf;

constexpr unsigned code_alignment = 256;

constexpr uint8_t os_abi_mesa3d = 66;
constexpr uint32_t flag_xnack = 0x100;
constexpr uint32_t flag_sram_ecc = 0x200;

enum SectionIndex : uint8_t { Undefined, Text, Relocations, Symbols, Strings, SectionCount };
constexpr uint64_t allocated_and_executable = 0x6;
constexpr uint64_t info_is_section = 0x40;

/// The binding in the high four bits, and the type in the low.
enum class SymbolKind : uint8_t { LocalObject = 0x01, Global = 0x10, GlobalFunction = 0x12 };

struct Section {
  std::string_view name;
  SectionType type = SectionType::None;
  uint64_t flags = 0;
  uint32_t link = 0;
  uint32_t info = 0;
  uint32_t alignment = 0;
  uint32_t entry_size = 0;
  std::string contents;
};

/// Appends a little-endian number.
void put(std::string& bytes, unsigned size, uint64_t value) {
  for (unsigned i = 0; i < size; ++i)
    bytes += static_cast<char>(value >> (8 * i));
}

class ElfWriter {
public:
  explicit ElfWriter(const Program& program) : program_(program) {}

  std::string write() {
    for (uint32_t word : program_.binary.words)
      put(sections_[Text].contents, 4, word);
    add_symbols_and_relocations();
    uint32_t names[SectionCount] = {};
    for (unsigned i = Text; i < SectionCount; ++i)
      names[i] = add_string(sections_[i].name);

    std::string file(file_header_bytes, '\0');
    std::string headers(section_header_bytes, '\0');
    for (unsigned i = Text; i < SectionCount; ++i) {
      file.resize(round_up(file.size(), sections_[i].alignment));
      put_section_header(headers, sections_[i], names[i], file.size());
      file += sections_[i].contents;
    }
    file.resize(round_up(file.size(), 8));
    file.replace(0, file_header_bytes, file_header(file.size()));
    return file + headers;
  }

private:
  uint32_t add_string(std::string_view text) {
    std::string& strings = sections_[Strings].contents;
    const size_t offset = strings.size();
    strings.append(text).push_back('\0');
    return offset;
  }

  uint32_t symbol_count() const { return sections_[Symbols].contents.size() / entry_bytes; }

  void add_symbol(std::string_view name, SymbolKind kind, SectionIndex section, uint64_t value, uint64_t size) {
    std::string& table = sections_[Symbols].contents;
    put(table, 4, add_string(name));
    put(table, 2, static_cast<unsigned>(kind));
    put(table, 2, section);
    put(table, 8, value);
    put(table, 8, size);
  }

  void add_symbols_and_relocations() {
    const Binary& binary = program_.binary;
    add_string("");
    sections_[Symbols].contents.assign(entry_bytes, '\0');
    if (!program_.constant_data.empty())
      add_symbol(constant_data_symbol, SymbolKind::LocalObject, Text, binary.code_bytes + 4 * code_end_count,
                 program_.constant_data.size());
    sections_[Symbols].info = symbol_count();  // The first that is not local.
    add_symbol(entry_symbol, SymbolKind::GlobalFunction, Text, 0, binary.code_bytes);

    std::vector<uint32_t> imports;
    imports.reserve(binary.relocations.size());
    for (const Relocation& relocation : binary.relocations)
      imports.push_back(relocation.symbol);
    std::ranges::sort(imports);
    imports.erase(std::ranges::unique(imports).begin(), imports.end());
    const uint32_t first_import = symbol_count();
    for (uint32_t symbol : imports)
      add_symbol(symbol_name(symbol), SymbolKind::Global, Undefined, 0, 0);

    std::string& table = sections_[Relocations].contents;
    for (const Relocation& relocation : binary.relocations) {
      put(table, 8, relocation.offset);
      put(table, 4, relocation_abs32_lo);
      put(table, 4, first_import + (std::ranges::lower_bound(imports, relocation.symbol) - imports.begin()));
      put(table, 8, 0);  // The addend.
    }
  }

  static void put_section_header(std::string& bytes, const Section& section, uint32_t name, uint64_t offset) {
    put(bytes, 4, name);
    put(bytes, 4, static_cast<uint32_t>(section.type));
    put(bytes, 8, section.flags);
    put(bytes, 8, 0);  // The address.
    put(bytes, 8, offset);
    put(bytes, 8, section.contents.size());
    put(bytes, 4, section.link);
    put(bytes, 4, section.info);
    put(bytes, 8, section.alignment);
    put(bytes, 8, section.entry_size);
  }

  std::string file_header(uint64_t section_headers) const {
    const Chip& chip = program_.target.chip();
    std::string bytes = "\177ELF\2\1\1";  // 64 bits, little-endian, version 1.
    put(bytes, 1, os_abi_mesa3d);
    put(bytes, 8, 0);
    put(bytes, 2, relocatable_file);
    put(bytes, 2, machine_amdgpu);
    put(bytes, 4, 1);  // The version.
    put(bytes, 8, 0);  // The entry point.
    put(bytes, 8, 0);  // Where the program headers are.
    put(bytes, 8, section_headers);
    put(bytes, 4,
        chip.elf_machine | (chip.has(Feature::XnackReplay) ? flag_xnack : 0) |
            (chip.has(Feature::SramEcc) ? flag_sram_ecc : 0));
    put(bytes, 2, file_header_bytes);
    put(bytes, 4, 0);  // The program headers' size and number.
    put(bytes, 2, section_header_bytes);
    put(bytes, 2, SectionCount);
    put(bytes, 2, Strings);
    return bytes;
  }

  const Program& program_;
  Section sections_[SectionCount] = {
      {},
      {".text", SectionType::Program, allocated_and_executable, 0, 0, code_alignment, 0},
      {".rela.text", SectionType::Relocations, info_is_section, Symbols, Text, 8, entry_bytes},
      {".symtab", SectionType::Symbols, 0, Strings, 0, 8, entry_bytes},
      {".strtab", SectionType::Strings, 0, 0, 0, 1, 0},
  };
};

}  // namespace

std::string write_elf(const Program& program) { return ElfWriter(program).write(); }

}  // namespace aco
