#pragma once

#include <vector>

#include "compiler/nir/builder.h"

namespace aco::reduce {

/// Takes instructions and markers out of a shader, and then mends what depended on them: a value that is still read
/// comes from a test's source, and each phi gets a source for each edge that its block now has.
class Surgery {
public:
  /// New sources are as uniform as the marks say. In a shader without marks, `prefers_uniform` decides.
  Surgery(nir::Shader& shader, bool prefers_uniform);

  void remove(const nir::Instruction& instruction) { fates_[instruction.id].is_removed = true; }
  /// Also lets a test's sink read the values that would otherwise lose their last reader.
  void remove_and_observe(const nir::Instruction& instruction);
  /// Puts a sink for a value in the place of an instruction that is removed, unless the value goes too.
  void observe_at(const nir::Instruction& removed, nir::Instruction& value) {
    fates_[removed.id].observed.push_back(&value);
  }
  /// `replacement` is in the body, or is new and then takes the place of `value`.
  void replace(const nir::Instruction& value, nir::Instruction& replacement);
  /// What a phi reads on the edge that `exit` leads into, or null. A block's exit is its jump, or else the next marker.
  nir::Instruction* incoming(const nir::Instruction& phi, const nir::Instruction* exit) const;

  void commit();

private:
  struct Fate {
    bool is_removed = false;
    bool leaves_sinks = false;
    nir::Instruction* replacement = nullptr;
    std::vector<nir::Instruction*> observed;
    /// For a phi: the exit of each predecessor.
    std::vector<const nir::Instruction*> exits;
  };

  bool is_original(const nir::Instruction& instruction) const { return instruction.id.index() < fates_.size(); }
  nir::Instruction& resolve(nir::Instruction& value) const;
  IdVector<nir::ValueId, bool> find_read_values();
  void leave_behind(nir::Builder& builder, nir::Instruction& removed, IdVector<nir::ValueId, bool>& is_read);
  nir::Instruction& emit_source(nir::Builder& builder, const nir::Instruction& like) const;
  void mend_phis();

  nir::Shader& shader_;
  bool prefers_uniform_;
  IdVector<nir::ValueId, Fate> fates_;
};

}  // namespace aco::reduce
