// What a test's directives say about an execution: arguments, buffers, the dispatch, and how to print values.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/ir/program.h"
#include "emulator/scenario/abi_tables.h"
#include "emulator/scenario/expression.h"
#include "emulator/scenario/value_text.h"
#include "parser/excerpt.h"

namespace aco::emulator {

struct Scenario {
  struct Argument {
    RegRange range;
    /// The lanes of a VGPR take these in turn. SGPRs have one.
    std::vector<Item> items;
  };

  struct Buffer {
    ElementType type;
    /// The program only reads it, so it is not printed.
    bool is_constant = false;
    std::vector<Dword> contents;
  };

  struct Attribute {
    unsigned number;
    unsigned channel;
    /// P0, P10 and P20.
    std::array<Dword, 3> parameters;
  };

  struct Format {
    /// The spelling of a temporary, a register or an export's target; empty for all values.
    std::string subject;
    ElementType type;
    /// Empty unless the subject is a register.
    RegRange range;
    Location location;
  };

  /// What a driver gives a shader that was compiled from source.
  struct Abi {
    AbiTables tables;
    /// Where the next `.push` starts.
    uint32_t push_bytes = 0;
    uint32_t vertices = 3;
    uint32_t instances = 1;
    uint32_t first_vertex = 0;
    uint32_t first_instance = 0;
    /// Width and height.
    std::array<uint32_t, 2> pixels{2, 2};
  };

  std::array<uint32_t, 3> groups{1, 1, 1};
  uint64_t step_budget = 1'000'000;
  std::vector<Argument> arguments;
  /// These two run in parallel.
  std::vector<BufferPlace> places;
  std::vector<Buffer> buffers;
  std::vector<Format> formats;
  std::vector<Attribute> attributes;
  std::optional<uint64_t> trap_memory_address;
  std::optional<Abi> abi;

  /// A binary lacks these, so a file of its own may give them.
  std::optional<std::array<uint16_t, 3>> workgroup;
  std::optional<FloatMode> float_mode;

  /// The directives but `.print` as they were written, one on each line.
  std::string text;
  /// The file of its own that it comes from, if any.
  std::string path;

  /// The index of the buffer that holds a byte.
  std::optional<size_t> buffer_at(uint64_t address) const;

  /// Reports each value that a `.print` names and the program lacks, and returns whether there is none.
  bool check_formats(const Program& program, Diagnostics& diagnostics) const;
  /// The directives that go with a program's text. They leave out the values that passes have removed.
  std::string directives_for(const Program& program) const;
  /// Reports a fault in a directive among the messages about a program.
  void report(Location location, std::string_view fault, Diagnostics& diagnostics) const;
};

/// Reads the directives at which the cursors stand, and reports their errors.
Scenario read_scenario(std::span<const Cursor> directives);
/// Reads a text that holds nothing else.
Scenario read_scenario(Excerpt text, Diagnostics& diagnostics);

}  // namespace aco::emulator
