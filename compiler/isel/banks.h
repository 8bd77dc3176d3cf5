// Which kind of register holds each value of a shader.
#pragma once

#include "compiler/nir/structure.h"

namespace aco::isel {

enum class Bank : uint8_t {
  Scalar,  ///< SGPRs. A boolean is 0 or 1 in one of them.
  Vector,  ///< VGPRs. A boolean is a lane mask, whose bits for inactive lanes are unknown.
};

/// A divergent value is in the vector bank, and so is a uniform one that only the VALU can compute, or that is computed
/// from such a value. Loops make this a fixed point.
class Banks {
public:
  Banks(const nir::Shader& shader, const nir::Structure& structure, const Target& target, Arena& scratch);

  Bank of(const nir::Instruction& value) const { return facts_[value.id].bank; }
  /// Whether an ALU operation reads a vector.
  bool is_read_by_alu(const nir::Instruction& value) const { return facts_[value.id].is_read_by_alu; }
  /// Whether something outside its block needs it in one piece.
  bool is_read_whole_elsewhere(const nir::Instruction& value) const { return facts_[value.id].is_read_whole_elsewhere; }
  /// A bit for each component that something reads.
  unsigned used_components(const nir::Instruction& value) const { return facts_[value.id].used_components; }

private:
  struct Facts {
    uint16_t used_components = 0;
    Bank bank = Bank::Scalar;
    bool is_read_by_alu : 1 = false;
    bool is_read_whole_elsewhere : 1 = false;
    /// It arrives in VGPRs, but a reader would be slower, or would have to move it, if it stayed there.
    bool is_wanted_in_sgprs : 1 = false;
  };

  void note_readers(const nir::Instruction& reader);
  void note_reader_of_vector(const nir::Instruction& reader, size_t position);
  Bank choose(const nir::Instruction& value) const;
  bool has_vector_source(const nir::Instruction& reader) const;
  bool must_stay_scalar(const nir::Instruction& phi) const;
  void spread_through_loops(const nir::Shader& shader, Arena& scratch);

  const nir::Structure& structure_;
  const Target& target_;
  IdTable<nir::ValueId, Facts> facts_;
};

}  // namespace aco::isel
