// Reads NIR's instructions, but for control flow, and appends them to a shader's body.
#pragma once

#include "compiler/nir/structure.h"
#include "parser/nir/defaults.h"
#include "parser/nir/sources.h"

namespace aco::nir {

/// After as many, the rest of a text is not read.
inline constexpr unsigned max_errors = 100;

/// The number of a block's label, and the block that has it.
using BlockLabels = std::unordered_map<uint32_t, BlockId>;

/// What a shader's body and its functions have in common.
struct ShaderScope {
  const Shader* shader = nullptr;
  /// The positions of the functions whose text has ended.
  std::unordered_map<std::string_view, uint32_t> functions = {};
  /// Above the numbers of all variables so far.
  uint32_t next_variable = 0;
};

class OperationParser {
public:
  OperationParser(Shader& shader, ShaderScope& scope, const Declarations& declarations, const Target& target,
                  size_t text_size, Diagnostics& diagnostics);

  /// Reads what follows the mark of divergence, up to the end of the line or a closing brace. Null after an error.
  Instruction* parse(Cursor& cursor);
  /// Reads the condition of an if. Null after an error.
  Instruction* parse_condition(Cursor& cursor);
  /// Reads "32x4 %name" in a function's heading, and loads that parameter.
  void parse_parameter(Cursor& cursor, uint32_t position);

  /// Gives the phis their sources, which may be defined after them. Without labels, blocks go by their positions.
  void finish(const BlockLabels& labels);

private:
  /// A source of a phi.
  struct Incoming {
    WrittenSource source;
    std::optional<uint32_t> label;
  };
  struct Phi {
    Instruction* instruction;
    size_t first_incoming;
  };

  Instruction* parse_operation(Cursor& cursor, bool has_label);
  std::optional<Op> read_op(Cursor& cursor);
  Instruction* parse_constant(Cursor& cursor);
  Instruction* parse_phi(Cursor& cursor);
  Instruction* parse_alu(Cursor& cursor, Op op);
  Instruction* parse_intrinsic(Cursor& cursor, Op op);
  Instruction* parse_call(Cursor& cursor);
  Instruction* parse_texture(Cursor& cursor, Op op, std::optional<ScalarType> type);
  void read_texture_item(Cursor& cursor, Instruction& indices, IndexSet& given);
  bool accept_texture_word(Cursor& cursor, Instruction& indices, IndexSet& given);
  void read_index_once(Cursor& cursor, Instruction& instruction, IndexSet& given);

  void read_sources(Cursor& cursor);
  void read_enclosed_sources(Cursor& cursor);
  bool check_sources(Cursor& cursor, Op op);
  WrittenSize shared_size(const OpInfo& info) const;
  Instruction& create(Op op, size_t sources, WrittenSize size);

  bool place_incoming(const Phi& phi, const Structure& structure, const BlockLabels& labels);

  Shader& shader_;
  ShaderScope& scope_;
  const Declarations& declarations_;
  const Target& target_;
  Diagnostics& diagnostics_;
  Builder builder_;
  ValueTable values_;
  SourceReader reader_;
  std::vector<Phi> phis_;
  std::vector<Incoming> incoming_;

  // Of the current instruction:
  Location place_;
  WrittenSize size_;
  std::vector<WrittenSource> sources_;
  std::vector<TextureRole> roles_;
};

}  // namespace aco::nir
